#include "trackers/track.h"

#include "trackers/tracker.h"

enum {
    SMALLEST_BOX_PX = 4,
    LARGEST_COORDINATE = 1000000
};

ht_track_request ht_track_request_defaults(void) {
    return (ht_track_request){{NAN, NAN}, {NAN, NAN, NAN, NAN}, .end_frame = -1};
}

const ht_option ht_track_request_options[] = {
    {"point", "X,Y", "the pixel to follow, in the start frame", HT_OPTION_NUMBER,
     offsetof(ht_track_request, point), -LARGEST_COORDINATE, LARGEST_COORDINATE, .count = 2},
    {"box", "X,Y,W,H", "or a box around the target, by its top left corner; its centre is followed",
     HT_OPTION_NUMBER, offsetof(ht_track_request, box), -LARGEST_COORDINATE, LARGEST_COORDINATE,
     .count = 4},
    {"start-frame", "N", "the first frame to track, counted from 0", HT_OPTION_INTEGER,
     offsetof(ht_track_request, start_frame), .minimum = 0, .maximum = G_MAXINT},
    {"end-frame", "N", "the last frame to track (default: the clip's last)", HT_OPTION_INTEGER,
     offsetof(ht_track_request, end_frame), .minimum = 0, .maximum = G_MAXINT},
    {0},
};

/* A fingertip with some surroundings, in footage that frames an arm's reach. */
static double default_size_px(const ht_clip_info *clip) {
    double short_side = MIN(clip->width, clip->height);
    return MAX(0.08 * short_side, MIN(48, short_side / 4));
}

static bool find_target(const ht_frame_source *source, const ht_track_request *request,
                        ht_target *target, ht_error *error) {
    const ht_clip_info *clip = &source->info;
    const double *box = request->box;
    bool has_point = !isnan(request->point[0]), has_box = !isnan(box[0]);
    if (has_point == has_box)
        return ht_fail_usage(
            error, "%s: give either a point (--point X,Y) or a box (--box X,Y,W,H)", source->name);
    if (has_box &&
        (MIN(box[2], box[3]) < SMALLEST_BOX_PX || box[2] > clip->width || box[3] > clip->height))
        return ht_fail(error,
                       "%s: the box is %g by %g pixels; give one of at least %d pixels a side that "
                       "fits the %dx%d picture",
                       source->name, box[2], box[3], SMALLEST_BOX_PX, clip->width, clip->height);
    double size = default_size_px(clip);
    *target = has_box ? (ht_target){box[0] + box[2] / 2, box[1] + box[3] / 2, box[2], box[3], true}
                      : (ht_target){request->point[0], request->point[1], size, size, false};
    if (!ht_clip_contains(clip, target->x, target->y))
        return ht_fail(error,
                       "%s: the %s %g,%g is outside the %dx%d picture; give it in pixels from the "
                       "top left corner",
                       source->name, has_box ? "box's centre" : "point", target->x, target->y,
                       clip->width, clip->height);
    return true;
}

static void add_row(GArray *rows, const ht_frame *frame, ht_sighting seen) {
    ht_track_row row = {frame->index, frame->time_seconds, seen.x, seen.y, seen.confidence};
    g_array_append_val(rows, row);
}

bool ht_track(ht_frame_source *source, const ht_track_request *request,
              const ht_tracker_settings *settings, const ht_progress *progress, GArray *rows,
              ht_error *error) {
    ht_tracker_start start = {.clip = &source->info, .settings = settings};
    if (!find_target(source, request, &start.target, error))
        return false;
    int64_t first = request->start_frame;
    int64_t last = request->end_frame < 0 ? INT64_MAX : request->end_frame;
    if (last < first)
        return ht_fail_usage(error, "%s: the end frame, %d, is before the start frame; swap them",
                             source->name, request->end_frame);

    g_autoptr(ht_frame) first_frame = NULL;
    if ((first > 0 && !source->seek(source, first, error)) ||
        !source->next(source, &first_frame, error))
        return false;
    if (!first_frame)
        return ht_fail(error, "%s: has no frame %d; 'handtrace probe' counts its frames",
                       source->name, request->start_frame);
    start.frame = first_frame;
    const ht_tracker_type *type = ht_tracker_type_of(settings);
    void *tracker = type->start(&start, error);
    if (!tracker)
        return false;
    add_row(rows, first_frame, (ht_sighting){start.target.x, start.target.y, 1});

    int64_t total = MAX(0, MIN(last, source->info.frame_count - 1) - first);
    bool intact = true;
    for (int64_t index = first; index < last; index++) {
        g_autoptr(ht_frame) frame = NULL;
        if (!(intact = source->next(source, &frame, error)) || !frame)
            break;
        add_row(rows, frame, type->step(tracker, frame));
        ht_progress_step(progress, "tracking", (size_t)(frame->index - first), (size_t)total);
    }
    type->free(tracker);
    return intact;
}
