/* The default tracker. While the point is followed convincingly, that is all. Once it is lost or in
 * doubt, sweeps of growing reach look for it, and each candidate is followed back through the
 * frames since it was last certain. That fills the stretch from its far end, and tests the
 * candidate: one that was already elsewhere while the point was still certain is a look-alike. */
#include "trackers/pursuit.h"
#include "trackers/sweep.h"

/* A candidate must stay convincing for this long, since a cut-off finger can pass for a frame. */
static const double PROOF_SECONDS = 0.02;
/* Following back fills in what lies between sweeps, so they can be rare, and grow rarer. */
static const double LOST_SWEEP_SECONDS = 0.024, DOUBT_SWEEP_SECONDS = 0.03;
static const double LONGEST_SWEEP_SECONDS = 0.06, SWEEP_SHARE_OF_ABSENCE = 0.25;
/* In target sizes. */
static const double REACH_PER_SECOND = 50, SAME_PLACE = 0.25;
/* The hand may have turned while it was out of sight. */
static const double SWEEP_TURN_RADIANS = 0.4, TURN_AFTER_SECONDS = 0.06;
/* A rival must be this much better than a doubtful track to be tried. */
static const double MERIT_MARGIN = 0.05;
enum {
    REMEMBERED_LOOK_ALIKES = 4
};

/* Where something was at some step. */
typedef struct {
    int64_t step;
    ht_pose pose;
} mark;

typedef struct {
    ht_senses senses;
    ht_tracker_start start;
    ht_history *history;
    ht_pursuit pursuit;
    bool is_lost;
    int64_t step;
    mark certain; /* the last convincing sighting */
    double certain_seconds, swept_seconds;
    size_t sweeps; /* since the angle was last known */
    mark look_alikes[REMEMBERED_LOOK_ALIKES];
    int look_alikes_met;
    GArray *retraced; /* of ht_sighting, the latest first */
} anchored;

static void *start(const ht_tracker_start *given, G_GNUC_UNUSED ht_error *error) {
    anchored *self = g_aligned_alloc0(1, sizeof *self, alignof(anchored));
    ht_senses_init(&self->senses, given);
    self->history = given->history;
    self->start = *given;
    self->certain.pose = ht_target_pose(given->target);
    self->certain_seconds = self->swept_seconds = given->frame->time_seconds;
    self->pursuit = ht_pursuit_from((ht_fit){self->certain.pose, .gain = 1}, self->certain_seconds);
    self->retraced = g_array_sized_new(FALSE, FALSE, sizeof(ht_sighting), 1024);
    return self;
}

static bool is_same_place(const anchored *self, ht_pose first, ht_pose second) {
    return ht_pose_distance(first, second) < SAME_PLACE * self->senses.size_px;
}

static bool is_look_alike(const anchored *self, int64_t step, ht_finding finding) {
    if (step == self->certain.step)
        return (finding.verdict == HT_CONVINCING || !ht_senses_are_slow(&self->senses)) &&
               !is_same_place(self, finding.fit.pose, self->certain.pose);
    for (int i = 0; i < MIN(self->look_alikes_met, REMEMBERED_LOOK_ALIKES); i++)
        if (self->look_alikes[i].step == step &&
            is_same_place(self, finding.fit.pose, self->look_alikes[i].pose))
            return true;
    return false;
}

/* Follows a candidate back, into `retraced`. If it proves to be the point, gives its pursuit. */
static bool retrace(anchored *self, ht_finding candidate, double now, ht_pursuit *onward) {
    ht_pursuit back = *onward = ht_pursuit_from(candidate.fit, now);
    g_array_set_size(self->retraced, 0);
    for (int64_t step = self->step - 1; step >= self->certain.step; step--) {
        const ht_frame *frame = ht_history_frame(self->history, step);
        if (!frame)
            return false;
        ht_finding finding = ht_pursuit_step(&back, &self->senses, frame);
        if (fabs(now - frame->time_seconds) < PROOF_SECONDS) {
            if (finding.verdict != HT_CONVINCING)
                return false;
            *onward = back;
            onward->course.pose = candidate.fit.pose;
            onward->course.time_seconds = now;
            onward->jolt_x = onward->jolt_y = 0;
        }
        if (finding.verdict == HT_ABSENT)
            break;
        if (is_look_alike(self, step, finding)) {
            self->look_alikes[self->look_alikes_met++ % REMEMBERED_LOOK_ALIKES] =
                (mark){self->step, candidate.fit.pose};
            return false;
        }
        ht_sighting sighting = ht_finding_sighting(finding);
        if (step > self->certain.step)
            g_array_append_val(self->retraced, sighting);
    }
    return true;
}

static double merit(ht_finding finding) {
    return finding.response - (finding.fit.disagreement.tip + finding.fit.disagreement.body) / 4;
}

static int compare_merits(const void *first, const void *second) {
    double a = merit(*(const ht_finding *)first), b = merit(*(const ht_finding *)second);
    return (a < b) - (a > b);
}

/* The convincing findings of a sweep, best first. */
static int find_candidates(anchored *self, const ht_frame *frame, ht_finding present,
                           ht_finding candidates[HT_SWEEP_MATCHES]) {
    static const int turns[] = {0, 1, -1, 0, 2, -2};
    ht_senses *senses = &self->senses;
    double away = fabs(frame->time_seconds - self->certain_seconds);
    ht_pose centre = ht_course_predict(&self->pursuit.course, frame->time_seconds);
    if (away > TURN_AFTER_SECONDS && self->is_lost)
        centre.angle_radians += SWEEP_TURN_RADIANS * turns[self->sweeps++ % G_N_ELEMENTS(turns)];
    ht_match matches[HT_SWEEP_MATCHES];
    int match_count = ht_sweep(&senses->finder, &self->start, frame, centre,
                               REACH_PER_SECOND * senses->size_px * away, matches);
    int count = 0;
    for (int i = 0; i < match_count; i++) {
        if (!self->is_lost && is_same_place(self, matches[i].pose, present.fit.pose))
            continue;
        ht_finding found = ht_senses_examine(senses, frame, matches[i], self->pursuit.gain);
        if (found.verdict != HT_CONVINCING)
            continue;
        /* Even if it fails its proof, the next sweep had best start from its size and angle. */
        if (self->is_lost && found.is_fine && count == 0) {
            self->pursuit.course.pose.scale = found.fit.pose.scale;
            self->pursuit.course.pose.angle_radians = found.fit.pose.angle_radians;
            self->sweeps = 0;
        }
        if (self->is_lost || merit(found) > merit(present) + MERIT_MARGIN)
            candidates[count++] = found;
    }
    qsort(candidates, (size_t)count, sizeof *candidates, compare_merits);
    return count;
}

static bool recover(anchored *self, ht_finding candidate, double now) {
    ht_pursuit onward;
    if (!retrace(self, candidate, now, &onward))
        return false;
    for (int64_t step = self->step - 1; step > self->certain.step; step--) {
        int64_t back = self->step - 1 - step;
        if (back < self->retraced->len)
            ht_history_revise(self->history, step,
                              g_array_index(self->retraced, ht_sighting, back));
        else if (!self->is_lost)
            ht_history_revise(self->history, step, HT_LOST);
    }
    self->pursuit = onward;
    self->is_lost = false;
    return true;
}

static bool is_sweep_due(const anchored *self, double now) {
    double interval = SWEEP_SHARE_OF_ABSENCE * fabs(now - self->certain_seconds);
    double since = MIN(fabs(now - self->swept_seconds), fabs(now - self->certain_seconds));
    double shortest = self->is_lost ? LOST_SWEEP_SECONDS : DOUBT_SWEEP_SECONDS, rounding = 1e-4;
    return since + rounding >= CLAMP(interval, shortest, LONGEST_SWEEP_SECONDS);
}

static ht_sighting step(void *tracker, const ht_frame *frame) {
    anchored *self = tracker;
    double now = frame->time_seconds;
    self->step++;
    ht_finding finding = {.verdict = HT_ABSENT}, candidates[HT_SWEEP_MATCHES];
    if (!self->is_lost)
        finding = ht_pursuit_step(&self->pursuit, &self->senses, frame);
    self->is_lost = finding.verdict == HT_ABSENT;
    int count = 0;
    if (finding.verdict != HT_CONVINCING && is_sweep_due(self, now)) {
        if (!self->is_lost && isnan(finding.response))
            finding.response =
                ht_finder_glance(&self->senses.finder, frame, finding.fit.pose).response;
        count = find_candidates(self, frame, finding, candidates);
        self->swept_seconds = now;
    }
    if (!self->is_lost && count == 0)
        ht_senses_learn(&self->senses, frame, finding,
                        hypot(self->pursuit.jolt_x, self->pursuit.jolt_y));
    for (int i = 0; i < count; i++)
        if (recover(self, candidates[i], now)) {
            finding = candidates[i];
            break;
        }
    if (finding.verdict == HT_CONVINCING) {
        self->certain = (mark){self->step, finding.fit.pose};
        self->certain_seconds = now;
        self->sweeps = 0;
    }
    self->history->settled_step = self->certain.step;
    return ht_finding_sighting(finding);
}

static void finish(void *tracker) {
    anchored *self = tracker;
    ht_senses_clear(&self->senses);
    g_array_unref(self->retraced);
    g_aligned_free(self);
}

const ht_tracker_type ht_tracker_anchored = {
    {"anchored", "the correlation filter, then a fine stage tied to the first frame; searches "
                 "again after a loss"},
    start,
    step,
    finish};
