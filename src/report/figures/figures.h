/* The report's figures as pictures of their own. They are read off the finished page, so a new
 * section needs no code here. A figure is a chart of src/plot, or a table with bars, shading or
 * candidates. */
#ifndef HT_REPORT_FIGURES_FIGURES_H
#define HT_REPORT_FIGURES_FIGURES_H

#include "core/error.h"

typedef struct {
    char *name; /* unique, and safe in a file's name */
    char *caption;
    GString *svg;
} ht_figure;

/* An array of ht_figure, in the order of the page. The caller frees it. */
GArray *ht_figures_of(const char *page, bool simulated, ht_error *error);

#endif
