/* Compares the edges that the target adds to the background with those that the model adds. A
 * finger's long sides match wherever along it the model lies, and would drown the one short edge
 * that fixes the tip; so the directions are judged apart. The skin inside the outline is judged
 * too, since it tells a tip from a finger cut short by something in front. */
#include "trackers/agreement.h"

#include <math.h>

static const double MOST_FADING = 2.5;

static double along(ht_edge_tensor tensor, double angle) {
    double x = cos(angle), y = sin(angle);
    return tensor.across * x * x + 2 * tensor.mixed * x * y + tensor.down * y * y;
}

static double disagreement_along(ht_edge_sums sums, double angle, double least_energy) {
    double energy = along(sums.first, angle) + along(sums.second, angle);
    double difference = energy - 2 * along(sums.between, angle);
    /* With no edges at all there is no agreement, rather than a perfect one. */
    return (difference + 1) / (MAX(energy, least_energy) + 1);
}

static void compare_skin(const ht_alignment_kernel_table *kernels,
                         const ht_patch_kernel_table *patches, const ht_layers *layers,
                         const ht_shot *shot, const ht_picture *model, ht_edge_sums *sums) {
    ht_patch seen = shot->seen.plane[0], expected = model->plane[0];
    patches->blur(&seen, 1);
    patches->blur(&expected, 1);
    kernels->compare_edges(&seen, &expected, &layers->inside, sums);
}

ht_comparison ht_compare(const ht_alignment_kernel_table *kernels,
                         const ht_patch_kernel_table *patches, const ht_layers *layers,
                         const ht_shot *shot, const ht_picture *model, double usual_tip_energy) {
    ht_edge_sums body = {0}, tip = {0}, skin = {0};
    for (int plane = 0; plane < layers->planes; plane++) {
        ht_patch seen, expected;
        kernels->subtract(&shot->seen.plane[plane], &shot->behind.plane[plane], &seen);
        kernels->subtract(&model->plane[plane], &shot->behind.plane[plane], &expected);
        patches->blur(&seen, 1);
        patches->blur(&expected, 1);
        kernels->compare_edges(&seen, &expected, &layers->support, &body);
        kernels->compare_edges(&seen, &expected, &layers->core, &tip);
    }
    compare_skin(kernels, patches, layers, shot, model, &skin);
    double strong = atan2(2.0 * body.second.mixed, body.second.across - body.second.down) / 2;
    double weak = strong + M_PI / 2, tip_energy = along(tip.second, weak);
    double least_energy = 2 * MIN(usual_tip_energy, MOST_FADING * tip_energy);
    return (ht_comparison){
        {disagreement_along(body, strong, 0),
         MAX(disagreement_along(tip, strong, 0), disagreement_along(tip, weak, least_energy)),
         disagreement_along(skin, weak, 0)},
        tip_energy};
}
