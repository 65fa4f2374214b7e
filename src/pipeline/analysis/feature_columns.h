/* Which columns of a table hold handtrace's own features. */
#ifndef HT_PIPELINE_ANALYSIS_FEATURE_COLUMNS_H
#define HT_PIPELINE_ANALYSIS_FEATURE_COLUMNS_H

#include "datasets/header.h"
#include "kinematics/features.h"

/* Fills in each feature's column, or HT_NO_COLUMN, and returns the size of the table's set. A name
 * in words, or one of the extended set, counts only if most of its kind are there: a lone
 * movement_time or straightness is the user's own column. */
size_t ht_feature_columns(const ht_header *header, int columns[HT_MAX_FEATURES]);

#endif
