#include "trackers/pursuit.h"

/* A fit that catches on an occluder's edge stops dead, which a hand cannot. The jolt allowed, in
 * target sizes, is for noise, for unsteady speed and for acceleration, up to a ceiling. */
static const double JOLT_NOISE = 0.025, JOLT_PER_SECOND = 12, JOLT_PER_SQUARE_SECOND = 600;
static const double LARGEST_JOLT = 1, JOLT_IN_USUALS = 2, JOLT_FADING_SECONDS = 0.008;
/* Below this slowness and suppleness the prediction is good enough for the fine stage. */
static const double SMOOTH_SLOWNESS = 0.3, STIFF = 0.2;
/* Where the fine stage misses a target this rigid, it is gone; the filter would find its stump. */
static const double RIGID = 0.15;
/* Above this slowness, size and angle change more between frames than the fine stage can follow. */
static const double RESHAPING_SLOWNESS = 0.2;

ht_pursuit ht_pursuit_from(ht_fit fit, double time_seconds) {
    return (ht_pursuit){{fit.pose, .time_seconds = time_seconds}, .gain = fit.gain};
}

static bool absorb_jolt(ht_pursuit *pursuit, const ht_senses *senses, ht_pose found, double now) {
    ht_pose expected = ht_course_predict(&pursuit->course, now);
    double elapsed = fabs(now - pursuit->course.time_seconds);
    double fading = exp(-elapsed / JOLT_FADING_SECONDS);
    double jolt_x = fading * pursuit->jolt_x + found.x - expected.x;
    double jolt_y = fading * pursuit->jolt_y + found.y - expected.y;
    double sizes =
        MAX(JOLT_NOISE, JOLT_PER_SECOND * elapsed) + JOLT_PER_SQUARE_SECOND * elapsed * elapsed;
    if (hypot(jolt_x, jolt_y) >
        senses->size_px * MIN(sizes, LARGEST_JOLT) + JOLT_IN_USUALS * senses->usual_jolt_px)
        return false;
    pursuit->jolt_x = jolt_x;
    pursuit->jolt_y = jolt_y;
    return true;
}

static ht_finding look(const ht_pursuit *pursuit, ht_senses *senses, const ht_frame *frame) {
    double now = frame->time_seconds;
    ht_fit guess = {ht_course_predict(&pursuit->course, now), .gain = pursuit->gain};
    if (pursuit->is_smooth) {
        ht_finding finding =
            ht_senses_refine(senses, frame, guess, now - pursuit->course.time_seconds);
        if (finding.verdict != HT_ABSENT || senses->suppleness < RIGID)
            return finding;
    }
    ht_match match = ht_finder_find(&senses->finder, frame, guess.pose);
    if (senses->slowness > RESHAPING_SLOWNESS)
        match = ht_finder_fit_shape(&senses->finder, frame, match);
    return ht_senses_examine(senses, frame, match, guess.gain);
}

ht_finding ht_pursuit_step(ht_pursuit *pursuit, ht_senses *senses, const ht_frame *frame) {
    ht_finding finding = look(pursuit, senses, frame);
    ht_pose pose = finding.fit.pose;
    if (finding.verdict == HT_ABSENT || !ht_clip_contains(senses->clip, pose.x, pose.y) ||
        (pursuit->course.has_velocity &&
         !absorb_jolt(pursuit, senses, pose, frame->time_seconds))) {
        finding.verdict = HT_ABSENT;
        return finding;
    }
    ht_course_update(&pursuit->course, pose, frame->time_seconds);
    pursuit->gain = finding.fit.gain;
    pursuit->is_smooth =
        finding.is_fine && senses->slowness < SMOOTH_SLOWNESS && senses->suppleness < STIFF;
    return finding;
}
