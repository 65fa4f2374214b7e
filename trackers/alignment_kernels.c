#include "core/vector.h"
#include "trackers/alignment.h"

enum {
    SIDE = HT_PATCH_SIDE,
    AREA = HT_PATCH_AREA
};

/* From -1 to 1 over the patch. */
static inline float coordinate(int index) {
    return ((float)index - HT_PATCH_CENTRE) * (1 / HT_PATCH_CENTRE);
}

static void compose(const ht_layers *layers, const ht_shot *shot, float gain,
                    ht_picture *restrict model, ht_patch *restrict misfit) {
    memset(misfit, 0, sizeof *misfit);
    for (int plane = 0; plane < layers->planes; plane++)
        for (int i = 0; i < AREA; i++) {
            float value = gain * layers->figure.plane[plane].at[i] +
                          layers->see_through.at[i] * shot->behind.plane[plane].at[i];
            float difference = shot->seen.plane[plane].at[i] - value;
            model->plane[plane].at[i] = value;
            misfit->at[i] += difference * difference;
        }
}

static float weigh(const ht_patch *support, const ht_patch *misfit, float tolerance,
                   ht_patch *restrict weight) {
    float weights = 1e-6F, misfits = 0;
#pragma omp simd reduction(+ : weights, misfits)
    for (int i = 0; i < AREA; i++) {
        float trust = tolerance / (tolerance + misfit->at[i]);
        weight->at[i] = support->at[i] * trust * trust;
        weights += weight->at[i];
        misfits += weight->at[i] * misfit->at[i];
    }
    return misfits / weights;
}

static inline ht_floats slope(const float *at, int step) {
    return (ht_load_floats(at + step) - ht_load_floats(at - step)) * 0.5F;
}

static void accumulate(const ht_patch *seen, const ht_patch *model, const ht_patch *figure,
                       const ht_patch *weight, ht_normal_equations *equations) {
    float coordinates[SIDE];
    for (int i = 0; i < SIDE; i++)
        coordinates[i] = coordinate(i);
    ht_floats sums[HT_UNKNOWNS + 1][HT_UNKNOWNS] = {0};
    for (int i = SIDE; i < AREA - SIDE; i += HT_FLOAT_LANES) {
        ht_floats x = ht_load_floats(coordinates + i % SIDE), w = ht_load_floats(weight->at + i);
        float y = coordinates[i / SIDE];
        ht_floats across = slope(model->at + i, 1), down = slope(model->at + i, SIDE);
        /* Moving the patch forward moves what it shows backward, hence the signs. */
        const ht_floats terms[HT_UNKNOWNS + 1] = {
            [HT_SHIFT_ACROSS] = -across,
            [HT_SHIFT_DOWN] = -down,
            [HT_GROWTH] = -across * x - down * y,
            [HT_TURN] = across * y - down * x,
            [HT_GAIN] = ht_load_floats(figure->at + i),
            [HT_UNKNOWNS] = ht_load_floats(seen->at + i) - ht_load_floats(model->at + i),
        };
#pragma GCC unroll 8
        for (int row = 0; row <= HT_UNKNOWNS; row++)
#pragma GCC unroll 8
            for (int column = 0; column < HT_UNKNOWNS; column++)
                if (column <= row)
                    sums[row][column] += w * terms[row] * terms[column];
    }
    for (int row = 0; row <= HT_UNKNOWNS; row++)
        for (int column = 0; column <= row && column < HT_UNKNOWNS; column++)
            equations->at[row][column] += ht_sum_floats(sums[row][column]);
}

static void compare_edges(const ht_patch *first, const ht_patch *second, const ht_patch *weight,
                          ht_edge_sums *sums) {
    ht_floats totals[3][3] = {0};
    for (int i = SIDE; i < AREA - SIDE; i += HT_FLOAT_LANES) {
        ht_floats w = ht_load_floats(weight->at + i);
        const ht_floats across[] = {slope(first->at + i, 1), slope(second->at + i, 1)};
        const ht_floats down[] = {slope(first->at + i, SIDE), slope(second->at + i, SIDE)};
#pragma GCC unroll 3
        for (int tensor = 0; tensor < 3; tensor++) {
            int a = tensor == 1, b = tensor != 0;
            totals[tensor][0] += w * across[a] * across[b];
            totals[tensor][1] += w * (across[a] * down[b] + down[a] * across[b]);
            totals[tensor][2] += w * down[a] * down[b];
        }
    }
    ht_edge_tensor *tensors[] = {&sums->first, &sums->second, &sums->between};
    for (int tensor = 0; tensor < 3; tensor++) {
        tensors[tensor]->across += ht_sum_floats(totals[tensor][0]);
        tensors[tensor]->mixed += ht_sum_floats(totals[tensor][1]) / 2;
        tensors[tensor]->down += ht_sum_floats(totals[tensor][2]);
    }
}

static void subtract(const ht_patch *first, const ht_patch *second, ht_patch *restrict difference) {
    for (int i = 0; i < AREA; i++)
        difference->at[i] = first->at[i] - second->at[i];
}

const ht_alignment_kernel_table HT_KERNEL_TABLE(ht_alignment_kernels) = {compose, weigh, accumulate,
                                                                         compare_edges, subtract};
