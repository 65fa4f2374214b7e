/* The ways of calibrating, from files to a result. */
#ifndef HT_PIPELINE_CAMERAS_CALIBRATING_H
#define HT_PIPELINE_CAMERAS_CALIBRATING_H

#include "core/progress.h"
#include "geometry/fit/board.h"
#include "geometry/fit/result.h"

/* Each way reads some of these. Lists are separated by commas, and have an entry for each camera.
 */
typedef struct {
    const char *const *inputs; /* ends in NULL */
    const char *unit, *names, *videos, *sizes, *lenses, *calibration, *dlt_origin;
    double from[2], to[2], length, max_error_px, fps;
    int distortion_terms, most_views, dlt_first_pixel;
    bool mirrored, is_screen;
    ht_board_settings board;
    int threads;
    const ht_progress *progress;
} ht_calibrating;

typedef bool ht_calibrating_way(const ht_calibrating *job, ht_calibrated *result, ht_error *error);

ht_calibrating_way ht_calibrating_scale, ht_calibrating_plane, ht_calibrating_points,
    ht_calibrating_lens, ht_calibrating_rig, ht_calibrating_screen, ht_calibrating_convert;

/* Writes the calibration, and beside it the picture of its residuals, as `summary` is told. */
bool ht_calibrating_write(const ht_calibrated *result, const char *path, GString *summary,
                          ht_error *error);

#endif
