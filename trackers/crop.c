#include "trackers/crop.h"

#include <math.h>

ht_place ht_crop_place(ht_crop crop, double across, double down) {
    double x = crop.side_px * cos(crop.angle_radians), y = crop.side_px * sin(crop.angle_radians);
    return (ht_place){crop.centre.x + across * x - down * y, crop.centre.y + across * y + down * x};
}

double ht_crop_upright_angle(ht_place bottom, ht_place top) {
    return atan2(top.x - bottom.x, bottom.y - top.y);
}

void ht_crop_cut(ht_shrinker *shrinker, const ht_frame *frame, ht_crop crop, int side, float *rgb) {
    const ht_patch_kernel_table *kernels = HT_SELECT_KERNELS(ht_patch_kernels, ht_cpu_best_isa());
    /* A sample blends two pixels each way. Shrinking just so far that none is skipped prevents
     * aliasing, and keeps the sharpness that the networks were trained on. */
    double pitch_px = crop.side_px / side;
    int factor = (int)ceil(pitch_px / 2);
    double x = (crop.centre.x + 0.5) / factor - 0.5, y = (crop.centre.y + 0.5) / factor - 0.5;
    double step_x = pitch_px / factor * cos(crop.angle_radians);
    double step_y = pitch_px / factor * sin(crop.angle_radians);
    double middle = (side - 1) / 2.0, reach = middle * (fabs(step_x) + fabs(step_y)) + 0.01;
    int extent = (int)(2 * reach) + 3;
    ht_rect region = {(int)floor(x - reach), (int)floor(y - reach), extent, extent};
    ht_shrinker_read(shrinker, frame, region, factor, 3);

    /* In tiles of one patch; the last of a row or column overlaps the one before. */
    for (int row = 0; row < side; row += HT_PATCH_SIDE)
        for (int column = 0; column < side; column += HT_PATCH_SIDE) {
            int top = MIN(row, side - HT_PATCH_SIDE), left = MIN(column, side - HT_PATCH_SIDE);
            double across = left - middle, down = top - middle;
            ht_grid grid = {(float)(x - region.x + across * step_x - down * step_y),
                            (float)(y - region.y + across * step_y + down * step_x), (float)step_x,
                            (float)step_y};
            ht_picture tile;
            kernels->sample(&shrinker->shrunk, grid, &tile);
            kernels->store_rgb(&tile, side, rgb + 3 * (top * side + left));
        }
}
