/* How well an aligned cut-out explains a picture, apart from contrast and background. */
#ifndef HT_TRACKERS_AGREEMENT_H
#define HT_TRACKERS_AGREEMENT_H

#include "trackers/alignment.h"

/* Each is 0 for identical edges, and about 1 for unrelated ones. */
typedef struct {
    double body; /* over the whole target */
    double tip;  /* around the point, in the worse of the target's two main directions */
    double skin; /* inside the outline, in the direction where the outline says least */
} ht_disagreement;

typedef struct {
    ht_disagreement disagreement;
    double tip_energy; /* of the model's edges, in the direction where they are weakest */
} ht_comparison;

/* `usual_tip_energy` keeps a tip that has all but vanished against like-coloured clutter from being
 * judged by its noise. */
ht_comparison ht_compare(const ht_alignment_kernel_table *kernels,
                         const ht_patch_kernel_table *patches, const ht_layers *layers,
                         const ht_shot *shot, const ht_picture *model, double usual_tip_energy);

#endif
