#include "pipeline/clips/landmarks.h"

#include "datasets/samples.h"
#include "datasets/writer.h"
#include "pipeline/clips/cadence.h"
#include "pipeline/clips/tracked.h"

typedef struct {
    int64_t frame;
    double time_seconds;
    bool is_repeat;
    ht_hand hands[HT_MOST_HANDS];
} look;

/* One hand's share of the table. */
typedef struct {
    const char *which, *prefix;
    bool is_found;
    int slot;
    ht_error why_not;
    size_t frames_seen;
} column_group;

ht_landmark_settings ht_landmark_defaults(void) {
    return (ht_landmark_settings){ht_track_request_defaults(), .hands = ht_hand_defaults(),
                                  .video = ht_video_defaults()};
}

const ht_option ht_landmark_options[] = {
    HT_FRAME_RANGE_OPTIONS(offsetof(ht_landmark_settings, frames)),
    {"metric", NULL, "give x, y and z in metres from the hand's centre, in place of pixels",
     HT_OPTION_FLAG, .offset = offsetof(ht_landmark_settings, metric)},
    {"both-hands", NULL, "give both hands, as left_wrist_x, ..., right_wrist_x, ...",
     HT_OPTION_FLAG, .offset = offsetof(ht_landmark_settings, both_hands)},
    {0},
};

static bool watch_clip(ht_frame_source *source, const ht_landmark_settings *settings,
                       ht_hand_watch *watch, const ht_progress *progress, GArray *looks,
                       ht_error *error) {
    int64_t first = settings->frames.start_frame, last = ht_request_last_frame(&settings->frames);
    if (!ht_track_check_frames(source, &settings->frames, progress, error) ||
        !source->seek(source, first, error))
        return false;
    size_t total = (size_t)(MIN(last, source->info.frame_count - 1) - first + 1);
    for (int64_t index = first; index <= last; index++) {
        g_autoptr(ht_frame) frame = NULL;
        if (!source->next(source, &frame, error))
            return false;
        if (!frame)
            break;
        look made = {.frame = frame->index, .time_seconds = frame->time_seconds};
        ht_hand_watch_look(watch, frame, NULL, made.hands);
        g_array_append_val(looks, made);
        ht_progress_step(progress, "finding hands", looks->len, total);
    }
    return true;
}

static ht_frame_counts mark_repeats(const ht_frame_source *source, const GArray *looks,
                                    const ht_progress *progress) {
    const int points = HT_MOST_HANDS * HT_JOINTS;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(ht_track_row));
    for (guint i = 0; i < looks->len * points; i++) {
        const look *own = &g_array_index(looks, look, i / points);
        const ht_hand *hand = &own->hands[i % points / HT_JOINTS];
        ht_track_row row = {own->frame, own->time_seconds,
                            hand->is_seen ? hand->joints[i % HT_JOINTS].x : NAN,
                            .y = hand->joints[i % HT_JOINTS].y};
        g_array_append_val(rows, row);
    }
    ht_cadence_mend(source, rows, points, progress);
    for (guint i = 0; i < looks->len; i++) {
        const ht_track_row *row = &g_array_index(rows, ht_track_row, (size_t)i * points);
        g_array_index(looks, look, i).is_repeat = row->is_repeat;
        g_array_index(looks, look, i).time_seconds = row->time_seconds;
    }
    ht_tracked track = {{.count = points}, (const ht_track_row *)rows->data, looks->len};
    return ht_tracked_count(&track, 0, source->info.frames_per_second);
}

static void append_names(GString *csv, const char *prefix, bool metric) {
    for (int joint = 0; joint < HT_JOINTS; joint++) {
        g_autofree char *name = g_strconcat(prefix, ht_joint_names[joint], NULL);
        for (int axis = 0, axes = metric ? 3 : 2; axis <= axes; axis++) {
            g_autofree char *column =
                ht_joint_column(name, axis < axes ? HT_AXIS_NAMES[axis] : "conf");
            ht_csv_text(csv, column);
        }
    }
}

static void append_rounded(GString *csv, bool is_seen, double value, double steps_per_unit) {
    ht_csv_number(csv, is_seen ? round(value * steps_per_unit) / steps_per_unit : NAN);
}

static void append_joints(GString *csv, const ht_hand *hand, bool is_seen, bool metric) {
    for (int joint = 0; joint < HT_JOINTS; joint++) {
        if (metric) {
            for (int axis = 0; axis < 3; axis++)
                append_rounded(csv, is_seen, hand->metres[joint][axis], 1e6);
        } else {
            append_rounded(csv, is_seen, hand->joints[joint].x, 1e3);
            append_rounded(csv, is_seen, hand->joints[joint].y, 1e3);
        }
        append_rounded(csv, is_seen, hand->presence, 1e4);
    }
}

static void append_table(GString *csv, const ht_hand_watch *watch, const GArray *looks,
                         column_group *groups, bool metric, bool has_repeats) {
    ht_csv_text(csv, "frame");
    ht_csv_text(csv, "t");
    for (const column_group *group = groups; group->which; group++)
        append_names(csv, group->prefix, metric);
    if (has_repeats)
        ht_csv_text(csv, "status");
    ht_csv_end_row(csv);
    for (guint i = 0; i < looks->len; i++) {
        const look *row = &g_array_index(looks, look, i);
        ht_csv_number(csv, (double)row->frame);
        ht_csv_number(csv, row->time_seconds);
        for (column_group *group = groups; group->which; group++) {
            const ht_hand *hand = &row->hands[group->slot];
            bool is_seen = group->is_found && hand->is_seen &&
                           ht_hand_watch_vouches(watch, group->slot, row->time_seconds);
            group->frames_seen += is_seen;
            append_joints(csv, hand, is_seen, metric);
        }
        if (has_repeats)
            ht_csv_text(csv, row->is_repeat ? "repeated" : "new");
        ht_csv_end_row(csv);
    }
}

static void note_gaps(const char *path, const column_group *group, size_t frames,
                      const ht_progress *progress) {
    if (!group->is_found)
        ht_progress_note(progress,
                         "%s: %s, so the cells are empty; where the networks see no hand, as with "
                         "gloves or close-ups, follow a point with 'handtrace track --point X,Y'",
                         path, group->why_not.message);
    else if (group->frames_seen < frames)
        ht_progress_note(progress, "%s: the %s hand is not seen in %zu of %zu frames", path,
                         group->which, frames - group->frames_seen, frames);
}

bool ht_landmarks_table(const char *path, const ht_landmark_settings *settings, int threads,
                        const ht_progress *progress, GString *csv, ht_error *error) {
    if (settings->both_hands && !g_str_equal(settings->hands.hand, ht_hand_defaults().hand))
        return ht_fail_usage(error, "give --hand or --both-hands, not both");
    /* Decoding is the lesser work by far, so it gets the threads that the networks leave. */
    int decoding_threads = MAX(1, threads - HT_MOST_HAND_THREADS);
    g_autoptr(ht_frame_source) source =
        ht_video_open(path, &settings->video, decoding_threads, error);
    ht_hand_settings hands = settings->hands;
    hands.threads = threads;
    g_autoptr(ht_hand_watch) watch =
        source ? ht_hand_watch_new(&hands, &source->info, error) : NULL;
    if (!watch)
        return false;
    g_autoptr(GArray) looks = g_array_new(FALSE, FALSE, sizeof(look));
    bool is_whole = watch_clip(source, settings, watch, progress, looks, error);
    if (looks->len == 0)
        return is_whole;

    ht_frame_counts counts = mark_repeats(source, looks, progress);
    ht_video_tell_remark(source, progress);
    ht_cadence_tell(source, counts, progress);
    column_group one[] = {{.which = hands.hand, .prefix = ""}, {0}};
    column_group both[] = {
        {.which = "left", .prefix = "left_"}, {.which = "right", .prefix = "right_"}, {0}};
    column_group *groups = settings->both_hands ? both : one;
    for (column_group *group = groups; group->which; group++)
        group->is_found = ht_hand_watch_find(watch, group->which, &group->slot, &group->why_not);
    append_table(csv, watch, looks, groups, settings->metric, counts.repeated > 0);
    for (const column_group *group = groups; group->which; group++)
        note_gaps(path, group, looks->len, progress);
    return is_whole;
}
