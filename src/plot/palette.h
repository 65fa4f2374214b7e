/* Colours that readers with any common colour blindness can tell apart. */
#ifndef HT_PLOT_PALETTE_H
#define HT_PLOT_PALETTE_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char colour[8];     /* #rrggbb */
    const char *dashes; /* as stroke-dasharray takes them */
} ht_pen;

/* The pen of group `index` among `count`. Ordered groups run from dark to light. Dashes join in
 * where there are too many groups for colour alone. */
ht_pen ht_pen_of_group(size_t index, size_t count, bool ordered);

/* White for a share of 0 (or NaN), to dark blue for 1. */
ht_pen ht_pen_of_share(double share);

/* Appends a short stroke of the pen, as an <svg> for a legend. */
void ht_plot_swatch(GString *out, const ht_pen *pen);

#endif
