/* Puts right a track whose frames are not each a new moment, since pictures were repeated. */
#ifndef HT_PIPELINE_CLIPS_CADENCE_H
#define HT_PIPELINE_CLIPS_CADENCE_H

#include "report/frames.h"
#include "trackers/track.h"

/* `rows` has just been tracked from `source`, with `points` rows to a frame. Repeats
 * lose their positions, and the frames around them may get other times. */
void ht_cadence_mend(const ht_frame_source *source, GArray *rows, int points,
                     const ht_progress *progress);

/* Notes what is unusual about the frames, for a command that writes no report. */
void ht_cadence_tell(const ht_frame_source *source, ht_frame_counts counts,
                     const ht_progress *progress);

#endif
