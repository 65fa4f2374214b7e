#include "core/vector.h"
#include "trackers/patch.h"

enum {
    SIDE = HT_PATCH_SIDE,
    AREA = HT_PATCH_AREA
};

static inline void shrink_by(const ht_image *large, int factor, ht_image *small) {
    float share = 1.0F / (float)(factor * factor);
    int width = small->width;
    for (int plane = 0; plane < small->planes; plane++)
        for (int y = 0; y < small->height; y++) {
            float *restrict target = ht_image_row(small, plane, y);
            memset(target, 0, (size_t)width * sizeof *target);
            for (int row = 0; row < factor; row++) {
                const float *restrict source = ht_image_row(large, plane, y * factor + row);
                for (int x = 0; x < width; x++)
                    for (int column = 0; column < factor; column++)
                        target[x] += share * source[x * factor + column];
            }
        }
}

static void shrink(const ht_image *large, int factor, ht_image *small) {
    /* With the factor a constant, the compiler turns the strided loads into shuffles. */
    if (factor == 2)
        shrink_by(large, 2, small);
    else if (factor == 3)
        shrink_by(large, 3, small);
    else if (factor == 4)
        shrink_by(large, 4, small);
    else
        shrink_by(large, factor, small);
}

static void sample(const ht_image *image, ht_grid grid, ht_picture *picture) {
    int stride = image->stride;
    for (int row = 0; row < SIDE; row++) {
        float row_x = grid.x - (float)row * grid.step_y, row_y = grid.y + (float)row * grid.step_x;
        alignas(64) int offset[SIDE];
        alignas(64) float across[SIDE], down[SIDE], above[2 * SIDE], below[2 * SIDE];
        for (int i = 0; i < SIDE; i++) {
            float x = row_x + (float)i * grid.step_x, y = row_y + (float)i * grid.step_y;
            offset[i] = (int)y * stride + (int)x;
            across[i] = x - (float)(int)x;
            down[i] = y - (float)(int)y;
        }
        for (int plane = 0; plane < image->planes; plane++) {
            /* Neighbours are fetched as pairs, which halves the scattered loads. */
            for (int i = 0; i < SIDE; i++) {
                memcpy(&above[2 * i], image->plane[plane] + offset[i], 2 * sizeof(float));
                memcpy(&below[2 * i], image->plane[plane] + offset[i] + stride, 2 * sizeof(float));
            }
            float *target = picture->plane[plane].at + row * SIDE;
            for (int i = 0; i < SIDE; i++) {
                float upper = above[2 * i] + across[i] * (above[2 * i + 1] - above[2 * i]);
                float lower = below[2 * i] + across[i] * (below[2 * i + 1] - below[2 * i]);
                target[i] = upper + down[i] * (lower - upper);
            }
        }
    }
}

static void blur(ht_patch *patch, int reach) {
    enum {
        MARGIN = 16,
        WIDE = SIDE + MARGIN
    };
    static const float beyond[SIDE];
    /* Rows set apart by zeros, so that the second pass needs no special case at their ends. */
    alignas(64) float spaced[MARGIN + SIDE * WIDE];
    memset(spaced, 0, MARGIN * sizeof *spaced);
    for (int row = 0; row < SIDE; row++) {
        const float *middle = patch->at + row * SIDE;
        const float *above = row >= reach ? middle - reach * SIDE : beyond;
        const float *below = row + reach < SIDE ? middle + reach * SIDE : beyond;
        float *target = spaced + MARGIN + row * WIDE;
        for (int i = 0; i < SIDE; i++)
            target[i] = above[i] + 2 * middle[i] + below[i];
        memset(target + SIDE, 0, MARGIN * sizeof *target);
    }
    for (int row = 0; row < SIDE; row++) {
        const float *source = spaced + MARGIN + row * WIDE;
        for (int i = 0; i < SIDE; i++)
            patch->at[row * SIDE + i] =
                (source[i - reach] + 2 * source[i] + source[i + reach]) / 16;
    }
}

const ht_patch_kernel_table HT_KERNEL_TABLE(ht_patch_kernels) = {shrink, sample, blur};
