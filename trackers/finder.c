#include "trackers/finder.h"

#include <string.h>

static const double SAMPLES_PER_TARGET = 24;
static const double SCALE_STEP = 1.03, ANGLE_STEP_RADIANS = 0.08;
/* The filter learns mostly the target, and less of the surroundings that it will leave behind. */
static const double ATTENTION_WIDTH_IN_TARGETS = 0.67;

static void describe(ht_finder *finder, const ht_frame *frame, ht_pose pose) {
    ht_view_cut(&finder->view, frame, pose, &finder->picture);
    finder->kernels->describe(&finder->picture, finder->view.planes, &finder->channels);
}

static void fill_attention(ht_finder *finder, ht_target target) {
    double cell_px = 2 * finder->view.pitch_px, middle = (HT_CELL_SIDE - 1) / 2.0;
    for (int row = 0; row < HT_CELL_SIDE; row++)
        for (int column = 0; column < HT_CELL_SIDE; column++) {
            double x = (column - middle) * cell_px / (ATTENTION_WIDTH_IN_TARGETS * target.width);
            double y = (row - middle) * cell_px / (ATTENTION_WIDTH_IN_TARGETS * target.height);
            finder->attention.at[row * HT_CELL_SIDE + column] = (float)exp(-(x * x + y * y) / 2);
        }
}

void ht_finder_init(ht_finder *finder, const ht_tracker_start *start) {
    ht_target target = start->target;
    double size_px = ht_target_size(target);
    bool colour =
        start->clip->colour && ht_frame_shows_colour(start->frame, target.x, target.y, size_px);
    int planes = colour ? 3 : 1;
    ht_view_init(&finder->view, start->pyramid, planes, size_px / SAMPLES_PER_TARGET);
    finder->correlator = ht_correlator_new();
    finder->sct = NULL;
    finder->kernels = HT_SELECT_KERNELS(ht_channel_kernels, ht_cpu_best_isa());
    bool linear = strcmp(start->settings->kernel, "linear") == 0;
    finder->filter = (ht_correlation_filter){linear ? HT_KERNEL_LINEAR : HT_KERNEL_GAUSSIAN,
                                             .pair_count = ht_channel_pairs(planes)};
    fill_attention(finder, target);
    ht_finder_learn(finder, start->frame, ht_target_pose(target), 1);
}

void ht_finder_use_sct(ht_finder *finder, const ht_tracker_start *start) {
    double cell_px = 2 * finder->view.pitch_px;
    finder->sct = ht_sct_new(finder->correlator, finder->view.planes, start->target.width / cell_px,
                             start->target.height / cell_px);
    ht_sct_learn(finder->sct, &finder->channels, &finder->attention, 1);
}

void ht_finder_clear(ht_finder *finder) {
    ht_sct_free(finder->sct);
    ht_view_clear(&finder->view);
    ht_correlator_free(finder->correlator);
}

ht_match ht_finder_glance(ht_finder *finder, const ht_frame *frame, ht_pose pose) {
    ht_cells response;
    describe(finder, frame, pose);
    if (finder->sct)
        ht_sct_respond(finder->sct, &finder->channels, &response);
    else
        ht_correlation_respond(finder->correlator, &finder->filter, &finder->channels, &response);
    ht_peak peak = ht_response_peak(&response);
    return (ht_match){ht_view_shift(&finder->view, pose, peak.across, peak.down), peak.height};
}

ht_match ht_finder_find(ht_finder *finder, const ht_frame *frame, ht_pose near) {
    ht_match match = ht_finder_glance(finder, frame, near);
    /* The window's taper dims an off-centre target and draws it inward, so look again at it. */
    if (ht_pose_distance(match.pose, near) > finder->view.pitch_px)
        match = ht_finder_glance(finder, frame, match.pose);
    return match;
}

ht_match ht_finder_fit_shape(ht_finder *finder, const ht_frame *frame, ht_match match) {
    ht_pose tries[] = {match.pose, match.pose, match.pose, match.pose};
    tries[0].scale = MIN(match.pose.scale * SCALE_STEP, HT_LARGEST_SCALE);
    tries[1].scale = MAX(match.pose.scale / SCALE_STEP, HT_SMALLEST_SCALE);
    tries[2].angle_radians += ANGLE_STEP_RADIANS;
    tries[3].angle_radians -= ANGLE_STEP_RADIANS;
    for (size_t i = 0; i < G_N_ELEMENTS(tries); i++) {
        ht_match other = ht_finder_glance(finder, frame, tries[i]);
        if (other.response > match.response)
            match = other;
    }
    return match;
}

void ht_finder_learn(ht_finder *finder, const ht_frame *frame, ht_pose pose, float rate) {
    describe(finder, frame, pose);
    if (finder->sct)
        ht_sct_learn(finder->sct, &finder->channels, &finder->attention, rate);
    else
        ht_correlation_learn(finder->correlator, &finder->filter, &finder->channels,
                             &finder->attention, rate);
}
