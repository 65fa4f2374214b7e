#ifndef HT_PIPELINE_TRIALS_SUBMOVEMENT_TABLE_H
#define HT_PIPELINE_TRIALS_SUBMOVEMENT_TABLE_H

#include "pipeline/trials/outcome.h"

#define HT_SUBMOVEMENTS_NAME "submovements.csv"

/* A row for each piece of each movement that was decomposed. The caller frees it.
 * `length_unit` is the last column, unless it is NULL. */
GString *ht_submovement_table(const GArray *outcomes, const char *length_unit);

#endif
