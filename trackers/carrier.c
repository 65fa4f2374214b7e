#include "trackers/carrier.h"

/* The point drifts off a joint as far as the joint's look changes: by so many target sizes in a
 * second, for each unit of disagreement. */
static const double DRIFT_PER_DISAGREEMENT = 1.5, LEAST_DISAGREEMENT = 0.01, COARSE_DRIFT = 2;
/* A place this many target sizes from the carried point contradicts it. */
static const double CONTRADICTING_MISS = 0.3;
/* The network guesses at a joint that is hidden, and cannot tell that it does. So for this long the
 * carrier's word counts for more, if it is sure of its steps or, after a loss, of the joint's look.
 */
static const double TRUST_SECONDS = 0.25, FAST_SLOWNESS = 0.3, RIGID_DISAGREEMENT = 0.12;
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

/* In fast footage of a joint that keeps its look, a poor fit means that something is in the way. */
static bool knows_its_look(const ht_carrier *carrier) {
    return carrier->is_confirmed && carrier->senses->slowness < FAST_SLOWNESS &&
           carrier->senses->usual_disagreement.tip < RIGID_DISAGREEMENT;
}

static void lose(ht_carrier *carrier) {
    carrier->is_carrying = false;
    carrier->left = (ht_carrier_mark){carrier->clues->len - 1, carrier->onward.course.pose};
    if (!knows_its_look(carrier))
        return;
    /* The doubtful frames before a loss were on their way to it. */
    carrier->left = carrier->convinced;
    for (guint i = carrier->left.at + 1; i < carrier->clues->len; i++)
        *ht_carrier_clue(carrier, i) = ht_no_clue(ht_carrier_clue(carrier, i)->time_seconds);
}

void ht_carrier_step(ht_carrier *carrier, const ht_frame *frame) {
    ht_clue clue = ht_no_clue(frame->time_seconds);
    if (carrier->is_carrying) {
        ht_finding finding = measure_step(carrier, &carrier->onward, frame, &clue);
        if (finding.verdict == HT_CONVINCING)
            carrier->convinced = (ht_carrier_mark){carrier->clues->len, finding.fit.pose};
        if (finding.verdict == HT_ABSENT)
            lose(carrier);
        else
            ht_senses_learn(carrier->senses, frame, finding,
                            hypot(carrier->onward.jolt_x, carrier->onward.jolt_y));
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
    if (carrier->is_carrying) {
        carrier->left = carrier->anchored;
        for (guint i = carrier->left.at + 1; i <= carrier->back_at; i++)
            ht_carrier_clue(carrier, i)->step_variance = INFINITY;
    }
    carrier->back_to = MAX(earliest, carrier->left.at);
    drop(carrier);
    carrier->senses = g_aligned_alloc0(1, sizeof(ht_senses), alignof(ht_senses));
    ht_senses_init(carrier->senses, start, OUTLINE_RADIUS);
    carrier->is_carrying = true;
    carrier->convinced = (ht_carrier_mark){carrier->back_at, ht_target_pose(start->target)};
    carrier->onward = carrier->back = ht_pursuit_from(
        (ht_fit){ht_target_pose(start->target), .gain = 1}, start->frame->time_seconds);
}

static bool seems_hidden(ht_carrier *carrier, const ht_frame *frame, ht_pose place) {
    ht_senses *senses = carrier->senses;
    const ht_course *last = &carrier->onward.course;
    if (!knows_its_look(carrier))
        return false;
    ht_pose near = {place.x, place.y, last->pose.scale, last->pose.angle_radians};
    ht_match match =
        ht_finder_fit_shape(&senses->finder, frame, ht_finder_find(&senses->finder, frame, near));
    ht_finding found = ht_senses_examine(senses, frame, match, carrier->onward.gain);
    return found.verdict != HT_CONVINCING || !is_same_joint(carrier, found.fit.pose, place);
}

static bool knows_better(ht_carrier *carrier, const ht_frame *frame, ht_pose place,
                         double variance) {
    if (!carrier->is_contradicted)
        carrier->contradicted_seconds = frame->time_seconds;
    carrier->is_contradicted = true;
    bool is_sure =
        carrier->is_carrying && carrier->is_confirmed && carrier->drift_variance < variance;
    return frame->time_seconds - carrier->contradicted_seconds < TRUST_SECONDS &&
           (is_sure || seems_hidden(carrier, frame, place));
}

void ht_carrier_anchor(ht_carrier *carrier, const ht_tracker_start *start, double variance,
                       guint earliest) {
    ht_pose pose = ht_target_pose(start->target);
    bool agrees = carrier->is_carrying && is_same_joint(carrier, pose, carrier->onward.course.pose);
    if (!agrees) {
        if (knows_better(carrier, start->frame, pose, variance))
            return;
        start_again(carrier, start, earliest);
    }
    guint last = carrier->clues->len - 1;
    ht_carrier_clue(carrier, last)->place = (ht_place){pose.x, pose.y};
    ht_carrier_clue(carrier, last)->place_variance = variance;
    carrier->anchored = (ht_carrier_mark){last, pose};
    carrier->is_confirmed = agrees;
    carrier->is_contradicted = false;
    carrier->drift_variance = 0;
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
