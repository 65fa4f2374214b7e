/* The frame, grid and two numbered axes that charts share. */
#ifndef HT_PLOT_AXES_H
#define HT_PLOT_AXES_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    double low, high; /* in the data's units */
    double from, to;  /* where they are drawn */
} ht_axis;

/* Axes that include nothing yet. */
ht_axis ht_axis_x(void);
ht_axis ht_axis_y(bool down);

void ht_axis_include(ht_axis *on, double value);

/* Gives a range to an axis whose data are absent, or constant to within a float's precision. */
void ht_axis_open_up(ht_axis *on, bool keep_low);

/* Widens both, with a margin, until one unit is as long on each. One must have a range. */
void ht_axes_share_scale(ht_axis *x, ht_axis *y);

/* Where a value is drawn. */
double ht_axis_place(const ht_axis *on, double value);

/* Opens the chart's <svg> and draws the axes. What is drawn before ht_axes_end is cut at the frame.
 * `title` is for screen readers. */
void ht_axes_begin(GString *out, const ht_axis *x, const ht_axis *y, const char *title,
                   const char *x_title, const char *y_title);
void ht_axes_end(GString *out);

/* A numbered horizontal scale with no chart, at height `y`. */
void ht_axis_draw_alone(GString *out, const ht_axis *on, double y);

#endif
