/* The table that `endurance` writes. */
#ifndef HT_PIPELINE_EFFORT_ENDURANCE_H
#define HT_PIPELINE_EFFORT_ENDURANCE_H

#include "datasets/study.h"
#include "pipeline/settings.h"

/* A row for each trial that is not excluded; `unmeasured` counts those whose figures are empty,
 * each of which gets a note. `study` is from ht_arm_study_read. The caller frees the table. */
GString *ht_endurance_table(const ht_study *study, const ht_settings *settings,
                            const ht_progress *progress, size_t *unmeasured, ht_error *error);

#endif
