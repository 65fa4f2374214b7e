/* How the report writes numbers, names and units, the same in its answer and its tables. */
#ifndef HT_REPORT_WORDING_H
#define HT_REPORT_WORDING_H

#include "plot/markup.h"
#include "report/overview.h"

/* "61.4%" for 0.614. A share that is not quite none or all never reads as if it were. */
ht_numeral ht_percent(double share);

/* With the digits needed to see on which side of the significance level it lies. */
ht_numeral ht_p_value(double p_value);

/* "1 trial", "2 trials", for a short regular noun. */
ht_numeral ht_counted(size_t count, const char *noun);

/* "12 participants" or "9 to 12 participants", over the factor's tests, of which there must be one.
 * `lacks_some` tells whether any of them leaves a participant out. */
ht_numeral ht_tested_units(const ht_effects *effects, int factor, bool *lacks_some);

/* A user's name for something, in quotation marks, to stand in a sentence. The caller frees it. */
char *ht_quoted(const char *name);

/* " px/s", with its leading space; empty for a count or a column that is none of our features. */
ht_numeral ht_unit_of_feature(const ht_overview *overview, const char *name);

/* "metres", "calibration units"; NULL if the unit is unknown. */
const char *ht_unit_in_words(const ht_report_input *input);

#endif
