/* Sweeps of growing reach give candidates, and each is followed back through the frames since the
 * point was last certain. That fills the stretch from its far end, and tests the candidate: one
 * that was already elsewhere while the point was still certain is a look-alike. */
#include "trackers/search.h"

/* A candidate must stay convincing for this long, since a cut-off finger can pass for a frame. */
static const double PROOF_SECONDS = 0.02;
/* Following back fills in what lies between sweeps, so they can be rare, and grow rarer. */
static const double LOST_SWEEP_SECONDS = 0.024, DOUBT_SWEEP_SECONDS = 0.03;
static const double LONGEST_SWEEP_SECONDS = 0.06, SWEEP_SHARE_OF_ABSENCE = 0.25;
/* In target sizes. */
static const double REACH_PER_SECOND = 50, SAME_PLACE = 0.25;
/* The hand may have turned while it was out of sight. */
static const double SWEEP_TURN_RADIANS = 0.4, TURN_AFTER_SECONDS = 0.06;
/* A rival must be this much better than a doubtful track; in slow footage, where following back
 * proves little, also than the next candidate. */
static const double MERIT_MARGIN = 0.06;
/* In slow footage the look may have changed too much to convince. Soon after the loss it is enough
 * to be plausible, with a response this many times that of any rival. */
static const double STANDING_OUT = 1.3, STANDING_OUT_SECONDS = 0.35;

/* What lies still may be scenery that the arm has uncovered, unless it is near where the point was
 * lost and away from where the hand started, in sizes. It is followed back so long to see it move.
 */
static const double RESTING_NEAR = 1, AWAY_FROM_START = 2, STILL_SECONDS = 0.5;

static bool is_same_place(const ht_trail *trail, ht_pose first, ht_pose second) {
    return ht_pose_distance(first, second) < SAME_PLACE * trail->senses.size_px;
}

static void add_mark(ht_marks *marks, int64_t step, ht_pose pose) {
    marks->at[marks->added++ % G_N_ELEMENTS(marks->at)] = (ht_mark){step, pose};
}

static bool is_marked(const ht_trail *trail, const ht_marks *marks, int64_t step, ht_pose pose) {
    for (size_t i = 0; i < MIN(marks->added, G_N_ELEMENTS(marks->at)); i++)
        if (marks->at[i].step == step && is_same_place(trail, pose, marks->at[i].pose))
            return true;
    return false;
}

static double merit(ht_finding finding) {
    return finding.response - (finding.fit.disagreement.tip + finding.fit.disagreement.body) / 4;
}

static int compare_merits(const void *first, const void *second) {
    double a = merit(*(const ht_finding *)first), b = merit(*(const ht_finding *)second);
    return (a < b) - (a > b);
}

static bool is_sweep_due(const ht_trail *trail, double now) {
    double unsure = ht_trail_seconds_unsure(trail, now), rounding = 1e-4;
    double shortest = trail->is_lost ? LOST_SWEEP_SECONDS : DOUBT_SWEEP_SECONDS;
    return MIN(fabs(now - trail->swept_seconds), unsure) + rounding >=
           CLAMP(SWEEP_SHARE_OF_ABSENCE * unsure, shortest, LONGEST_SWEEP_SECONDS);
}

static int sweep(ht_trail *trail, const ht_frame *frame, ht_match matches[HT_SWEEP_MATCHES]) {
    static const int turns[] = {0, 1, -1, 0, 2, -2};
    double unsure = ht_trail_seconds_unsure(trail, frame->time_seconds);
    ht_pose centre = ht_course_predict(&trail->pursuit.course, frame->time_seconds);
    if (trail->is_lost && unsure > TURN_AFTER_SECONDS)
        centre.angle_radians += SWEEP_TURN_RADIANS * turns[trail->sweeps++ % G_N_ELEMENTS(turns)];
    trail->swept_seconds = frame->time_seconds;
    return ht_sweep(&trail->senses.finder, &trail->start, frame, centre,
                    REACH_PER_SECOND * trail->senses.size_px * unsure, matches);
}

void ht_search_candidates(ht_trail *trail, const ht_frame *frame, ht_finding present,
                          ht_candidates *candidates) {
    ht_senses *senses = &trail->senses;
    if (!is_sweep_due(trail, frame->time_seconds))
        return;
    if (!trail->is_lost)
        ht_senses_ask_filter(senses, frame, &present);
    ht_match matches[HT_SWEEP_MATCHES];
    int match_count = sweep(trail, frame, matches);
    bool first_stands_out =
        trail->is_lost && ht_senses_are_slow(senses) &&
        ht_trail_seconds_unsure(trail, frame->time_seconds) < STANDING_OUT_SECONDS &&
        (match_count == 1 || matches[0].response > STANDING_OUT * matches[1].response);
    for (int i = 0; i < match_count; i++) {
        if (trail->is_lost ? is_marked(trail, &trail->idlers, 0, matches[i].pose)
                           : is_same_place(trail, matches[i].pose, present.fit.pose))
            continue;
        ht_finding found = ht_senses_examine(senses, frame, matches[i], trail->pursuit.gain);
        if (found.verdict < (i == 0 && first_stands_out ? HT_PLAUSIBLE : HT_CONVINCING))
            continue;
        /* Even if it fails its proof, the next sweep had best start from its size and angle. */
        if (trail->is_lost && found.is_fine && candidates->count == 0) {
            trail->pursuit.course.pose.scale = found.fit.pose.scale;
            trail->pursuit.course.pose.angle_radians = found.fit.pose.angle_radians;
            trail->sweeps = 0;
        }
        if (trail->is_lost || (merit(found) > merit(present) + MERIT_MARGIN &&
                               (!trail->is_on_probation || found.response > trail->best_response)))
            candidates->at[candidates->count++] = found;
    }
    ht_finding *best = candidates->at;
    qsort(best, (size_t)candidates->count, sizeof *best, compare_merits);
    if (ht_senses_are_slow(senses) && candidates->count > 1 &&
        merit(best[0]) < merit(best[1]) + MERIT_MARGIN &&
        !is_same_place(trail, best[0].fit.pose, best[1].fit.pose))
        candidates->count = 0;
}

static bool is_look_alike(const ht_trail *trail, int64_t step, ht_finding finding) {
    if (step != trail->certain.step)
        return is_marked(trail, &trail->look_alikes, step, finding.fit.pose);
    return (finding.verdict == HT_CONVINCING || !ht_senses_are_slow(&trail->senses)) &&
           !is_same_place(trail, finding.fit.pose, trail->certain.pose);
}

static bool may_have_stopped_at(const ht_trail *trail, ht_pose pose) {
    double size_px = trail->senses.size_px;
    bool is_away =
        ht_pose_distance(pose, ht_target_pose(trail->start.target)) > AWAY_FROM_START * size_px;
    return ht_pose_distance(pose, trail->pursuit.course.pose) <
           (is_away ? RESTING_NEAR : SAME_PLACE) * size_px;
}

/* Follows a candidate back, into `retraced`. If it proves to be the point, gives its pursuit. */
static bool retrace(ht_trail *trail, ht_fit candidate, double now, ht_pursuit *onward) {
    ht_pursuit back = *onward = ht_pursuit_from(candidate, now);
    g_array_set_size(trail->retraced, 0);
    bool has_come = may_have_stopped_at(trail, candidate.pose);
    for (int64_t step = trail->step - 1; step >= trail->certain.step; step--) {
        const ht_frame *frame = ht_history_frame(trail->start.history, step);
        if (!frame)
            return false;
        ht_finding finding = ht_pursuit_step(&back, &trail->senses, frame);
        if (fabs(now - frame->time_seconds) < PROOF_SECONDS) {
            if (finding.verdict != HT_CONVINCING)
                return false;
            *onward = back;
            onward->course.pose = candidate.pose;
            onward->course.time_seconds = now;
            onward->jolt_x = onward->jolt_y = 0;
        }
        if (finding.verdict == HT_ABSENT ||
            (!has_come && fabs(now - frame->time_seconds) > STILL_SECONDS))
            break;
        if (is_look_alike(trail, step, finding)) {
            add_mark(&trail->look_alikes, trail->step, candidate.pose);
            return false;
        }
        has_come |= !is_same_place(trail, candidate.pose, finding.fit.pose);
        ht_sighting sighting = ht_finding_sighting(finding);
        if (step > trail->certain.step)
            g_array_append_val(trail->retraced, sighting);
    }
    if (has_come || trail->retraced->len < 2)
        return true;
    add_mark(&trail->idlers, 0, candidate.pose);
    return false;
}

static void rewrite_history(ht_trail *trail) {
    for (int64_t step = trail->step - 1, back = 0; step > trail->certain.step; step--, back++)
        if (back < trail->retraced->len)
            ht_history_revise(trail->start.history, step,
                              g_array_index(trail->retraced, ht_sighting, back));
        else if (!trail->is_lost) /* the doubtful track was on something else */
            ht_history_revise(trail->start.history, step, HT_LOST);
}

void ht_search_recover(ht_trail *trail, const ht_candidates *candidates, double now,
                       ht_finding *finding) {
    for (int i = 0; i < candidates->count; i++) {
        ht_pursuit onward;
        if (!retrace(trail, candidates->at[i].fit, now, &onward))
            continue;
        rewrite_history(trail);
        trail->is_on_probation = !ht_senses_are_slow(&trail->senses) &&
                                 trail->retraced->len < trail->step - 1 - trail->certain.step;
        trail->found_seconds = now;
        trail->best_response = candidates->at[i].response;
        trail->pursuit = onward;
        trail->is_lost = false;
        *finding = candidates->at[i];
        return;
    }
}
