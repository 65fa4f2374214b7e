/* The correlation filter alone: find the target around its predicted place, now and then try
 * another size and angle, and learn the look found. SCT goes the same way with its own filters. */
#include "trackers/course.h"
#include "trackers/finder.h"

/* Learning from every frame of high-speed footage adds drift and no knowledge. */
static const double LEARNING_INTERVAL_SECONDS = 0.015;
static const float LEARNING_RATE = 0.03F;
/* Lost: a response that is low outright, or well below what it has lately been. More is asked
 * after a loss, since other parts of the hand then pass through the window. */
static const double LEAST_RESPONSE = 0.27, USUAL_RATE = 0.1;
static const double SHARE_TO_HOLD = 0.6, SHARE_TO_RESUME = 0.8;
/* The filter responds well to the stump of a finger that is passing behind something. But that
 * stops dead, which a hand cannot. Slack is in target sizes, acceleration in picture sides. */
static const double COURSE_SLACK = 0.125, LARGEST_ACCELERATION = 50;

typedef struct {
    ht_finder finder;
    ht_course course, course_when_learned;
    bool is_lost;
    const ht_clip_info *clip;
    double size_px, usual_response;
} kcf;

static void *start(const ht_tracker_start *given, G_GNUC_UNUSED ht_error *error) {
    kcf *self = g_aligned_alloc0(1, sizeof *self, alignof(kcf));
    ht_finder_init(&self->finder, given);
    self->clip = given->clip;
    self->course.pose = ht_target_pose(given->target);
    self->course.time_seconds = given->frame->time_seconds;
    self->course_when_learned = self->course;
    self->size_px = ht_target_size(given->target);
    return self;
}

static void *start_sct(const ht_tracker_start *given, ht_error *error) {
    kcf *self = start(given, error);
    ht_finder_use_sct(&self->finder, given);
    return self;
}

static bool is_on_course(const kcf *self, ht_pose found, double now) {
    const ht_course *earlier = &self->course_when_learned;
    double elapsed = now - earlier->time_seconds;
    double side_px = MIN(self->clip->width, self->clip->height);
    return !earlier->has_velocity || ht_pose_distance(found, ht_course_predict(earlier, now)) <
                                         COURSE_SLACK * self->size_px +
                                             LARGEST_ACCELERATION * side_px * elapsed * elapsed / 2;
}

static ht_sighting step(void *tracker, const ht_frame *frame) {
    kcf *self = tracker;
    double now = frame->time_seconds;
    ht_match match = ht_finder_find(&self->finder, frame, ht_course_predict(&self->course, now));
    bool learning_is_due =
        fabs(now - self->course_when_learned.time_seconds) >= LEARNING_INTERVAL_SECONDS;
    double share = self->is_lost ? SHARE_TO_RESUME : SHARE_TO_HOLD;
    double needed = MAX(LEAST_RESPONSE, share * self->usual_response);
    if (learning_is_due && match.response > needed / 2)
        match = ht_finder_fit_shape(&self->finder, frame, match);
    double confidence = CLAMP(match.response, 0, 1);
    self->is_lost = match.response < needed ||
                    !ht_clip_contains(self->clip, match.pose.x, match.pose.y) ||
                    !is_on_course(self, match.pose, now);
    if (self->is_lost)
        return HT_LOST;

    ht_course_update(&self->course, match.pose, now);
    if (learning_is_due) {
        ht_finder_learn(&self->finder, frame, match.pose, LEARNING_RATE);
        self->course_when_learned = self->course;
        self->usual_response += USUAL_RATE * (confidence - self->usual_response);
    }
    return (ht_sighting){match.pose.x, match.pose.y, confidence};
}

static void finish(void *tracker) {
    kcf *self = tracker;
    ht_finder_clear(&self->finder);
    g_aligned_free(self);
}

const ht_tracker_type ht_tracker_kcf = {
    {"kcf", "the correlation filter alone"}, start, step, .free = finish};
const ht_tracker_type ht_tracker_sct = {
    {"sct", "four correlation filters that attend to the target (Choi et al. 2016)"},
    start_sct,
    step,
    .free = finish};
