/* The fine stage: a cut-out of the target, laid on each frame to a fraction of a pixel. */
#ifndef HT_TRACKERS_CUTOUT_H
#define HT_TRACKERS_CUTOUT_H

#include "trackers/agreement.h"
#include "trackers/tracker.h"
#include "trackers/view.h"

typedef struct {
    const ht_alignment_kernel_table *alignment_kernels;
    const ht_layer_kernel_table *layer_kernels;
    ht_view view, scene_view;
    const ht_frame *scene;
    ht_pose first_pose, learned_pose;
    double travelled; /* samples of motion that the evidence rests on */
    double usual_misfit, usual_tip_energy;
    ht_layers layers;
    ht_shot shot;
    ht_picture model;
} ht_cutout;

typedef struct {
    ht_pose pose;
    double gain; /* of the lighting, against the first frame */
    ht_disagreement disagreement;
    double misfit, tip_energy;
} ht_fit;

/* `cutout` must be zeroed. `outline_radius` is as for ht_layers_guess. */
void ht_cutout_init(ht_cutout *cutout, const ht_tracker_start *start, int planes,
                    float outline_radius);
void ht_cutout_clear(ht_cutout *cutout);

/* Improves the guess's pose and gain, and fills in the rest. Size and angle may change as much as a
 * hand's can in `elapsed_seconds`. A `rough` guess may be a few pixels off, any other about one. */
ht_fit ht_cutout_align(ht_cutout *cutout, const ht_frame *frame, ht_fit guess,
                       double elapsed_seconds, bool rough);

/* Whether the target has moved far enough since the last lesson to show something new. */
bool ht_cutout_can_learn(const ht_cutout *cutout, ht_pose pose);

/* Learns the outline from a fit, and moves the look toward this frame's by `look_share`. */
void ht_cutout_learn(ht_cutout *cutout, const ht_frame *frame, ht_fit fit, float look_share);

#endif
