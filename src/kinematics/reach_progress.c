/* A movement starts at the last slow step before the hand becomes fast. The gap between the two
 * speeds lets the slow approach to the object keep its start, while a new movement gets a new one.
 * Speeds are judged in hand lengths a second, which suits pixels as well as metres. */
#include "kinematics/reach_progress.h"

#include "kinematics/vectors.h"

#include <string.h>

enum {
    MAX_APERTURES = 4,
    SPANS = 6
};

static const double SLOW_HANDS_PER_SECOND = 0.75, FAST_TO_SLOW = 2;
static const double SPEED_SECONDS = 0.067, SIZE_SECONDS = 0.2, OVER_SECONDS = 0.5;
/* The resting posture is a mean over this time, which ends as long before the start. */
static const double REST_SECONDS = 0.1;
static const double CHANGE_SECONDS = 0.1;
static const int SPAN_MS[SPANS][2] = {{0, 33},    {0, 133},   {67, 133},
                                      {133, 200}, {200, 300}, {300, 433}};

typedef struct {
    double centre[HT_MAX_AXES]; /* of all joints, which jitters far less than any one */
    double size;                /* from the wrist to the tips */
    double apertures[MAX_APERTURES];
    double *places;
} pose;

typedef struct {
    int64_t start, peak_step;
    double peak_speed, widest[MAX_APERTURES], aperture_sums[MAX_APERTURES];
    pose rest;
} movement;

struct ht_reach_progress {
    ht_reach_layout layout;
    int64_t now, last_fast;
    double speed;
    bool is_under_way, has_slowed;
    movement latest;  /* since the last slow step */
    movement current; /* while one is under way */
    int length;
    pose *ring;
    double *storage;
};

static int aperture_count(const ht_reach_layout *layout) {
    return CLAMP(layout->tips - 1, 0, MAX_APERTURES);
}

static size_t place_count(const ht_reach_layout *layout) {
    return (size_t)layout->joints * HT_MAX_AXES;
}

static int steps_in(const ht_reach_progress *progress, double seconds) {
    return seconds > 0 ? MAX(1, (int)lround(seconds / progress->layout.step_seconds)) : 0;
}

static double distance(const double *a, const double *b) {
    return length(between(vector_of(b), vector_of(a)));
}

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

/* Before the first step the hand is taken to have rested there. */
static pose *pose_at(const ht_reach_progress *progress, int64_t step) {
    return &progress->ring[MAX(step, 0) % progress->length];
}

ht_reach_progress *ht_reach_progress_new(const ht_reach_layout *layout) {
    ht_reach_progress *progress = g_new0(ht_reach_progress, 1);
    progress->layout = *layout;
    progress->length = steps_in(progress, SPAN_MS[SPANS - 1][1] / 1e3) + 2;
    progress->ring = g_new0(pose, (size_t)progress->length);
    const size_t width = place_count(layout);
    double *next = progress->storage = g_new0(double, (size_t)(progress->length + 2) * width);
    for (int i = 0; i < progress->length; i++, next += width)
        progress->ring[i].places = next;
    progress->latest.rest.places = next;
    progress->current.rest.places = next + width;
    ht_reach_progress_reset(progress);
    return progress;
}

void ht_reach_progress_free(ht_reach_progress *progress) {
    if (!progress)
        return;
    g_free(progress->ring);
    g_free(progress->storage);
    g_free(progress);
}

void ht_reach_progress_reset(ht_reach_progress *progress) {
    progress->now = -1;
    progress->is_under_way = false;
}

static void measure_pose(const ht_reach_layout *layout, const double *places, pose *out) {
    *out = (pose){.places = out->places};
    memcpy(out->places, places, place_count(layout) * sizeof *places);
    for (size_t i = 0; i < place_count(layout); i++)
        out->centre[i % HT_MAX_AXES] += places[i] / layout->joints;
    const double *tips = places + HT_MAX_AXES;
    for (ptrdiff_t tip = 0; tip < layout->tips; tip++)
        out->size += distance(places, tips + tip * HT_MAX_AXES) / layout->tips;
    for (ptrdiff_t i = 0; i < aperture_count(layout); i++)
        out->apertures[i] = distance(tips, tips + (i + 1) * HT_MAX_AXES);
}

static void start_movement(const ht_reach_progress *progress, movement *out) {
    const size_t width = place_count(&progress->layout);
    const int steps = steps_in(progress, REST_SECONDS);
    *out = (movement){.start = progress->now, .rest.places = out->rest.places};
    memset(out->rest.places, 0, width * sizeof(double));
    for (int back = 0; back < steps; back++) {
        const pose *past = pose_at(progress, progress->now - steps - back);
        for (size_t i = 0; i < width; i++)
            out->rest.places[i] += past->places[i] / steps;
        for (int axis = 0; axis < HT_MAX_AXES; axis++)
            out->rest.centre[axis] += past->centre[axis] / steps;
        out->rest.size += past->size / steps;
    }
}

static void extend_movement(const ht_reach_progress *progress, movement *moved) {
    if (progress->speed >= moved->peak_speed) {
        moved->peak_speed = progress->speed;
        moved->peak_step = progress->now;
    }
    const double *apertures = pose_at(progress, progress->now)->apertures;
    for (int i = 0; i < MAX_APERTURES; i++) {
        moved->widest[i] = fmax(moved->widest[i], apertures[i]);
        moved->aperture_sums[i] += apertures[i];
    }
}

static void adopt_latest(ht_reach_progress *progress) {
    double *places = progress->current.rest.places;
    memcpy(places, progress->latest.rest.places, place_count(&progress->layout) * sizeof *places);
    progress->current = progress->latest;
    progress->current.rest.places = places;
    progress->is_under_way = true;
    progress->has_slowed = false;
}

static double slow_speed(const ht_reach_progress *progress) {
    const int steps = steps_in(progress, SIZE_SECONDS);
    double size = 0;
    for (int back = 0; back < steps; back++)
        size += pose_at(progress, progress->now - back)->size / steps;
    return fmax(SLOW_HANDS_PER_SECOND * size, progress->layout.least_speed);
}

void ht_reach_progress_push(ht_reach_progress *progress, const double *places) {
    const int64_t now = ++progress->now;
    measure_pose(&progress->layout, places, pose_at(progress, now));
    const int lag = steps_in(progress, SPEED_SECONDS);
    progress->speed =
        distance(pose_at(progress, now)->centre, pose_at(progress, now - lag)->centre) /
        (lag * progress->layout.step_seconds);
    const double slow = slow_speed(progress);
    if (progress->speed <= slow) {
        start_movement(progress, &progress->latest);
        progress->has_slowed = true;
    } else {
        progress->last_fast = now;
    }
    extend_movement(progress, &progress->latest);
    if (progress->has_slowed && progress->speed > FAST_TO_SLOW * slow)
        adopt_latest(progress);
    else if (now - progress->last_fast > steps_in(progress, OVER_SECONDS))
        progress->is_under_way = false;
    else if (progress->is_under_way)
        extend_movement(progress, &progress->current);
}

static const movement *present_movement(const ht_reach_progress *progress) {
    return progress->is_under_way ? &progress->current : &progress->latest;
}

/* Never reaches past the resting posture, to whatever the hand did before. */
static const pose *pose_before(const ht_reach_progress *progress, double seconds) {
    const int64_t earliest = present_movement(progress)->start - steps_in(progress, REST_SECONDS);
    return pose_at(progress, MAX(progress->now - steps_in(progress, seconds), earliest));
}

static double *write_shifts(const ht_reach_layout *layout, int joints, const pose *from,
                            const pose *to, double *out) {
    for (int joint = 0; joint < joints; joint++)
        for (int i = joint * HT_MAX_AXES; i < joint * HT_MAX_AXES + layout->axes; i++)
            *out++ = to->places[i] - from->places[i];
    return out;
}

static double *write_transport(const ht_reach_progress *progress, double *out) {
    const ht_reach_layout *layout = &progress->layout;
    const movement *moved = present_movement(progress);
    const pose *now = pose_before(progress, 0), *recent = pose_before(progress, CHANGE_SECONDS);
    *out++ = (double)(progress->now - moved->start) * layout->step_seconds;
    *out++ = (double)(progress->now - moved->peak_step) * layout->step_seconds;
    *out++ = ratio(progress->speed, moved->peak_speed);
    *out++ = progress->speed;
    *out++ = moved->peak_speed;
    *out++ = distance(now->centre, moved->rest.centre);
    for (int i = 0; i < SPANS; i++)
        *out++ = distance(pose_before(progress, SPAN_MS[i][0] / 1e3)->centre,
                          pose_before(progress, SPAN_MS[i][1] / 1e3)->centre);
    out = write_shifts(layout, 1 + layout->tips, recent, now, out);
    for (int i = 0; i < aperture_count(layout); i++) {
        *out++ = now->apertures[i] - recent->apertures[i];
        *out++ = now->apertures[i] - pose_before(progress, 2 * CHANGE_SECONDS)->apertures[i];
        *out++ = ratio(now->apertures[i], moved->widest[i]);
    }
    return out;
}

double *ht_reach_progress_write(const ht_reach_progress *progress, ht_reach_part part,
                                double *out) {
    if (part == HT_REACH_TRANSPORT)
        return write_transport(progress, out);
    const movement *moved = present_movement(progress);
    const pose *now = pose_before(progress, 0);
    if (part == HT_REACH_DISPLACEMENT)
        return write_shifts(&progress->layout, progress->layout.joints, &moved->rest, now, out);
    const double steps = (double)(progress->now - moved->start + 1);
    for (int i = 0; i < aperture_count(&progress->layout); i++) {
        *out++ = ratio(now->apertures[i], moved->rest.size);
        *out++ = ratio(moved->widest[i], moved->rest.size);
        *out++ = ratio(moved->aperture_sums[i] / steps, moved->rest.size);
    }
    return out;
}

static void name_shifts(const ht_reach_layout *layout, int joints, const char *const *joint_names,
                        const char *what, GPtrArray *names) {
    for (int joint = 0; joint < joints; joint++)
        for (int axis = 0; axis < layout->axes; axis++)
            g_ptr_array_add(names,
                            g_strdup_printf("%s_%s_%c", joint_names[joint], what, "xyz"[axis]));
}

static void name_apertures(const ht_reach_layout *layout, const char *const *joint_names,
                           const char *const what[3], GPtrArray *names) {
    for (int i = 0; i < aperture_count(layout); i++)
        for (int kind = 0; kind < 3; kind++)
            g_ptr_array_add(names, g_strdup_printf("%s_%s", joint_names[2 + i], what[kind]));
}

void ht_reach_progress_name(const ht_reach_layout *layout, ht_reach_part part,
                            const char *const *joint_names, GPtrArray *names) {
    static const char *const OVERALL[] = {"time_moving", "time_since_peak", "share_of_peak",
                                          "reach_speed", "peak_speed",      "travelled"};
    static const char *const CHANGES[] = {"opened_100ms", "opened_200ms", "share_of_widest"};
    static const char *const OPENINGS[] = {"opening", "widest_opening", "mean_opening"};
    if (part == HT_REACH_DISPLACEMENT) {
        name_shifts(layout, layout->joints, joint_names, "from_rest", names);
    } else if (part == HT_REACH_OPENING) {
        name_apertures(layout, joint_names, OPENINGS, names);
    } else {
        for (size_t i = 0; i < G_N_ELEMENTS(OVERALL); i++)
            g_ptr_array_add(names, g_strdup(OVERALL[i]));
        for (int i = 0; i < SPANS; i++)
            g_ptr_array_add(names, g_strdup_printf("moved_%d_%dms", SPAN_MS[i][0], SPAN_MS[i][1]));
        name_shifts(layout, 1 + layout->tips, joint_names, "moved_100ms", names);
        name_apertures(layout, joint_names, CHANGES, names);
    }
}
