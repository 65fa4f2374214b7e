/* Telling the user how to get from videos to the joints that grasp models read. */
#ifndef HT_PIPELINE_GRASP_WHOLE_HAND_H
#define HT_PIPELINE_GRASP_WHOLE_HAND_H

#include "datasets/study.h"

/* For a study that has videos and no samples. Always false. */
bool ht_whole_hand_refuse_videos(const ht_study *study, ht_error *error);

/* If these samples are those of a run that did not follow the whole hand, says what to run. */
void ht_whole_hand_advise(const char *samples_path, const ht_progress *progress);

#endif
