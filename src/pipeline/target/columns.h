/* Where tables keep the head, the hand and the targets. */
#ifndef HT_PIPELINE_TARGET_COLUMNS_H
#define HT_PIPELINE_TARGET_COLUMNS_H

#include "core/progress.h"
#include "datasets/sample_stream.h"
#include "datasets/samples.h"
#include "datasets/table.h"

#include <handtrace/target.h>

#define HT_TARGET_STEM "target"

/* The head, the hand, and then the targets that a table of samples has. Fails if one of them lacks
 * a column. */
ht_skeleton *ht_aim_skeleton_of(const ht_header *header, ht_error *error);

/* The caller frees it. */
static inline char *ht_radius_column(const ht_skeleton *skeleton, int target) {
    return ht_joint_column(skeleton->joints[2 + target].name, "radius");
}

/* The targets' radii in a row of a table of trials; NaN where it gives none. */
bool ht_aim_read_radii(const ht_table *table, size_t row, const ht_skeleton *skeleton,
                       ht_target_sphere *targets, ht_error *error);

/* Tells that the samples in `path` have targets at 0, 0, 0, and what was made of them. */
void ht_aim_note_origin(const char *path, const ht_progress *progress);

#endif
