#include "plot/axes.h"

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

double ht_axis_place(const ht_axis *on, double value) {
    return on->from + (value - on->low) / (on->high - on->low) * (on->to - on->from);
}

static double units_per_pixel(const ht_axis *on) {
    return (on->high - on->low) / fabs(on->to - on->from);
}

void ht_axis_include(ht_axis *on, double value) {
    on->low = fmin(on->low, value);
    on->high = fmax(on->high, value);
}

void ht_axis_open_up(ht_axis *on, bool keep_low) {
    if (isnan(on->low))
        on->low = on->high = 0;
    double size = fmax(fabs(on->low), fabs(on->high));
    if (on->high - on->low > 1e-6 * size)
        return;
    double margin = size > 0 ? 0.01 * size : 1;
    on->low -= keep_low ? 0 : margin;
    on->high += margin;
}

static void rescale(ht_axis *on, double per_pixel) {
    double middle = (on->low + on->high) / 2, half = per_pixel * fabs(on->to - on->from) / 2;
    on->low = middle - half;
    on->high = middle + half;
}

void ht_axes_share_scale(ht_axis *x, ht_axis *y) {
    double per_pixel = 1.08 * fmax(units_per_pixel(x), units_per_pixel(y));
    rescale(x, per_pixel);
    rescale(y, per_pixel);
}

ht_axis ht_axis_x(void) {
    return (ht_axis){NAN, NAN, LEFT, RIGHT};
}

ht_axis ht_axis_y(bool down) {
    return down ? (ht_axis){NAN, NAN, TOP, BOTTOM} : (ht_axis){NAN, NAN, BOTTOM, TOP};
}

/* The least of 1, 2 or 5 times a power of ten that leaves room for the labels. */
static double tick_step(const ht_axis *on, double spacing) {
    double least = spacing * units_per_pixel(on), power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static ht_numeral tick_label(const ht_axis *on, double value, double step) {
    double size = fmax(fabs(on->low), fabs(on->high));
    int step_power = (int)floor(log10(step) + 1e-9);
    if (size >= 1e-4 && size < 1e7)
        return ht_fixed(value, MAX(0, -step_power));
    return ht_significant(value, CLAMP((int)log10(size / step) + 2, 1, 9));
}

static double labelled_step(const ht_axis *on, bool is_x) {
    double step = tick_step(on, TICK_SPACING);
    /* Long labels, side by side, need more room. */
    if (is_x && g_utf8_strlen(tick_label(on, on->high, step).text, -1) > 5)
        step = tick_step(on, 1.5 * TICK_SPACING);
    return step;
}

static void draw_ticks(GString *out, const ht_axis *on, bool is_x) {
    double step = labelled_step(on, is_x);
    double first = ceil(on->low / step - 1e-9);
    for (int i = 0; i < WIDTH / TICK_SPACING && (first + i) * step <= on->high + 1e-9 * step; i++) {
        double value = (first + i) * step;
        ht_numeral at = ht_fixed(ht_axis_place(on, value), 1), label = tick_label(on, value, step);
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

void ht_axis_draw_alone(GString *out, const ht_axis *on, double y) {
    double step = labelled_step(on, true), first = ceil(on->low / step - 1e-9);
    ht_markup(out,
              "<g transform=\"translate(0 %s)\" font-size=\"10\" fill=\"#4a5563\"><path d=\"M%s "
              "0H%s\" stroke=\"#4a5563\"/>",
              ht_fixed(y, 1).text, ht_fixed(on->from, 1).text, ht_fixed(on->to, 1).text);
    for (int i = 0; i < WIDTH / TICK_SPACING && (first + i) * step <= on->high + 1e-9 * step; i++) {
        ht_numeral at = ht_fixed(ht_axis_place(on, (first + i) * step), 1);
        ht_markup(out,
                  "<path d=\"M%s 0V4\" stroke=\"#4a5563\"/><text class=\"x-tick\" x=\"%s\" "
                  "y=\"16\" text-anchor=\"middle\">%s</text>",
                  at.text, at.text, tick_label(on, (first + i) * step, step).text);
    }
    ht_markup(out, "</g>\n");
}

void ht_axes_begin(GString *out, const ht_axis *x, const ht_axis *y, const char *title,
                   const char *x_title, const char *y_title) {
    ht_markup(out,
              "<svg class=\"chart\" viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\" "
              "font-size=\"11\" fill=\"#4a5563\">",
              WIDTH, HEIGHT, title);
    draw_ticks(out, x, true);
    draw_ticks(out, y, false);
    ht_markup(out,
              "<g font-size=\"12\" text-anchor=\"middle\"><text x=\"%d\" y=\"%d\">%s</text>"
              "<text transform=\"translate(11 %d) rotate(-90)\">%s</text></g>",
              (LEFT + RIGHT) / 2, HEIGHT - 7, x_title, (TOP + BOTTOM) / 2, y_title);
    /* An inner <svg> cuts the lines at the frame, and unlike a clip path needs no unique name. */
    g_autofree char *frame = g_strdup_printf("x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"", LEFT,
                                             TOP, RIGHT - LEFT, BOTTOM - TOP);
    g_string_append_printf(out,
                           "<rect %s fill=\"none\" stroke=\"#b8c0ca\"/><svg %s viewBox=\"%d %d %d "
                           "%d\" fill=\"none\" stroke-width=\"2.4\" stroke-linejoin=\"round\">\n",
                           frame, frame, LEFT, TOP, RIGHT - LEFT, BOTTOM - TOP);
}

void ht_axes_end(GString *out) {
    ht_markup(out, "</svg></svg>");
}
