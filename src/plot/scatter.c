#include "plot/scatter.h"

#include "core/order.h"
#include "plot/axes.h"
#include "plot/markup.h"

#include <math.h>

/* Outlines, so that marks show through each other. Each starts from its centre. There is one more
 * than there are distinct colours, so every pair of the two comes up. */
static const char *const shapes[] = {
    "m-2 0a2 2 0 1 0 0-.1", "m-2-2l4 4m0-4l-4 4", "m0-3l3 5h-6z", "m-2-2h4v4h-4z",
    "m-3 0h6m-3-3v6",       "m0-3l3 3-3 3-3-3z",  "m0 3l3-5h-6z", "m-2-2h4l-4 4h4z",
};

enum {
    LAYERS = 24, /* groups take turns at them, so that the last does not cover the others */
    MOST_LARGE_MARKS = 300,
};

/* A point is far if it lies beyond all but this share by more than the span of those. */
static const double tail_share = 0.02, margin_share = 0.03;

static bool is_known(const double *point) {
    return isfinite(point[0]) && isfinite(point[1]);
}

static void fit_axis(const ht_scatter_chart *chart, int coordinate, ht_axis *on) {
    g_autofree double *values = g_new(double, chart->count);
    size_t count = 0;
    for (size_t i = 0; i < chart->count; i++)
        if (is_known(chart->points + 2 * i))
            values[count++] = chart->points[2 * i + coordinate];
    double low = ht_quantile(values, count, tail_share);
    double high = ht_quantile(values, count, 1 - tail_share);
    double reach = high > low ? high - low : INFINITY;
    for (size_t i = 0; i < count; i++)
        if (values[i] >= low - reach && values[i] <= high + reach)
            ht_axis_include(on, values[i]);
}

static void add_margin(ht_axis *on) {
    ht_axis_open_up(on, false);
    double margin = margin_share * (on->high - on->low);
    on->low -= margin;
    on->high += margin;
}

static void fit_axes(const ht_scatter_chart *chart, ht_axis *x, ht_axis *y) {
    *x = ht_axis_x();
    *y = ht_axis_y(false);
    fit_axis(chart, 0, x);
    fit_axis(chart, 1, y);
    if (chart->same_scale && (x->high > x->low || y->high > y->low)) {
        ht_axes_share_scale(x, y);
        return;
    }
    add_margin(x);
    add_margin(y);
}

static bool is_shown(const double *point, const ht_axis *x, const ht_axis *y) {
    return point[0] >= x->low && point[0] <= x->high && point[1] >= y->low && point[1] <= y->high;
}

static double mark_scale(const ht_scatter_chart *chart) {
    return chart->count > MOST_LARGE_MARKS ? 1 : 1.5;
}

static size_t turn_count(const ht_scatter_chart *chart) {
    return MAX(1, LAYERS / MAX(chart->group_count, 1));
}

/* Returns how many points it drew. */
static size_t draw_layer(GString *out, const ht_scatter_chart *chart, size_t layer, size_t group,
                         const ht_axis *x, const ht_axis *y) {
    size_t drawn = 0;
    for (size_t i = 0, member = 0; i < chart->count; i++) {
        const double *point = chart->points + 2 * i;
        if ((size_t)chart->groups[i] != group || member++ % turn_count(chart) != layer ||
            !is_shown(point, x, y))
            continue;
        if (drawn++ == 0)
            ht_markup(out, "<path stroke=\"%s\" d=\"", chart->pens[group].colour);
        g_string_append_printf(out, "M%s %s%s",
                               ht_fixed(ht_axis_place(x, point[0]) / mark_scale(chart), 1).text,
                               ht_fixed(ht_axis_place(y, point[1]) / mark_scale(chart), 1).text,
                               shapes[group % G_N_ELEMENTS(shapes)]);
    }
    if (drawn)
        ht_markup(out, "\"/>\n");
    return drawn;
}

size_t ht_plot_scatter(GString *out, const ht_scatter_chart *chart) {
    ht_axis x, y;
    fit_axes(chart, &x, &y);
    ht_axes_begin(out, &x, &y, chart->title, chart->x_title, chart->y_title);
    ht_markup(out, "<g class=\"marks\" stroke-width=\"0.85\" transform=\"scale(%s)\">",
              ht_fixed(mark_scale(chart), 1).text);
    size_t left_off = 0;
    for (size_t i = 0; i < chart->count; i++)
        left_off += is_known(chart->points + 2 * i);
    for (size_t layer = turn_count(chart); layer-- > 0;)
        for (size_t group = 0; group < chart->group_count; group++)
            left_off -= draw_layer(out, chart, layer, group, &x, &y);
    ht_markup(out, "</g>");
    ht_axes_end(out);
    return left_off;
}

void ht_plot_mark(GString *out, size_t group, const ht_pen *pen) {
    ht_markup(out,
              "<svg class=\"swatch\" width=\"13\" height=\"13\" viewBox=\"-4 -4 8 8\" "
              "aria-hidden=\"true\"><path d=\"M0 0%s\" fill=\"none\" stroke=\"%s\"/></svg>",
              shapes[group % G_N_ELEMENTS(shapes)], pen->colour);
}
