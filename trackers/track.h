/* Following a point through a clip. */
#ifndef HT_TRACKERS_TRACK_H
#define HT_TRACKERS_TRACK_H

#include "core/frames.h"
#include "core/options.h"
#include "core/progress.h"

/* How to track: the same for every clip of a study. */
typedef struct {
    const char *tracker;
    const char *kernel;
} ht_tracker_settings;

ht_tracker_settings ht_tracker_defaults(void);
extern const ht_option ht_tracker_options[];

/* What to track in one clip. One of `point` and `box` is given; the other holds NaN. */
typedef struct {
    double point[2]; /* x, y */
    double box[4];   /* left, top, width, height */
    int start_frame;
    int end_frame; /* included; -1 for the clip's last */
} ht_track_request;

ht_track_request ht_track_request_defaults(void);
extern const ht_option ht_track_request_options[];

typedef struct {
    int64_t frame;
    double time_seconds;
    double x, y;       /* NaN when lost */
    double confidence; /* 0 to 1 */
} ht_track_row;

/* Appends an ht_track_row to `rows` for each frame from start to end. When the clip breaks off, it
 * fails, and `rows` holds what was tracked until then. */
bool ht_track(ht_frame_source *source, const ht_track_request *request,
              const ht_tracker_settings *settings, const ht_progress *progress, GArray *rows,
              ht_error *error);

#endif
