/* One view of one trial, tracked with the study's present corrections exactly as `run` would. */
#ifndef HT_PIPELINE_MEASURING_RETRACK_H
#define HT_PIPELINE_MEASURING_RETRACK_H

#include "pipeline/settings.h"

typedef struct {
    ht_tracked track;
    int analysed;  /* the index of the point that features are taken from */
    bool is_whole; /* false if the video broke off; the error then says where */
    ht_track_row rows[];
} ht_retracked;

/* Reads the study anew and tracks in the calling thread; writes nothing. `settings` are as
 * ht_settings_for_study gives them, and `view` counts from 0. An excluded trial is tracked too.
 * A track that a run into `out_folder` has kept is read instead; that may be NULL.
 * Doubts, such as a correction that does not meet the track before it, go to `progress` as notes.
 * NULL if there is no track at all. The caller frees the result with g_free. */
ht_retracked *ht_retrack(const char *study_path, const char *out_folder,
                         const ht_settings *settings, const char *participant, const char *trial,
                         int view, const ht_progress *progress, ht_error *error);

#endif
