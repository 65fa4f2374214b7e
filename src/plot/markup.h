/* Text and numbers for SVG and HTML. */
#ifndef HT_PLOT_MARKUP_H
#define HT_PLOT_MARKUP_H

#include <glib.h>

/* Appends `format`, which is markup, with its arguments, which stay text whatever they hold.
 * Fractions go through ht_fixed or ht_significant, as %f would follow the locale. */
void ht_markup(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Returned by value, so that `ht_fixed(x, 1).text` can be an argument. */
typedef struct {
    char text[48];
} ht_numeral;

/* Both give a dash for a value that is not finite, and never "-0". */
ht_numeral ht_fixed(double value, int decimals);

/* At least `digits` significant digits; an exponent only for the very large and very small. */
ht_numeral ht_significant(double value, int digits);

#endif
