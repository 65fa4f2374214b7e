#include "plot/bar.h"

#include "plot/markup.h"

#include <math.h>

/* In per cent of the width. */
static double place(const ht_bar *bar, double value) {
    double share = (value - bar->minimum) / (bar->maximum - bar->minimum);
    return isnan(share) ? 50 : 100 * CLAMP(share, 0, 1);
}

static void draw_span(GString *out, const ht_bar *bar, const char *kind, double from, double to,
                      int height, const char *colour) {
    if (isnan(from) || isnan(to))
        return;
    double left = place(bar, fmin(from, to)), right = place(bar, fmax(from, to));
    ht_markup(out,
              "<rect class=\"%s\" x=\"%s%%\" width=\"%s%%\" y=\"%d\" height=\"%d\" fill=\"%s\"/>",
              kind, ht_fixed(left, 2).text, ht_fixed(right - left, 2).text, 10 - height / 2, height,
              colour);
}

static ht_numeral scale_end(double value) {
    ht_numeral result;
    g_ascii_formatd(result.text, sizeof result.text, "%.12g", value);
    return result;
}

void ht_plot_bar(GString *out, const ht_bar *bar) {
    static const char ink[] = "#1c2530";
    ht_markup(out,
              "<svg class=\"bar\" width=\"100%%\" height=\"20\" overflow=\"visible\" "
              "aria-hidden=\"true\" data-scale=\"%s %s\">",
              scale_end(bar->minimum).text, scale_end(bar->maximum).text);
    draw_span(out, bar, "scale", bar->minimum, bar->maximum, bar->as_dot ? 2 : 12, "#eceff3");
    if (!bar->as_dot)
        draw_span(out, bar, "value", 0, bar->value, 12, bar->colour);
    draw_span(out, bar, "interval", bar->low, bar->high, bar->as_dot ? 4 : 2,
              bar->as_dot ? bar->colour : ink);
    if (bar->as_dot && !isnan(bar->value))
        ht_markup(out, "<circle cx=\"%s%%\" cy=\"10\" r=\"5.5\" fill=\"%s\" stroke=\"#fff\"/>",
                  ht_fixed(place(bar, bar->value), 2).text, bar->colour);
    if (!isnan(bar->reference)) {
        ht_numeral at = ht_fixed(place(bar, bar->reference), 2);
        ht_markup(out,
                  "<line class=\"reference\" x1=\"%s%%\" x2=\"%s%%\" y2=\"20\" stroke=\"%s\" "
                  "stroke-width=\"2\"/>",
                  at.text, at.text, ink);
    }
    ht_markup(out, "</svg>");
}
