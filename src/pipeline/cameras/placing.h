/* From a calibrated trial's tracks in pixels to its positions in the world. */
#ifndef HT_PIPELINE_CAMERAS_PLACING_H
#define HT_PIPELINE_CAMERAS_PLACING_H

#include "pipeline/tracking/spool.h"

/* Gives the analysed point over the span of the first view, and on its clock; or NULL, having left
 * the trial out with the reason. Writes the calibrated track if it has a name. Safe on any thread.
 * Only trouble with the machine makes it fail. */
bool ht_trial_place(ht_outcome *trial, const ht_spool *spool, const ht_settings *settings,
                    const char *out_folder, ht_series **series, ht_error *error);

/* If the trial is left out, adds to the reason which views lacked the point or did not agree. */
void ht_placing_explain(ht_outcome *trial);

/* The views of a trial as ht_triangulate takes them. Start from zeros. */
typedef struct {
    int count;
    ht_camera_view views[HT_MAX_CAMERAS];
    GArray *times[HT_MAX_CAMERAS], *pixels[HT_MAX_CAMERAS];
} ht_view_set;

void ht_view_set_start(ht_view_set *set, const ht_outcome *trial, int points);
void ht_view_set_clear(ht_view_set *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ht_view_set, ht_view_set_clear)

/* `points` has, for each of the set's points, its index in the track or -1. */
void ht_view_set_append(ht_view_set *set, int view, const ht_tracked *track, const int *points,
                        size_t first_frame, size_t end_frame);

/* If it fails, `reason` says why in a study's terms. */
ht_triangulation *ht_view_set_triangulate(ht_view_set *set, const ht_settings *settings,
                                          int threads, ht_error *reason);

#endif
