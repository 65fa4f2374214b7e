/* A chart of lines on two numbered axes, as one <svg> that needs no style sheet. It is drawn at a
 * phone's width and scales up from there. */
#ifndef HT_PLOT_LINES_H
#define HT_PLOT_LINES_H

#include "plot/palette.h"

typedef struct {
    const float *x, *y; /* the line breaks at a value that is not finite */
    size_t count;
    ht_pen pen;
    const char *name; /* a line with a name is bold and lies on top; the others are faint */
} ht_line;

typedef struct {
    const char *title; /* for screen readers */
    const char *x_title, *y_title;
    const ht_line *lines;
    size_t line_count;
    bool is_path;     /* one unit is as long on both axes, and bold lines start with a dot */
    bool y_down;      /* as in a picture */
    bool y_from_zero; /* the y axis includes 0 */

    /* If above 0, the axis need go no higher; lines are cut at its end. */
    double x_limit, y_limit;
    const ht_line *bands; /* outlines, of finite points, that are filled below the bold lines */
    size_t band_count;
    /* Unless NULL, the name of a surface that is seen edge-on, at 0 of that axis. */
    const char *x_wall, *y_wall;
    const ht_line *dots; /* sets of finite points, which are not joined */
    size_t dots_count;
} ht_line_chart;

void ht_plot_lines(GString *out, const ht_line_chart *chart);

#endif
