#include "trackers/carrier.h"

/* The point drifts off a joint as far as the joint's look changes: by so many target sizes in a
 * second, for each unit of disagreement. */
static const double DRIFT_PER_DISAGREEMENT = 1.5, LEAST_DISAGREEMENT = 0.01, COARSE_DRIFT = 2;
/* A place this many target sizes from the carried point contradicts it. */
static const double CONTRADICTING_MISS = 0.3;
static const float OUTLINE_RADIUS = 12;

void ht_carrier_init(ht_carrier *carrier) {
    *carrier =
        (ht_carrier){.clues = g_array_new(FALSE, FALSE, sizeof(ht_clue)), .left.pose.x = NAN};
}

static void drop(ht_carrier *carrier) {
    if (carrier->senses)
        ht_senses_clear(carrier->senses);
    g_clear_pointer(&carrier->senses, g_aligned_free);
}

void ht_carrier_clear(ht_carrier *carrier) {
    drop(carrier);
    g_array_unref(carrier->clues);
}

/* Takes either pursuit to a neighbouring frame, and puts the step in `later`, the later one's clue.
 */
static ht_finding measure_step(ht_carrier *carrier, ht_pursuit *pursuit, const ht_frame *frame,
                               ht_clue *later) {
    ht_course from = pursuit->course;
    ht_finding finding = ht_pursuit_step(pursuit, carrier->senses, frame);
    if (finding.verdict == HT_ABSENT)
        return finding;
    double direction = pursuit == &carrier->back ? -1 : 1;
    double drift_px = DRIFT_PER_DISAGREEMENT * carrier->senses->size_px *
                      MAX(finding.fit.disagreement.tip, LEAST_DISAGREEMENT) *
                      (finding.is_fine ? 1 : COARSE_DRIFT);
    later->step = (ht_place){direction * (finding.fit.pose.x - from.pose.x),
                             direction * (finding.fit.pose.y - from.pose.y)};
    later->step_variance = drift_px * drift_px * fabs(frame->time_seconds - from.time_seconds);
    return finding;
}

void ht_carrier_step(ht_carrier *carrier, const ht_frame *frame) {
    ht_clue clue = ht_no_clue(frame->time_seconds);
    if (carrier->senses) {
        ht_finding finding = measure_step(carrier, &carrier->onward, frame, &clue);
        if (finding.verdict == HT_ABSENT) {
            carrier->left = (ht_carrier_mark){carrier->clues->len - 1, carrier->onward.course.pose};
            drop(carrier);
        } else {
            ht_senses_learn(carrier->senses, frame, finding,
                            hypot(carrier->onward.jolt_x, carrier->onward.jolt_y));
        }
    }
    carrier->drift_variance += clue.step_variance;
    g_array_append_val(carrier->clues, clue);
}

static bool is_same_joint(const ht_carrier *carrier, ht_pose first, ht_pose second) {
    return ht_pose_distance(first, second) < CONTRADICTING_MISS * carrier->senses->size_px;
}

static void start_again(ht_carrier *carrier, const ht_tracker_start *start, guint earliest) {
    carrier->back_at = carrier->clues->len - 1;
    /* A lost carrier's steps stand; a contradicted one's are all measured again. */
    if (carrier->senses) {
        carrier->left = carrier->anchored;
        for (guint i = carrier->left.at + 1; i <= carrier->back_at; i++)
            ht_carrier_clue(carrier, i)->step_variance = INFINITY;
    }
    carrier->back_to = MAX(earliest, carrier->left.at);
    drop(carrier);
    carrier->senses = g_aligned_alloc0(1, sizeof(ht_senses), alignof(ht_senses));
    ht_senses_init(carrier->senses, start, OUTLINE_RADIUS);
    carrier->onward = carrier->back = ht_pursuit_from(
        (ht_fit){ht_target_pose(start->target), .gain = 1}, start->frame->time_seconds);
}

void ht_carrier_anchor(ht_carrier *carrier, const ht_tracker_start *start, double variance,
                       guint earliest) {
    guint last = carrier->clues->len - 1;
    ht_carrier_clue(carrier, last)->place = (ht_place){start->target.x, start->target.y};
    ht_carrier_clue(carrier, last)->place_variance = variance;
    ht_pose pose = ht_target_pose(start->target);
    bool agrees = carrier->senses && is_same_joint(carrier, pose, carrier->onward.course.pose);
    /* The network errs now and then, so sure steps outweigh it once. */
    carrier->was_contradicted = !agrees && carrier->senses && !carrier->was_contradicted &&
                                carrier->drift_variance < variance;
    carrier->drift_variance = 0;
    if (carrier->was_contradicted)
        return;
    if (!agrees)
        start_again(carrier, start, earliest);
    carrier->anchored = (ht_carrier_mark){last, pose};
}

void ht_carrier_step_back(ht_carrier *carrier, const ht_frame *frame, guint index) {
    if (!ht_carrier_goes_back(carrier))
        return;
    ht_clue *later = ht_carrier_clue(carrier, index + 1);
    bool goes_on =
        frame && measure_step(carrier, &carrier->back, frame, later).verdict != HT_ABSENT;
    carrier->back_at = goes_on ? index : carrier->back_to;
    /* Arriving somewhere else would join two tracks of different things. */
    if (goes_on && index == carrier->left.at && !isnan(carrier->left.pose.x) &&
        !is_same_joint(carrier, carrier->back.course.pose, carrier->left.pose))
        later->step_variance = INFINITY;
}
