/* One value on a scale, as an <svg> a line high that stretches to the width of its table cell. The
 * labels and numbers belong in the cells beside it, where they can wrap. */
#ifndef HT_PLOT_BAR_H
#define HT_PLOT_BAR_H

#include <glib.h>
#include <stdbool.h>

/* What is NaN is not drawn, and what lies off the scale is drawn at its end. */
typedef struct {
    double minimum, maximum; /* of the scale */
    double value;
    double low, high; /* an interval around the value */
    double reference; /* a mark to compare it with */
    bool as_dot;      /* in place of a bar from 0, for a scale on which 0 means nothing */
    const char *colour;
} ht_bar;

void ht_plot_bar(GString *out, const ht_bar *bar);

#endif
