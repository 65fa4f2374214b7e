/* Recording where a track starts, with a small picture of the place. */
#ifndef HT_PIPELINE_CLIPS_SNAPSHOT_H
#define HT_PIPELINE_CLIPS_SNAPSHOT_H

#include "pipeline/clips/tracked.h"
#include "report/start.h"

/* At the first frame from `given_frame` on that shows the analysed point; NULL if there is none.
 * Takes no picture if `source` is NULL. The caller frees the record. */
ht_start_record *ht_snapshot_take(ht_frame_source *source, const ht_tracked *track, int analysed,
                                  int64_t given_frame);

#endif
