/* How the leading features differ between the conditions. */
#ifndef HT_REPORT_CONTRAST_H
#define HT_REPORT_CONTRAST_H

#include "report/overview.h"

typedef struct {
    const ht_condition *condition;
    double lower, median, upper; /* quartiles */
} ht_quartiles;

typedef struct {
    const char *name;
    ht_quartiles conditions[HT_MAX_CLASSES]; /* those that have a value, in display order */
    size_t condition_count;
    size_t lowest, highest; /* by median */
    int digits;             /* the significant digits that tell those two medians apart */
    /* The participants with values in both, and those whose own medians differ the same way. */
    size_t compared, agreeing;
} ht_contrast;

/* How many features, from the top of the ranking, are worth naming: at most three, and none unless
 * the conditions were told apart. */
size_t ht_leading_feature_count(const ht_evaluation *evaluation);

/* For the feature at that place in the ranking. The caller frees it with g_free. */
ht_contrast *ht_contrast_new(const ht_overview *overview, size_t rank);

#endif
