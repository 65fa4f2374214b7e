/* Whether the values of a Fitts task can be in the units that they were read in. */
#ifndef HT_PIPELINE_EFFORT_FITTS_CHECKS_H
#define HT_PIPELINE_EFFORT_FITTS_CHECKS_H

#include "kinematics/fitts.h"
#include "pipeline/effort/fitts_columns.h"

typedef struct {
    const ht_header *header;
    const ht_fitts_columns *columns;
    const ht_fitts_trial *trials; /* for each row */
    const double *spans;          /* likewise, from the start to the target */
} ht_fitts_log;

/* `rows` holds the size_t of each row in use. */
bool ht_fitts_check(const ht_fitts_log *given, const GArray *rows, ht_error *error);

/* For each of a column's `levels` apart. A trial's level is the int at `offset`. */
bool ht_fitts_check_levels(const ht_fitts_log *given, const GArray *rows, int column,
                           const GPtrArray *levels, size_t offset, ht_error *error);

#endif
