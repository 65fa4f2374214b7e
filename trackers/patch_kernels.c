#include "core/vector.h"
#include "trackers/colour.h"

enum {
    SIDE = HT_PATCH_SIDE,
    AREA = HT_PATCH_AREA
};

static inline void add_across(const float *sums, int factor, int count, float *restrict target) {
    for (int x = 0; x < count; x++) {
        float sum = sums[x * factor];
        for (int column = 1; column < factor; column++)
            sum += sums[x * factor + column];
        target[x] = sum;
    }
}

/* Down the columns first, which leaves only one row to be added across. */
static inline void shrink_by(ht_image *large, int factor, ht_image *small) {
    float share = 1.0F / (float)(factor * factor);
    int width = small->width, stride = large->stride, last = width - HT_FLOAT_LANES;
    for (int plane = 0; plane < small->planes; plane++)
        for (int y = 0; y < small->height; y++) {
            float *sums = ht_image_row(large, plane, y * factor);
            for (int x = 0; x < width * factor; x += HT_FLOAT_LANES) {
                ht_floats sum = ht_load_floats(sums + x);
                for (int row = 1; row < factor; row++)
                    sum += ht_load_floats(sums + row * stride + x);
                ht_store_floats(sums + x, sum * share);
            }
            float *target = ht_image_row(small, plane, y);
            if (last < 0)
                add_across(sums, factor, width, target);
            for (int x = 0; last >= 0 && x < width; x += HT_FLOAT_LANES)
                add_across(sums + MIN(x, last) * factor, factor, HT_FLOAT_LANES,
                           target + MIN(x, last));
        }
}

static void shrink(ht_image *large, int factor, ht_image *small) {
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

/* At most eight samples at once: wider vectors cost more to fill than they save. */
#if HT_VECTOR_BYTES >= 32
#define BATCH 8
#define EVEN_LANES 0, 2, 4, 6, 8, 10, 12, 14
#define ODD_LANES 1, 3, 5, 7, 9, 11, 13, 15
#else
#define BATCH 4
#define EVEN_LANES 0, 2, 4, 6
#define ODD_LANES 1, 3, 5, 7
#endif

typedef float batch __attribute__((vector_size(BATCH * sizeof(float)), may_alias));
typedef double pair_batch __attribute__((vector_size(sizeof(batch))));

/* Neighbours are fetched as pairs, which halves the scattered loads. */
static inline batch load_pairs(const float *pixels, const int *offsets) {
    pair_batch pairs = {0};
#pragma GCC unroll 4
    for (int lane = 0; lane < BATCH / 2; lane++) {
        double pair;
        memcpy(&pair, pixels + offsets[lane], sizeof pair);
        pairs[lane] = pair;
    }
    return (batch)pairs;
}

static inline batch blend_pairs(const float *pixels, const int *offsets, batch across) {
    batch first = load_pairs(pixels, offsets), second = load_pairs(pixels, offsets + BATCH / 2);
    batch left = __builtin_shufflevector(first, second, EVEN_LANES);
    return left + across * (__builtin_shufflevector(first, second, ODD_LANES) - left);
}

static void sample(const ht_image *image, ht_grid grid, ht_picture *picture) {
    int stride = image->stride;
    for (int row = 0; row < SIDE; row++) {
        float row_x = grid.x - (float)row * grid.step_y, row_y = grid.y + (float)row * grid.step_x;
        alignas(64) int offset[SIDE];
        alignas(64) float across[SIDE], down[SIDE];
        for (int i = 0; i < SIDE; i++) {
            float x = row_x + (float)i * grid.step_x, y = row_y + (float)i * grid.step_y;
            offset[i] = (int)y * stride + (int)x;
            across[i] = x - (float)(int)x;
            down[i] = y - (float)(int)y;
        }
        for (int i = 0; i < SIDE; i += BATCH)
            for (int plane = 0; plane < image->planes; plane++) {
                const float *pixels = image->plane[plane];
                batch upper = blend_pairs(pixels, offset + i, *(batch *)&across[i]);
                batch lower = blend_pairs(pixels + stride, offset + i, *(batch *)&across[i]);
                *(batch *)&picture->plane[plane].at[row * SIDE + i] =
                    upper + *(batch *)&down[i] * (lower - upper);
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

static void store_rgb(const ht_picture *picture, int width, float *restrict rgb) {
    for (int row = 0; row < SIDE; row++) {
        float *target = rgb + 3 * row * width;
        for (int column = 0; column < SIDE; column++)
            ht_picture_rgb(picture, row * SIDE + column, target + 3 * column);
        for (int i = 0; i < 3 * SIDE; i++) {
            float level = MAX(target[i], 0);
            target[i] = MIN(level, 255) * (1.0F / 255);
        }
    }
}

const ht_patch_kernel_table HT_KERNEL_TABLE(ht_patch_kernels) = {shrink, sample, blur, store_rgb};
