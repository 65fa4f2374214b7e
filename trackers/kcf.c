/* The correlation filter alone: find the target around its predicted place, now and then try
 * another size and angle, and learn the look found. */
#include "trackers/course.h"
#include "trackers/finder.h"

/* Learning from every frame of high-speed footage adds drift and no knowledge. */
static const double LEARNING_INTERVAL_SECONDS = 0.015;
static const float LEARNING_RATE = 0.03F;
/* Lost: a response that is low outright, or well below what it has lately been. */
static const double LEAST_RESPONSE = 0.27, LEAST_SHARE_OF_USUAL = 0.6, USUAL_RATE = 0.1;

typedef struct {
    ht_finder finder;
    ht_course course;
    const ht_clip_info *clip;
    double learned_seconds, usual_response;
} kcf;

static void *start(const ht_tracker_start *given, G_GNUC_UNUSED ht_error *error) {
    kcf *self = g_aligned_alloc0(1, sizeof *self, alignof(kcf));
    ht_finder_init(&self->finder, given);
    self->clip = given->clip;
    self->course.pose = ht_target_pose(given->target);
    self->course.time_seconds = self->learned_seconds = given->frame->time_seconds;
    return self;
}

static ht_sighting step(void *tracker, const ht_frame *frame) {
    kcf *self = tracker;
    double now = frame->time_seconds;
    ht_match match = ht_finder_find(&self->finder, frame, ht_course_predict(&self->course, now));
    bool learning_is_due = fabs(now - self->learned_seconds) >= LEARNING_INTERVAL_SECONDS;
    double needed = MAX(LEAST_RESPONSE, LEAST_SHARE_OF_USUAL * self->usual_response);
    if (learning_is_due && match.response > needed / 2)
        match = ht_finder_fit_shape(&self->finder, frame, match);
    double confidence = CLAMP(match.response, 0, 1);
    if (match.response < needed || !ht_clip_contains(self->clip, match.pose.x, match.pose.y))
        return (ht_sighting){NAN, NAN, confidence};

    ht_course_update(&self->course, match.pose, now);
    if (learning_is_due) {
        ht_finder_learn(&self->finder, frame, match.pose, LEARNING_RATE);
        self->learned_seconds = now;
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
    {"kcf", "the correlation filter alone"}, start, step, finish};
