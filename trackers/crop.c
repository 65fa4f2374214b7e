#include "trackers/crop.h"

#include <math.h>

/* A large crop is read and shrunk a band at a time, which keeps it in the processor's cache. */
enum {
    BAND_PIXELS = 1 << 16
};

ht_place ht_crop_place(ht_crop crop, double across, double down) {
    double x = crop.side_px * cos(crop.angle_radians), y = crop.side_px * sin(crop.angle_radians);
    return (ht_place){crop.centre.x + across * x - down * y, crop.centre.y + across * y + down * x};
}

double ht_crop_upright_angle(ht_place bottom, ht_place top) {
    return atan2(top.x - bottom.x, bottom.y - top.y);
}

void ht_cropper_clear(ht_cropper *cropper) {
    ht_image_clear(&cropper->band);
    ht_image_clear(&cropper->shrunk);
}

/* `region` is in shrunk pixels. */
static void read_shrunk(ht_cropper *cropper, const ht_patch_kernel_table *kernels,
                        const ht_frame *frame, ht_rect region, int factor) {
    if (factor == 1) {
        frame->read_region(frame, region, 3, &cropper->shrunk);
        return;
    }
    ht_image_shape(&cropper->shrunk, region.width, region.height, 3);
    int band_rows = MAX(1, BAND_PIXELS / (region.width * factor * factor));
    for (int row = 0; row < region.height; row += band_rows) {
        ht_image part = cropper->shrunk;
        part.height = MIN(band_rows, region.height - row);
        for (int plane = 0; plane < 3; plane++)
            part.plane[plane] = ht_image_row(&cropper->shrunk, plane, row);
        ht_rect pixels = {region.x * factor, (region.y + row) * factor, region.width * factor,
                          part.height * factor};
        frame->read_region(frame, pixels, 3, &cropper->band);
        kernels->shrink(&cropper->band, factor, &part);
    }
}

static float unit_of_level(float level) {
    return CLAMP(level, 0, 255) * (1.0F / 255);
}

/* By ITU-R BT.601. */
static void store_rgb(const ht_picture *tile, int side, float *rgb) {
    for (int row = 0; row < HT_PATCH_SIDE; row++)
        for (int column = 0; column < HT_PATCH_SIDE; column++) {
            int i = row * HT_PATCH_SIDE + column;
            float brightness = tile->plane[0].at[i];
            float blue = tile->plane[1].at[i], red = tile->plane[2].at[i];
            float *pixel = rgb + 3 * (row * side + column);
            pixel[0] = unit_of_level(brightness + 1.402F * red);
            pixel[1] = unit_of_level(brightness - 0.344136F * blue - 0.714136F * red);
            pixel[2] = unit_of_level(brightness + 1.772F * blue);
        }
}

void ht_cropper_cut(ht_cropper *cropper, const ht_frame *frame, ht_crop crop, int side,
                    float *rgb) {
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
    read_shrunk(cropper, kernels, frame, region, factor);

    /* In tiles of one patch; the last of a row or column overlaps the one before. */
    for (int row = 0; row < side; row += HT_PATCH_SIDE)
        for (int column = 0; column < side; column += HT_PATCH_SIDE) {
            int top = MIN(row, side - HT_PATCH_SIDE), left = MIN(column, side - HT_PATCH_SIDE);
            double across = left - middle, down = top - middle;
            ht_grid grid = {(float)(x - region.x + across * step_x - down * step_y),
                            (float)(y - region.y + across * step_y + down * step_x), (float)step_x,
                            (float)step_y};
            ht_picture tile;
            kernels->sample(&cropper->shrunk, grid, &tile);
            store_rgb(&tile, side, rgb + 3 * (top * side + left));
        }
}
