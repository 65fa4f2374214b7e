/* The tracking stage of a study: every view of every trial, each a task whose result is pixels. */
#ifndef HT_PIPELINE_TRACKING_TRACKING_H
#define HT_PIPELINE_TRACKING_TRACKING_H

#include "pipeline/settings.h"
#include "pipeline/trials/outcome.h"

/* Called once for each clip, in any order, and for several at once on other threads. `track` is
 * NULL if the clip failed, and lasts only for the call. `twin` is an earlier clip with that very
 * track, or NULL. */
typedef bool ht_track_taker(void *context, ht_outcome *clip, const ht_tracked *track,
                            const ht_outcome *twin, ht_error *error);

/* Tracks the clips that are in use, fills in their outcomes, and writes the tracks of those with a
 * `track_name`. With `settings->cache`, that must have been filled. Only trouble with the machine
 * makes it fail. */
bool ht_study_track(GArray *outcomes, const ht_settings *settings, const char *out_folder,
                    const ht_progress *progress, ht_track_taker *take, void *context,
                    ht_error *error);

/* Sets the outcome's counts of frames, by its rate. */
void ht_outcome_count_frames(ht_outcome *outcome, const ht_tracked *track, int analysed);

#endif
