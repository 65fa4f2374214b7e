#include "plot/lines.h"

#include "plot/markup.h"

#include <math.h>

enum {
    WIDTH = 400,
    HEIGHT = 300,
    LEFT = 62,
    RIGHT = WIDTH - 14,
    TOP = 8,
    BOTTOM = HEIGHT - 42,
    TICK_SPACING = 38 /* at least */
};

typedef struct {
    double low, high; /* in the data's units */
    double from, to;  /* where they are drawn */
} axis;

static double place(const axis *on, double value) {
    return on->from + (value - on->low) / (on->high - on->low) * (on->to - on->from);
}

static double units_per_pixel(const axis *on) {
    return (on->high - on->low) / fabs(on->to - on->from);
}

static void include(axis *on, double value) {
    on->low = fmin(on->low, value);
    on->high = fmax(on->high, value);
}

/* Gives a range to an axis whose data are absent, or constant to within a float's precision. */
static void open_up(axis *on, bool keep_low) {
    if (isnan(on->low))
        on->low = on->high = 0;
    double size = fmax(fabs(on->low), fabs(on->high));
    if (on->high - on->low > 1e-6 * size)
        return;
    double margin = size > 0 ? 0.01 * size : 1;
    on->low -= keep_low ? 0 : margin;
    on->high += margin;
}

static void rescale(axis *on, double per_pixel) {
    double middle = (on->low + on->high) / 2, half = per_pixel * fabs(on->to - on->from) / 2;
    on->low = middle - half;
    on->high = middle + half;
}

static void fit_axes(const ht_line_chart *chart, axis *x, axis *y) {
    *x = (axis){NAN, NAN, LEFT, RIGHT};
    *y = chart->y_down ? (axis){NAN, NAN, TOP, BOTTOM} : (axis){NAN, NAN, BOTTOM, TOP};
    for (size_t index = 0; index < chart->line_count; index++) {
        const ht_line *line = &chart->lines[index];
        for (size_t i = 0; i < line->count; i++)
            if (isfinite(line->x[i]) && isfinite(line->y[i])) {
                include(x, chart->x_limit > 0 ? fmin(line->x[i], chart->x_limit) : line->x[i]);
                include(y, chart->y_limit > 0 ? fmin(line->y[i], chart->y_limit) : line->y[i]);
            }
    }
    if (chart->y_from_zero)
        include(y, 0);
    /* A straight path takes its scale from the axis along which it moves. */
    bool has_scale = chart->is_path && (x->high > x->low || y->high > y->low);
    if (!has_scale) {
        open_up(x, false);
        open_up(y, chart->y_from_zero);
    }
    if (chart->is_path) {
        double per_pixel = 1.08 * fmax(units_per_pixel(x), units_per_pixel(y));
        rescale(x, per_pixel);
        rescale(y, per_pixel);
    } else if (!(chart->y_limit > 0)) {
        y->high += 0.04 * (y->high - y->low);
    }
}

/* The least of 1, 2 or 5 times a power of ten that leaves room for the labels. */
static double tick_step(const axis *on, double spacing) {
    double least = spacing * units_per_pixel(on), power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static ht_numeral tick_label(const axis *on, double value, double step) {
    double size = fmax(fabs(on->low), fabs(on->high));
    int step_power = (int)floor(log10(step) + 1e-9);
    if (size >= 1e-4 && size < 1e7)
        return ht_fixed(value, MAX(0, -step_power));
    return ht_significant(value, CLAMP((int)log10(size / step) + 2, 1, 9));
}

static void draw_ticks(GString *out, const axis *on, bool is_x) {
    double step = tick_step(on, TICK_SPACING);
    /* Long labels, side by side, need more room. */
    if (is_x && g_utf8_strlen(tick_label(on, on->high, step).text, -1) > 5)
        step = tick_step(on, 1.5 * TICK_SPACING);
    double first = ceil(on->low / step - 1e-9);
    for (int i = 0; i < WIDTH / TICK_SPACING && (first + i) * step <= on->high + 1e-9 * step; i++) {
        double value = (first + i) * step;
        ht_numeral at = ht_fixed(place(on, value), 1), label = tick_label(on, value, step);
        if (is_x)
            ht_markup(out,
                      "<path d=\"M%s %dV%d\" stroke=\"#e6e9ed\"/><text class=\"x-tick\" x=\"%s\" "
                      "y=\"%d\" text-anchor=\"middle\">%s</text>",
                      at.text, TOP, BOTTOM, at.text, BOTTOM + 15, label.text);
        else
            ht_markup(out,
                      "<path d=\"M%d %sH%d\" stroke=\"#e6e9ed\"/><text class=\"y-tick\" x=\"%d\" "
                      "y=\"%s\" dy=\"4\" text-anchor=\"end\">%s</text>",
                      LEFT, at.text, RIGHT, LEFT - 5, at.text, label.text);
    }
}

static void append_path_data(GString *out, const ht_line *line, const axis *x, const axis *y) {
    bool joined = false;
    for (size_t i = 0; i < line->count; i++) {
        bool known = isfinite(line->x[i]) && isfinite(line->y[i]);
        if (known)
            g_string_append_printf(out, "%c%s,%s", joined ? ' ' : 'M',
                                   ht_fixed(place(x, line->x[i]), 1).text,
                                   ht_fixed(place(y, line->y[i]), 1).text);
        joined = known;
    }
}

static void draw_faint(GString *out, const ht_line_chart *chart, const axis *x, const axis *y) {
    /* The more lines, the fainter, so that a crowd never hides the bold ones. */
    double opacity = fmin(0.4, fmax(0.16, 2 / sqrt((double)chart->line_count + 1)));
    ht_markup(out, "<g stroke-width=\"0.8\" stroke-opacity=\"%s\">", ht_fixed(opacity, 2).text);
    for (size_t index = 0; index < chart->line_count; index++) {
        const ht_line *line = &chart->lines[index];
        if (line->name)
            continue;
        ht_markup(out, "<path class=\"faint\" stroke=\"%s\" d=\"", line->pen.colour);
        append_path_data(out, line, x, y);
        ht_markup(out, "\"/>\n");
    }
    ht_markup(out, "</g>");
}

static void draw_bold(GString *out, const ht_line_chart *chart, const axis *x, const axis *y) {
    for (size_t index = 0; index < chart->line_count; index++) {
        const ht_line *line = &chart->lines[index];
        if (!line->name)
            continue;
        ht_markup(out, "<path class=\"bold\" stroke=\"%s\" stroke-dasharray=\"%s\" d=\"",
                  line->pen.colour, line->pen.dashes);
        append_path_data(out, line, x, y);
        ht_markup(out, "\"><title>%s</title></path>\n", line->name);
        if (chart->is_path && line->count && isfinite(line->x[0]) && isfinite(line->y[0]))
            ht_markup(out,
                      "<circle cx=\"%s\" cy=\"%s\" r=\"4\" fill=\"%s\" stroke=\"#fff\" "
                      "stroke-width=\"1\"/>",
                      ht_fixed(place(x, line->x[0]), 1).text,
                      ht_fixed(place(y, line->y[0]), 1).text, line->pen.colour);
    }
}

void ht_plot_lines(GString *out, const ht_line_chart *chart) {
    axis x, y;
    fit_axes(chart, &x, &y);
    ht_markup(out,
              "<svg class=\"chart\" viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\" "
              "font-size=\"11\" fill=\"#4a5563\">",
              WIDTH, HEIGHT, chart->title);
    draw_ticks(out, &x, true);
    draw_ticks(out, &y, false);
    ht_markup(out,
              "<g font-size=\"12\" text-anchor=\"middle\"><text x=\"%d\" y=\"%d\">%s</text>"
              "<text transform=\"translate(11 %d) rotate(-90)\">%s</text></g>",
              (LEFT + RIGHT) / 2, HEIGHT - 7, chart->x_title, (TOP + BOTTOM) / 2, chart->y_title);
    /* An inner <svg> cuts the lines at the frame, and unlike a clip path needs no unique name. */
    g_autofree char *frame = g_strdup_printf("x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"", LEFT,
                                             TOP, RIGHT - LEFT, BOTTOM - TOP);
    g_string_append_printf(out,
                           "<rect %s fill=\"none\" stroke=\"#b8c0ca\"/><svg %s viewBox=\"%d %d %d "
                           "%d\" fill=\"none\" stroke-width=\"2.4\" stroke-linejoin=\"round\">\n",
                           frame, frame, LEFT, TOP, RIGHT - LEFT, BOTTOM - TOP);
    draw_faint(out, chart, &x, &y);
    draw_bold(out, chart, &x, &y);
    ht_markup(out, "</svg></svg>");
}
