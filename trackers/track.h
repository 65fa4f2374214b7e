/* Following a point through a clip. */
#ifndef HT_TRACKERS_TRACK_H
#define HT_TRACKERS_TRACK_H

#include "core/frames.h"
#include "core/options.h"
#include "core/progress.h"
#include "trackers/hands.h"

/* How to track: the same for every clip of a study. */
typedef struct {
    const char *tracker; /* NULL to go by whether there are points */
    const char *kernel;
    ht_hand_settings hands;
} ht_tracker_settings;

ht_tracker_settings ht_tracker_defaults(void);
extern const ht_option ht_tracker_options[];

enum {
    HT_MOST_POINTS = 21
};

/* What to follow: a point, or the centre of a box. */
typedef struct {
    const char *name; /* NULL for a clip's only point; lives as long as the process */
    double x, y;
    double width, height; /* of the box; 0 for a plain point */
    bool is_box;
} ht_start_point;

/* A box by its left, top, width and height, in whole pixels or not. */
ht_start_point ht_start_point_of_box(const double box[4]);

/* What to track in one clip. */
typedef struct {
    int point_count;
    ht_start_point points[HT_MOST_POINTS];
    /* With no points, the joints of a hand that is found without them. */
    int joint_count;
    int joints[HT_JOINTS];
    int start_frame;
    int end_frame;   /* included; -1 for the clip's last */
    int point_frame; /* where the points are given; -1 for the start frame */
} ht_track_request;

ht_track_request ht_track_request_defaults(void);
extern const ht_option ht_track_request_options[];

/* Two of those options, for a table whose settings hold a request at `offset`. */
#define HT_FRAME_OPTION(offset, name, member, help)                                                \
    {                                                                                              \
        name, "N", help, HT_OPTION_INTEGER, (offset) + offsetof(ht_track_request, member),         \
            .minimum = 0, .maximum = G_MAXINT                                                      \
    }
#define HT_FRAME_RANGE_OPTIONS(offset)                                                             \
    HT_FRAME_OPTION(offset, "start-frame", start_frame,                                            \
                    "the first frame to track, counted from 0"),                                   \
        HT_FRAME_OPTION(offset, "end-frame", end_frame,                                            \
                        "the last frame to track (default: the clip's last)")

/* Where the points are given. */
static inline int64_t ht_request_given_frame(const ht_track_request *request) {
    return request->point_frame < 0 ? request->start_frame : request->point_frame;
}

/* May lie past the clip's end. */
static inline int64_t ht_request_last_frame(const ht_track_request *request) {
    return request->end_frame < 0 ? INT64_MAX : request->end_frame;
}

/* Fails unless the point is alone, or all have names of their own. */
bool ht_request_add_point(ht_track_request *request, ht_start_point point, ht_error *error);

typedef struct {
    int64_t frame;
    double time_seconds;
    double x, y;       /* NaN when lost */
    double confidence; /* 0 to 1 */
    bool is_repeat; /* of the picture before, so with no position either; never set by ht_track */
} ht_track_row;

/* The kind of ht_track's error when it read the whole clip and saw no hand. Users know no such
 * kind, so whoever reports it makes it an HT_ERROR_INPUT. */
#define HT_ERROR_NO_HAND ((ht_error_kind)0x100)

/* The checks of ht_track that need no picture. The first leaves `source` anywhere. */
bool ht_track_check_frames(ht_frame_source *source, const ht_track_request *request,
                           const ht_progress *progress, ht_error *error);
bool ht_track_check_point(const ht_frame_source *source, ht_start_point point, ht_error *error);

/* Appends to `rows`, for each frame from start to end, an ht_track_row for each point or joint in
 * turn. When the clip breaks off, it fails, and `rows` holds what was tracked until then. */
bool ht_track(ht_frame_source *source, const ht_track_request *request,
              const ht_tracker_settings *settings, const ht_progress *progress, GArray *rows,
              ht_error *error);

#endif
