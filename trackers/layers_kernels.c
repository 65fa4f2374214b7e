#include "core/vector.h"
#include "trackers/layers.h"

enum {
    AREA = HT_PATCH_AREA
};

/* Tolerances are in squared grey levels: the misfit at which something is half believed. */
static const float SCENE_TOLERANCE = 25;
static const float BEHIND_TOLERANCE = 50;
static const float CHANGE_TOLERANCE = 60;
static const float LOOK_TOLERANCE = 20;
static const float LOOK_TOLERANCE_IN_NOISES = 6;
/* The weight that is left to samples which have not changed. */
static const float UNCHANGED_WEIGHT = 0.05F;
static const float SCENE_TOLERANCE_IN_NOISES = 2;
/* Votes for background, against 1 for target: from a sample that fits only the scene, one that fits
 * both or is just uncovered, and one that fits neither. */
static const float SCENE_VOTE = 3, BOTH_VOTE = 0.3F, NEITHER_VOTE = 0.6F;
/* The squared background change that it takes to overrule the outline's prior opacity. */
static const float OPACITY_PRIOR = 1000, OPACITY_MEMORY = 0.98F;

static inline void blur(ht_patch *patch, int reach) {
    HT_KERNEL_TABLE(ht_patch_kernels).blur(patch, reach);
}

static inline float square(float value) {
    return value * value;
}

/* 0 up to `low`, 1 from `high`, and straight between. */
static inline float ramp(float value, float low, float high) {
    float share = (value - low) * (1 / (high - low));
    share = share < 0 ? 0 : share;
    return share > 1 ? 1 : share;
}

static inline float belief(float misfit, float tolerance) {
    return tolerance / (tolerance + misfit);
}

static void spread(ht_patch *patch) {
    blur(patch, 1);
    blur(patch, 2);
    blur(patch, 3);
}

/* Deep inside the target, where no outside sample reaches, the outside's mean takes over. */
static const float MEAN_WEIGHT = 1e-3F;

/* Continues the samples outside the target inward, by normalised convolution. */
static void fill_inward(const ht_layers *layers, const ht_patch *source, ht_patch *filled) {
    float sum = 0, count = 1e-3F;
#pragma omp simd reduction(+ : sum, count)
    for (int i = 0; i < AREA; i++) {
        filled->at[i] = source->at[i] * layers->outside.at[i];
        sum += filled->at[i];
        count += layers->outside.at[i];
    }
    spread(filled);
    float mean_share = MEAN_WEIGHT * sum / count;
    for (int i = 0; i < AREA; i++)
        filled->at[i] = (filled->at[i] + mean_share) * layers->outside_gain.at[i];
}

static void derive(ht_layers *layers) {
    ht_patch mask;
    for (int i = 0; i < AREA; i++)
        mask.at[i] = ramp(layers->evidence.at[i], -0.25F, 0.25F);
    blur(&mask, 1);
    ht_patch wide = mask;
    blur(&wide, 1);
    blur(&wide, 1);
    for (int i = 0; i < AREA; i++)
        layers->outside.at[i] = 1 - ramp(wide.at[i], 0, 0.125F);
    ht_patch reach = layers->outside;
    spread(&reach);
    ht_patch rim;
    for (int i = 0; i < AREA; i++)
        rim.at[i] = 1 - mask.at[i];
    blur(&rim, 1);
    blur(&rim, 2);

    for (int i = 0; i < AREA; i++) {
        float prior = (1 - ramp(mask.at[i], 0.1F, 0.7F)) * ramp(reach.at[i], 0, 0.02F);
        float slope = (layers->behind_products.at[i] + OPACITY_PRIOR * prior) /
                      (layers->behind_squares.at[i] + OPACITY_PRIOR);
        layers->see_through.at[i] = ramp(slope, 0, 1) * ramp(reach.at[i], 0, 2 * MEAN_WEIGHT);
        layers->outside_gain.at[i] = 1 / (reach.at[i] + MEAN_WEIGHT);
        layers->support.at[i] = ramp(wide.at[i], 0.1F, 0.5F) * layers->window.at[i];
        layers->inside.at[i] = (1 - ramp(rim.at[i], 0, 0.06F)) * layers->window.at[i];
        layers->core.at[i] = layers->support.at[i] * layers->core_window.at[i];
    }
    for (int plane = 0; plane < layers->planes; plane++) {
        const ht_patch *look = &layers->look.plane[plane];
        ht_patch *behind = &layers->behind_look.plane[plane];
        fill_inward(layers, look, behind);
        for (int i = 0; i < AREA; i++)
            layers->figure.plane[plane].at[i] =
                look->at[i] - layers->see_through.at[i] * behind->at[i];
    }
}

/* A robust ratio of brightness, mostly from outside the target. */
static float refine_scene_gain(const ht_layers *layers, const ht_shot *shot, float gain) {
    const float *seen = shot->seen.plane[0].at, *scene = shot->scene.plane[0].at;
    float now = 1, then = 1;
#pragma omp simd reduction(+ : now, then)
    for (int i = 0; i < AREA; i++) {
        float weight = (layers->outside.at[i] + 0.05F) *
                       belief(square(seen[i] - gain * scene[i]), SCENE_TOLERANCE);
        now += weight * seen[i];
        then += weight * scene[i];
    }
    return now / (then > 1 ? then : 1);
}

static void compare_scene(const ht_layers *layers, float gain, ht_shot *shot) {
    gain = refine_scene_gain(layers, shot, refine_scene_gain(layers, shot, gain));
    memset(&shot->change, 0, sizeof shot->change);
    for (int plane = 0; plane < layers->planes; plane++)
        for (int i = 0; i < AREA; i++) {
            shot->scene.plane[plane].at[i] *= gain;
            shot->change.at[i] +=
                square(shot->seen.plane[plane].at[i] - shot->scene.plane[plane].at[i]);
        }
}

static void look_behind(const ht_layers *layers, bool use_scene, ht_shot *shot) {
    for (int plane = 0; plane < layers->planes; plane++)
        fill_inward(layers, &shot->seen.plane[plane], &shot->behind.plane[plane]);
    if (!use_scene)
        return;
    /* The first frame is believed where it still matches the surroundings. So a camera that moves,
     * a shadow, or the hand's own first place all switch it off, and only where they are. */
    ht_patch trust;
    for (int i = 0; i < AREA; i++)
        trust.at[i] = belief(shot->change.at[i], BEHIND_TOLERANCE);
    fill_inward(layers, &trust, &trust);
    for (int plane = 0; plane < layers->planes; plane++) {
        float *behind = shot->behind.plane[plane].at;
        for (int i = 0; i < AREA; i++)
            behind[i] +=
                ramp(trust.at[i], 0.5F, 0.75F) * (shot->scene.plane[plane].at[i] - behind[i]);
    }
}

static void favour_change(const ht_layers *layers, const ht_shot *shot, ht_patch *support) {
    *support = shot->change;
    blur(support, 1);
    blur(support, 2);
    for (int i = 0; i < AREA; i++) {
        float changed = square(1 - belief(support->at[i], CHANGE_TOLERANCE));
        support->at[i] =
            layers->support.at[i] * (UNCHANGED_WEIGHT + (1 - UNCHANGED_WEIGHT) * changed);
    }
}

/* A sample is target if it keeps its look while the scene behind it says otherwise. */
static void learn_evidence(ht_layers *restrict layers, const ht_shot *shot, ht_lesson lesson) {
    ht_patch look_misfit = {0}, scene_misfit = shot->change, uncovered = {0};
    for (int plane = 0; plane < layers->planes; plane++) {
        const float *look = layers->look.plane[plane].at;
        float centre = layers->centre_colour[plane];
        for (int i = 0; i < AREA; i++) {
            look_misfit.at[i] += square(shot->seen.plane[plane].at[i] - lesson.gain * look[i]);
            /* Positive where the change is the first frame's hand leaving, not this one coming. */
            uncovered.at[i] += square(lesson.gain * (look[i] - centre)) -
                               square(shot->scene.plane[plane].at[i] - lesson.gain * centre);
        }
    }
    blur(&look_misfit, 1);
    blur(&scene_misfit, 1);
    const float look_tolerance = LOOK_TOLERANCE + LOOK_TOLERANCE_IN_NOISES * lesson.noise;
    const float scene_tolerance = SCENE_TOLERANCE + SCENE_TOLERANCE_IN_NOISES * lesson.noise;
    for (int i = 0; i < AREA; i++) {
        float moves = belief(look_misfit.at[i], look_tolerance);
        float stays = belief(scene_misfit.at[i], scene_tolerance);
        float vote = (uncovered.at[i] > 0 ? -BOTH_VOTE : 1) * moves * (1 - stays) -
                     SCENE_VOTE * stays * square(1 - moves) - BOTH_VOTE * moves * stays -
                     NEITHER_VOTE * square((1 - moves) * (1 - stays));
        layers->evidence.at[i] += lesson.evidence_share * (vote - layers->evidence.at[i]);
    }
}

static void learn_plane(ht_layers *restrict layers, const ht_shot *shot, int plane,
                        ht_lesson lesson) {
    const float memory = plane ? 1 : OPACITY_MEMORY;
    float *look = layers->look.plane[plane].at;
    for (int i = 0; i < AREA; i++) {
        float cause =
            shot->behind.plane[plane].at[i] - lesson.gain * layers->behind_look.plane[plane].at[i];
        float effect = shot->seen.plane[plane].at[i] - lesson.gain * look[i];
        /* No one shot may count for much, however bright its clutter or wrong its guess. */
        float weight = belief(square(effect - layers->see_through.at[i] * cause),
                              BEHIND_TOLERANCE + square(cause) / 4) *
                       belief(square(cause), square(50));
        layers->behind_squares.at[i] =
            memory * layers->behind_squares.at[i] + weight * cause * cause;
        layers->behind_products.at[i] =
            memory * layers->behind_products.at[i] + weight * cause * effect;
        look[i] += lesson.look_share / lesson.gain * effect;
    }
}

static void learn(ht_layers *layers, const ht_shot *shot, ht_lesson lesson) {
    learn_evidence(layers, shot, lesson);
    for (int plane = 0; plane < layers->planes; plane++)
        learn_plane(layers, shot, plane, lesson);
}

const ht_layer_kernel_table HT_KERNEL_TABLE(ht_layer_kernels) = {derive, compare_scene, look_behind,
                                                                 favour_change, learn};
