/* Files of tracks, one from each camera, read as views of the same points. */
#ifndef HT_PIPELINE_CAMERAS_TRACK_FILES_H
#define HT_PIPELINE_CAMERAS_TRACK_FILES_H

#include "geometry/calibration.h"
#include "geometry/view.h"

typedef struct {
    int count;
    ht_camera_view views[HT_MAX_CAMERAS]; /* with no cameras yet, and no offsets */
    const char **names;                   /* of the points; empty for plain x and y */
    GPtrArray *owned;
} ht_track_files;

/* `joints` is a list A,B, or NULL or "all" for every point that the files have in common. One point
 * goes by plain x and y. `paths` must outlive the result. */
ht_track_files *ht_track_files_read(const char *const *paths, int count, const char *joints,
                                    int threads, ht_error *error);
void ht_track_files_free(ht_track_files *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_track_files, ht_track_files_free)

#endif
