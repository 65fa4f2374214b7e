/* Sequences of like length share a block, so that little is spent on padding. */
#include "classifiers/walks.h"

#include <math.h>

enum {
    LANES = HT_WALK_LANES,
    MOST_CHANCES = (HT_MAX_STATES + 1) * HT_MAX_STATES,
};

struct ht_walks {
    size_t count, block_count;
    int states;
    size_t *order; /* the sequence in each lane, the longest first */
    ht_walk_block *blocks;
    const ht_walk_kernels *kernels;
};

void ht_state_tally_add(ht_state_tally *tally, const double *step, int axes, double weight) {
    tally->weight += weight;
    for (int row = 0; row < axes; row++) {
        tally->sums[row] += weight * step[row];
        for (int axis = 0; axis <= row; axis++)
            tally->products[row][axis] += weight * step[row] * step[axis];
    }
}

/* Cholesky's factor of the covariance and its inverse grow together, a row at a time. */
ht_gaussian ht_gaussian_fit(const ht_state_tally *tally, int axes, double least_variance) {
    double weight = fmax(tally->weight, 1e-12), factor[HT_MAX_WALK_AXES][HT_MAX_WALK_AXES];
    ht_gaussian fitted = {0};
    for (int row = 0; row < axes; row++) {
        fitted.mean[row] = (float)(tally->sums[row] / weight);
        for (int axis = 0; axis <= row; axis++) {
            double rest =
                (tally->products[row][axis] - tally->sums[row] * tally->sums[axis] / weight) /
                weight;
            for (int i = 0; i < axis; i++)
                rest -= factor[row][i] * factor[axis][i];
            factor[row][axis] =
                axis < row ? rest / factor[axis][axis] : sqrt(fmax(rest, 0) + least_variance);
        }
        for (int axis = 0; axis <= row; axis++) {
            double rest = axis == row;
            for (int i = axis; i < row; i++)
                rest -= factor[row][i] * fitted.whitening[i][axis];
            fitted.whitening[row][axis] = (float)(rest / factor[row][row]);
        }
        fitted.log_peak -= (float)log(sqrt(2 * G_PI) * factor[row][row]);
    }
    return fitted;
}

static int compare_lengths(const void *first, const void *second, void *sequences) {
    const ht_matrix *const *all = sequences;
    size_t a = all[*(const size_t *)first]->rows, b = all[*(const size_t *)second]->rows;
    return (a < b) - (a > b);
}

static size_t lanes_of(const ht_walks *walks, size_t block) {
    return MIN(LANES, walks->count - block * LANES);
}

static ht_walk_block make_block(const ht_matrix *const *sequences, const size_t *order,
                                size_t lanes, int states) {
    size_t steps = MAX(sequences[order[0]]->rows, 1), axes = sequences[order[0]]->columns;
    ht_walk_block block = {steps, states, (int)axes,
                           .values = g_new0(float, steps *(axes + states + 1) * LANES)};
    block.emissions = block.values + steps * axes * LANES;
    block.log_peaks = block.emissions + steps * states * LANES;
    for (size_t lane = 0; lane < lanes; lane++) {
        const ht_matrix *sequence = sequences[order[lane]];
        block.lengths[lane] = (float)sequence->rows;
        for (size_t i = 0; i < sequence->rows * axes; i++)
            block.values[i * LANES + lane] = (float)sequence->values[i];
    }
    return block;
}

ht_walks *ht_walks_new(const ht_matrix *const *sequences, size_t count, int states) {
    size_t block_count = (count + LANES - 1) / LANES;
    ht_walks walks = {count,
                      block_count,
                      states,
                      g_new(size_t, count),
                      g_new(ht_walk_block, block_count),
                      HT_SELECT_KERNELS(ht_walk_kernel_table, ht_cpu_best_isa())};
    for (size_t i = 0; i < count; i++)
        walks.order[i] = i;
    g_qsort_with_data(walks.order, (int)count, sizeof(size_t), compare_lengths, (void *)sequences);
    for (size_t i = 0; i < block_count; i++)
        walks.blocks[i] =
            make_block(sequences, walks.order + i * LANES, lanes_of(&walks, i), states);
    return g_memdup2(&walks, sizeof walks);
}

void ht_walks_free(ht_walks *walks) {
    for (size_t i = 0; i < walks->block_count; i++)
        g_free(walks->blocks[i].values);
    g_free(walks->blocks);
    g_free(walks->order);
    g_free(walks);
}

void ht_walks_emit(ht_walks *walks, const ht_gaussian *gaussians) {
    for (size_t i = 0; i < walks->block_count; i++)
        walks->kernels->emit(gaussians, &walks->blocks[i]);
}

/* Room for the scales and then the beliefs of any block. */
static float *new_scratch(const ht_walks *walks) {
    return g_new(float, (walks->count ? walks->blocks[0].steps : 0) * (walks->states + 1) * LANES);
}

static size_t table_of(const ht_walks *walks, const int *classes, size_t block, size_t lane) {
    return classes && lane < lanes_of(walks, block)
               ? classes[walks->order[block * LANES + lane]] * ht_chance_count(walks->states)
               : 0;
}

static void spread_chances(const ht_walks *walks, const int *classes, size_t block,
                           const double *chances, float *spread) {
    for (size_t lane = 0; lane < LANES; lane++) {
        const double *own = chances + table_of(walks, classes, block, lane);
        for (size_t i = 0; i < ht_chance_count(walks->states); i++)
            spread[i * LANES + lane] = (float)own[i];
    }
}

static double log_density_of(const ht_walk_block *block, const float *scales, size_t lane) {
    double sum = 0, product = 1;
    for (size_t step = 0; step < (size_t)block->lengths[lane]; step++) {
        sum += block->log_peaks[step * LANES + lane];
        product *= scales[step * LANES + lane];
        if (product < 1e-200) {
            sum += log(product);
            product = 1;
        }
    }
    return sum + log(product);
}

void ht_walks_score(const ht_walks *walks, const double *chances, double *log_densities) {
    g_autofree float *scales = new_scratch(walks);
    float spread[MOST_CHANCES * LANES];
    spread_chances(walks, NULL, 0, chances, spread);
    for (size_t i = 0; i < walks->block_count; i++) {
        const ht_walk_block *block = &walks->blocks[i];
        walks->kernels->forward(block, spread, scales + block->steps * LANES, scales);
        for (size_t lane = 0; lane < lanes_of(walks, i); lane++)
            log_densities[walks->order[i * LANES + lane]] = log_density_of(block, scales, lane);
    }
}

static void tally_lane(const ht_walk_block *block, const float *beliefs, size_t lane,
                       ht_state_tally *tallies) {
    for (size_t step = 0; step < (size_t)block->lengths[lane]; step++) {
        double values[HT_MAX_WALK_AXES];
        for (int axis = 0; axis < block->axes; axis++)
            values[axis] = block->values[(step * block->axes + axis) * LANES + lane];
        for (int state = 0; state < block->states; state++) {
            float belief = beliefs[(step * block->states + state) * LANES + lane];
            if (belief > 1e-6F)
                ht_state_tally_add(&tallies[state], values, block->axes, belief);
        }
    }
}

void ht_walks_expect(const ht_walks *walks, const int *classes, const double *chances,
                     double *counts, ht_state_tally *tallies) {
    g_autofree float *scales = new_scratch(walks);
    float spread[MOST_CHANCES * LANES], taken[MOST_CHANCES * LANES];
    for (size_t i = 0; i < walks->block_count; i++) {
        const ht_walk_block *block = &walks->blocks[i];
        float *beliefs = scales + block->steps * LANES;
        spread_chances(walks, classes, i, chances, spread);
        walks->kernels->forward(block, spread, beliefs, scales);
        walks->kernels->backward(block, spread, scales, beliefs, taken);
        for (size_t lane = 0; lane < LANES && block->lengths[lane] > 0; lane++) {
            double *own = counts + table_of(walks, classes, i, lane);
            for (size_t cell = 0; cell < ht_chance_count(walks->states); cell++)
                own[cell] += taken[cell * LANES + lane];
            if (tallies)
                tally_lane(block, beliefs, lane, tallies);
        }
    }
}
