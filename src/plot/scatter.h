/* A chart of points in groups, which differ in shape as well as colour, as one <svg>. */
#ifndef HT_PLOT_SCATTER_H
#define HT_PLOT_SCATTER_H

#include "plot/palette.h"

enum {
    HT_DISTINCT_MARKS = 56 /* of groups with unordered pens */
};

typedef struct {
    const char *title; /* for screen readers */
    const char *x_title, *y_title;
    const double *points; /* x, y, x, y...; a point that is not finite is passed over */
    const int *groups;    /* per point, from 0 to group_count - 1 */
    size_t count;
    const ht_pen *pens; /* per group */
    size_t group_count;
    bool same_scale; /* one unit is as long on both axes */
} ht_scatter_chart;

/* A few points far from all others are left off, as they would press the rest into a corner.
 * Returns how many, for the caption. */
size_t ht_plot_scatter(GString *out, const ht_scatter_chart *chart);

/* Appends the mark of a group, as an <svg> for a legend. */
void ht_plot_mark(GString *out, size_t group, const ht_pen *pen);

#endif
