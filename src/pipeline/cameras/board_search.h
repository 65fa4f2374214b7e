/* Searches one camera's video or pictures for a calibration board. */
#ifndef HT_PIPELINE_CAMERAS_BOARD_SEARCH_H
#define HT_PIPELINE_CAMERAS_BOARD_SEARCH_H

#include "core/progress.h"
#include "geometry/fit/board.h"

typedef struct {
    const ht_board *board;
    bool for_holds; /* search a video five times a second, not in a fixed number of frames */
    double fps;     /* for footage that does not state its rate; NaN if not given */
    int threads;
    const ht_progress *progress;
} ht_board_search;

/* `paths` is one video or folder, or pictures, and ends in NULL. Fails if no board is found. */
ht_board_footage *ht_board_search_run(const ht_board_search *search, const char *const *paths,
                                      ht_error *error);

/* Of a video or a picture, as displayed. */
bool ht_picture_size(const char *path, int size[2], ht_error *error);

#endif
