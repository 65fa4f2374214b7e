#include "classifiers/walk_kernels.h"

#include "core/vector.h"

/* No state is less likely to emit a step than e to minus this, beside the likeliest. That keeps
 * products clear of slow subnormal numbers. */
static const float MOST_SURPRISE = 25;

static inline ht_floats load(const float *array, size_t index) {
    return ht_load_floats(array + index * HT_WALK_LANES);
}

static inline void store(float *array, size_t index, ht_floats value) {
    ht_store_floats(array + index * HT_WALK_LANES, value);
}

static inline ht_floats log_density(const ht_gaussian *gaussian, const float *values, int axes) {
    ht_floats sum = (ht_floats){0} + gaussian->log_peak;
    for (int row = 0; row < axes; row++) {
        ht_floats white = {0};
        for (int axis = 0; axis <= row; axis++)
            white += gaussian->whitening[row][axis] * (load(values, axis) - gaussian->mean[axis]);
        sum -= 0.5F * white * white;
    }
    return sum;
}

static void emit(const ht_gaussian *gaussians, const ht_walk_block *block) {
    const ht_floats most = (ht_floats){0} + MOST_SURPRISE;
    for (size_t step = 0; step < block->steps; step++)
        for (int lane = 0; lane < HT_WALK_LANES; lane += HT_FLOAT_LANES) {
            const float *values = block->values + step * block->axes * HT_WALK_LANES + lane;
            ht_floats logs[HT_MAX_STATES], peak = (ht_floats){0} - 1e30F;
            for (int state = 0; state < block->states; state++) {
                logs[state] = log_density(&gaussians[state], values, block->axes);
                peak = ht_select_floats(logs[state] > peak, logs[state], peak);
            }
            /* Past its end a sequence emits with certainty, which changes nothing before. */
            ht_ints is_live = load(block->lengths + lane, 0) > (float)step;
            store(block->log_peaks + lane, step, peak);
            for (int state = 0; state < block->states; state++) {
                ht_floats surprise = ht_select_floats(is_live, peak - logs[state], (ht_floats){0});
                store(block->emissions + lane, step * block->states + state,
                      ht_exp_of_negative(ht_select_floats(surprise < most, surprise, most)));
            }
        }
}

static void forward(const ht_walk_block *block, const float *chances, float *beliefs,
                    float *scales) {
    size_t states = block->states;
    for (int lane = 0; lane < HT_WALK_LANES; lane += HT_FLOAT_LANES) {
        ht_floats before[HT_MAX_STATES], now[HT_MAX_STATES];
        for (size_t step = 0; step < block->steps; step++) {
            ht_floats scale = {0};
            for (size_t to = 0; to < states; to++) {
                ht_floats sum = step ? (ht_floats){0} : load(chances + lane, states * states + to);
                for (size_t from = 0; step && from < states; from++)
                    sum += before[from] * load(chances + lane, from * states + to);
                scale += now[to] = sum * load(block->emissions + lane, step * states + to);
            }
            ht_floats inverse = 1 / scale;
            store(scales + lane, step, scale);
            for (size_t to = 0; to < states; to++)
                store(beliefs + lane, step * states + to, before[to] = now[to] * inverse);
        }
    }
}

static void backward(const ht_walk_block *block, const float *chances, const float *scales,
                     float *beliefs, float *counts) {
    size_t states = block->states;
    for (int lane = 0; lane < HT_WALK_LANES; lane += HT_FLOAT_LANES) {
        ht_floats lengths = load(block->lengths + lane, 0), none = {0};
        ht_floats later[HT_MAX_STATES], ahead[HT_MAX_STATES];
        ht_floats sums[HT_MAX_STATES * HT_MAX_STATES];
        memset(sums, 0, states * states * sizeof *sums);
        for (size_t state = 0; state < states; state++)
            later[state] = none + 1;
        for (size_t step = block->steps - 1; step > 0; step--) {
            ht_floats inverse = 1 / load(scales + lane, step);
            for (size_t to = 0; to < states; to++)
                ahead[to] = later[to] * load(block->emissions + lane, step * states + to) * inverse;
            for (size_t from = 0; from < states; from++) {
                ht_floats belief = load(beliefs + lane, (step - 1) * states + from), sum = none;
                ht_floats counted = ht_select_floats(lengths > (float)step, belief, none);
                for (size_t to = 0; to < states; to++) {
                    sum += load(chances + lane, from * states + to) * ahead[to];
                    sums[from * states + to] += counted * ahead[to];
                }
                store(beliefs + lane, (step - 1) * states + from, belief * (later[from] = sum));
            }
        }
        for (size_t i = 0; i < states * states; i++)
            store(counts + lane, i, sums[i] * load(chances + lane, i));
        for (size_t state = 0; state < states; state++)
            store(counts + lane, states * states + state, load(beliefs + lane, state));
    }
}

const ht_walk_kernels HT_KERNEL_TABLE(ht_walk_kernel_table) = {emit, forward, backward};
