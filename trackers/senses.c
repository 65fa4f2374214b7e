#include "trackers/senses.h"

/* A limit on disagreement: a multiple of the usual, plus a margin, up to a ceiling. */
typedef struct {
    double multiple, margin, ceiling;
} limit;

static const limit CONVINCING_TIP = {1.7, 0.06, 0.5}, CONVINCING_BODY = {1.7, 0.05, 0.5};
static const limit PLAUSIBLE_TIP = {2, 0.5, 0.6};
/* More is forgiven in slow footage, and until the target has moved enough to show its outline. */
static const double SLOW_SLACK = 0.1, YOUNG_SLACK = 0.3, MATURE_TRAVEL = 120;
/* A hand out of sight turns, and its shading changes. */
static const double SLACK_PER_SECOND_LOST = 0.3, MOST_SLACK_WHEN_LOST = 0.1;
/* The stump of a finger that is passing behind something has a tip's outline, but not its skin. Nor
 * has a blurred tip; the filter tells the two apart, by these shares of its usual response. */
static const limit KNOWN_SKIN = {1, 0.55, INFINITY};
static const double STRANGE_CONVINCING = 0.75, STRANGE_PLAUSIBLE = 0.4;
/* After a loss, skin that is clearly the target's makes up for other surroundings. */
static const double FAMILIAR_SKIN = 0.6, RESPONSE_PER_FAMILIARITY = 0.3;
/* The cut-out's pose is taken if it fits this well, this near the filter's (in target sizes). */
static const double FINE_DISAGREEMENT = 0.25, FINE_DISTANCE = 0.1;
/* A target that changes its shape this much may be plausible by the filter alone. */
static const double SUPPLE = 0.2;

/* A limit on the filter's response: outright, and as a share of the usual. Each is given for fast
 * footage, with what slow footage adds. */
typedef struct {
    double outright, slow_outright, share, slow_share;
} floor_rule;

static const floor_rule CONVINCING_RESPONSE = {0.33, 0, 0.6, 0.2};
static const floor_rule PLAUSIBLE_RESPONSE = {0.2, 0.15, 0.25, 0.3};
static const double LEAST_RESPONSE = 0.16;
/* A tip that fits better than middling makes up for some response, and a worse one costs some. */
static const double MIDDLING_DISAGREEMENT = 0.3, RESPONSE_PER_AGREEMENT = 0.2;

/* What is usual follows improvement faster than decline, and doubtful frames little. */
static const double USUAL_SECONDS = 0.08, USUAL_MOST_SHARE = 0.2, IMPROVEMENT_HASTE = 3;
static const double DOUBTFUL_TRUST = 0.15, SKIN_DECLINE_TRUST = 0.15;
static const double RESPONSE_RATE = 0.1, SLOW_RESPONSE_RATE = 0.2, DOUBTFUL_RESPONSE_RATE = 0.06;
/* Learning from every frame of high-speed footage adds drift and no knowledge. */
static const double LEARNING_INTERVAL_SECONDS = 0.015;
static const float FILTER_RATE = 0.03F;
/* The look stays close to the first frame's, unless the target's shape keeps changing. */
static const double CONVINCED_LOOK_RATE = 0.03, DOUBTFUL_LOOK_RATE = 0.01, FASTEST_LOOK_RATE = 0.3;
static const double FREE_SUPPLENESS = 0.1;
static const limit WHOLE_BODY = {2, 0.1, INFINITY};

void ht_senses_init(ht_senses *senses, const ht_tracker_start *start, float outline_radius) {
    ht_finder_init(&senses->finder, start);
    ht_cutout_init(&senses->cutout, start, senses->finder.view.planes, outline_radius);
    senses->clip = start->clip;
    senses->size_px = ht_target_size(start->target);
    senses->slowness = MIN(1, 30 / start->clip->frames_per_second);
    senses->learned_seconds = start->frame->time_seconds;
    senses->suppleness = 0.05 + 0.2 * senses->slowness;
    senses->usual_disagreement = (ht_disagreement){senses->suppleness, senses->suppleness, 0.7};
    senses->usual_response = 0.8 - 0.3 * senses->slowness;
}

void ht_senses_clear(ht_senses *senses) {
    ht_finder_clear(&senses->finder);
    ht_cutout_clear(&senses->cutout);
}

static double allowed(limit rule, double usual) {
    return MIN(rule.ceiling, rule.multiple * usual + rule.margin);
}

static double needed(const ht_senses *senses, floor_rule rule) {
    return MAX(rule.outright + rule.slow_outright * senses->slowness,
               (rule.share + rule.slow_share * senses->slowness) * senses->usual_response);
}

bool ht_senses_are_mature(const ht_senses *senses) {
    return senses->cutout.travelled >= MATURE_TRAVEL;
}

static double familiarity(const ht_senses *senses, ht_fit fit) {
    return senses->seconds_lost > 0 && !ht_senses_are_slow(senses)
               ? MAX(0, FAMILIAR_SKIN - fit.disagreement.skin)
               : 0;
}

static ht_verdict judge_fit(const ht_senses *senses, ht_fit fit) {
    ht_disagreement found = fit.disagreement, usual = senses->usual_disagreement;
    double slack = SLOW_SLACK * senses->slowness +
                   MIN(SLACK_PER_SECOND_LOST * senses->seconds_lost, MOST_SLACK_WHEN_LOST);
    if (found.tip < allowed(CONVINCING_TIP, usual.tip) + slack &&
        found.body < allowed(CONVINCING_BODY, usual.body) + slack)
        return HT_CONVINCING;
    slack = ht_senses_are_mature(senses) ? 0 : YOUNG_SLACK;
    return found.tip < allowed(PLAUSIBLE_TIP, usual.tip) + slack ? HT_PLAUSIBLE : HT_ABSENT;
}

void ht_senses_ask_filter(ht_senses *senses, const ht_frame *frame, ht_finding *finding) {
    if (isnan(finding->response))
        finding->response = ht_finder_glance(&senses->finder, frame, finding->fit.pose).response;
}

static void judge_skin(ht_senses *senses, const ht_frame *frame, ht_finding *finding) {
    finding->is_strange =
        !ht_senses_are_slow(senses) &&
        finding->fit.disagreement.skin > allowed(KNOWN_SKIN, senses->usual_disagreement.skin);
    if (!finding->is_strange || finding->verdict == HT_ABSENT)
        return;
    ht_senses_ask_filter(senses, frame, finding);
    if (finding->response < STRANGE_PLAUSIBLE * senses->usual_response &&
        ht_senses_are_mature(senses))
        finding->verdict = HT_ABSENT;
    else if (finding->response < STRANGE_CONVINCING * senses->usual_response)
        finding->verdict = HT_PLAUSIBLE;
}

ht_finding ht_senses_refine(ht_senses *senses, const ht_frame *frame, ht_fit guess,
                            double elapsed_seconds) {
    ht_fit fit = ht_cutout_align(&senses->cutout, frame, guess, elapsed_seconds, false);
    ht_finding finding = {fit, NAN, true, .verdict = judge_fit(senses, fit)};
    judge_skin(senses, frame, &finding);
    return finding;
}

ht_finding ht_senses_examine(ht_senses *senses, const ht_frame *frame, ht_match match,
                             double gain) {
    const double as_if_seconds = 0.03; /* the filter's size and angle are that far off */
    if (match.response < LEAST_RESPONSE)
        return (ht_finding){.fit.pose = match.pose, .response = match.response};
    ht_fit fit = ht_cutout_align(&senses->cutout, frame, (ht_fit){match.pose, .gain = gain},
                                 as_if_seconds, true);
    bool stages_agree = ht_pose_distance(fit.pose, match.pose) < FINE_DISTANCE * senses->size_px;
    ht_finding finding = {fit, match.response,
                          stages_agree && fit.disagreement.tip < FINE_DISAGREEMENT,
                          .verdict = HT_ABSENT};
    if (!finding.is_fine)
        finding.fit.pose = match.pose;

    ht_verdict fine = judge_fit(senses, fit);
    double support = match.response +
                     RESPONSE_PER_AGREEMENT * (MIDDLING_DISAGREEMENT - fit.disagreement.tip) +
                     RESPONSE_PER_FAMILIARITY * familiarity(senses, fit);
    if (!ht_clip_contains(senses->clip, finding.fit.pose.x, finding.fit.pose.y))
        return finding;
    if (fine == HT_CONVINCING && (stages_agree || ht_senses_are_slow(senses)) &&
        support > needed(senses, CONVINCING_RESPONSE))
        finding.verdict = HT_CONVINCING;
    else if ((fine != HT_ABSENT || senses->suppleness + senses->slowness > SUPPLE) &&
             support > needed(senses, PLAUSIBLE_RESPONSE))
        finding.verdict = HT_PLAUSIBLE;
    judge_skin(senses, frame, &finding);
    return finding;
}

static void follow_usual(double *usual, double found, double share) {
    share *= found < *usual ? IMPROVEMENT_HASTE : 1;
    *usual += MIN(USUAL_MOST_SHARE, share) * (found - *usual);
}

static void learn_usual(ht_senses *senses, ht_finding finding, double jolt_px) {
    ht_disagreement found = finding.fit.disagreement;
    double share = 1 / (senses->clip->frames_per_second * USUAL_SECONDS);
    double trust = finding.verdict == HT_CONVINCING ? 1 : DOUBTFUL_TRUST;
    follow_usual(&senses->usual_disagreement.tip, found.tip, trust * share);
    follow_usual(&senses->usual_disagreement.body, found.body, trust * share);
    double *skin = &senses->usual_disagreement.skin;
    follow_usual(skin, found.skin, (found.skin > *skin ? SKIN_DECLINE_TRUST : trust) * share);
    follow_usual(&senses->suppleness, found.tip, share);
    senses->usual_jolt_px +=
        MIN(USUAL_MOST_SHARE, share) *
        (MIN(jolt_px, FINE_DISTANCE * senses->size_px) - senses->usual_jolt_px);
}

void ht_senses_learn(ht_senses *senses, const ht_frame *frame, ht_finding finding, double jolt_px) {
    bool is_partly_hidden =
        ht_senses_are_mature(senses) && finding.is_fine &&
        finding.fit.disagreement.body > allowed(WHOLE_BODY, senses->usual_disagreement.body);
    learn_usual(senses, finding, jolt_px);
    if (is_partly_hidden)
        return;

    bool is_due = fabs(frame->time_seconds - senses->learned_seconds) > LEARNING_INTERVAL_SECONDS;
    double changing = CLAMP(senses->suppleness - FREE_SUPPLENESS, 0, FASTEST_LOOK_RATE);
    double steady = finding.verdict == HT_CONVINCING && !finding.is_strange ? CONVINCED_LOOK_RATE
                                                                            : DOUBTFUL_LOOK_RATE;
    if (ht_cutout_can_learn(&senses->cutout, finding.fit.pose) || (is_due && changing > 0))
        ht_cutout_learn(&senses->cutout, frame, finding.fit,
                        (float)(finding.is_fine ? steady + changing : FASTEST_LOOK_RATE));
    if (!is_due)
        return;
    ht_senses_ask_filter(senses, frame, &finding);
    double rate = finding.verdict == HT_CONVINCING ? RESPONSE_RATE : DOUBTFUL_RESPONSE_RATE;
    senses->usual_response += (ht_senses_are_slow(senses) ? SLOW_RESPONSE_RATE : rate) *
                              (finding.response - senses->usual_response);
    ht_finder_learn(&senses->finder, frame, finding.fit.pose, FILTER_RATE);
    senses->learned_seconds = frame->time_seconds;
}

ht_sighting ht_finding_sighting(ht_finding finding) {
    const double worth_of_a_flaw = 0.75;
    if (finding.verdict == HT_ABSENT)
        return HT_LOST;
    int flaws = !finding.is_fine + finding.is_strange + (finding.verdict != HT_CONVINCING);
    double confidence =
        CLAMP(1 - finding.fit.disagreement.tip, 0.01, 1) * pow(worth_of_a_flaw, flaws);
    /* A streak fits as well as a sharp tip, but draws the point back along the finger. */
    double sharpness = MAX(worth_of_a_flaw, 1 - 4 * finding.stride * finding.stride);
    return (ht_sighting){finding.fit.pose.x, finding.fit.pose.y, confidence * sharpness};
}
