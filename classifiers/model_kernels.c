#include "classifiers/model_kernels.h"

#include "classifiers/model_settings.h"
#include "core/vector.h"

/* A node rarely tries more than HT_SPLIT_LANES columns, so wider vectors would run half empty. */
#define SPLIT_BYTES MIN(HT_VECTOR_BYTES, HT_SPLIT_LANES * 4)
typedef float split_floats __attribute__((vector_size(SPLIT_BYTES)));
typedef int32_t split_ints __attribute__((vector_size(SPLIT_BYTES)));

/* Inlined, so that a constant `class_count` keeps the running sums in registers. */
static inline __attribute__((always_inline)) void scan_bins(float *histogram, int bin_count,
                                                            int class_count, const float *totals,
                                                            float least_weight, int lane,
                                                            ht_splits *splits) {
    split_floats left[HT_MAX_CLASSES], best = {0};
    split_ints best_bin = {0}, bin_number = {0};
    float total = 0;
    for (int label = 0; label < class_count; label++) {
        left[label] = (split_floats){0};
        total += totals[label];
    }
    float *cell = histogram + lane;
    for (int bin = 0; bin < bin_count; bin++, bin_number += 1) {
        split_floats left_weight = {0}, left_squares = {0}, right_squares = {0};
        for (int label = 0; label < class_count; label++, cell += HT_SPLIT_LANES) {
            split_floats weight;
            memcpy(&weight, cell, sizeof weight);
            memset(cell, 0, sizeof weight);
            left[label] += weight;
            split_floats right = totals[label] - left[label];
            left_weight += left[label];
            left_squares += left[label] * left[label];
            right_squares += right * right;
        }
        split_floats right_weight = total - left_weight;
        split_floats purity = (left_squares * right_weight + right_squares * left_weight) /
                              (left_weight * right_weight);
        split_ints allowed = (left_weight >= least_weight) & (right_weight >= least_weight);
        /* Floats that are not negative order as their bits do, and integers compare sooner. */
        split_ints candidate = allowed & (split_ints)purity;
        split_ints better = candidate > (split_ints)best;
        best = (split_floats)((better & candidate) | (~better & (split_ints)best));
        best_bin = (better & bin_number) | (~better & best_bin);
    }
    memcpy(splits->purity + lane, &best, sizeof best);
    memcpy(splits->last_left_bin + lane, &best_bin, sizeof best_bin);
}

static void best_splits(float *histogram, int bin_count, int class_count, const float *totals,
                        float least_weight, ht_splits *splits) {
    for (int lane = 0; lane < HT_SPLIT_LANES; lane += sizeof(split_floats) / sizeof(float))
        if (class_count == 2)
            scan_bins(histogram, bin_count, 2, (const float[]){totals[0], totals[1]}, least_weight,
                      lane, splits);
        else
            scan_bins(histogram, bin_count, class_count, totals, least_weight, lane, splits);
}

static inline ht_floats limited_power(ht_floats base, int degree) {
    const ht_floats largest = (ht_floats){0} + 1e30F;
    ht_floats power = base;
    for (int i = 1; i < degree; i++)
        power *= base;
    power = ht_select_floats(power < largest, power, largest);
    return ht_select_floats(power > -largest, power, -largest);
}

static inline ht_floats hyperbolic_tangent(ht_floats x) {
    ht_floats decay = ht_exp_of_negative(2 * ht_abs_floats(x)), size = (1 - decay) / (1 + decay);
    return ht_select_floats(x < 0, -size, size);
}

static inline ht_floats likeness_of(const ht_likeness *likeness, ht_floats sum) {
    switch (likeness->kind) {
    case HT_LIKENESS_RBF:
        return ht_exp_of_negative(sum * likeness->gamma);
    case HT_LIKENESS_POLYNOMIAL:
        return limited_power(sum * likeness->gamma + likeness->offset, likeness->degree);
    case HT_LIKENESS_SIGMOID:
        return hyperbolic_tangent(sum * likeness->gamma + likeness->offset);
    default:
        return sum;
    }
}

/* Inlined, so that a constant `row_count` and `by_distance` leave no branch in the inner loop. */
static inline __attribute__((always_inline)) void
compare_blocks(const float *rows, int row_count, const float *blocks, size_t block_count,
               size_t columns, const ht_likeness *likeness, bool by_distance, float *results,
               size_t stride) {
    /* As many sums as stay in registers. */
    const int vectors = row_count == 1 || HT_VECTOR_BYTES == 64 ? 4 : 2;
    for (size_t first = 0; first < block_count * HT_POINT_BLOCK;
         first += (size_t)vectors * HT_FLOAT_LANES) {
        size_t within = first % HT_POINT_BLOCK;
        const float *others = blocks + (first - within) * columns + within;
        ht_floats sums[HT_ROWS_AT_ONCE][4] = {{{0}}};
        for (size_t column = 0; column < columns; column++, others += HT_POINT_BLOCK) {
#pragma GCC unroll 4
            for (int i = 0; i < vectors; i++) {
                ht_floats other = ht_load_floats(others + i * HT_FLOAT_LANES);
#pragma GCC unroll 4
                for (int row = 0; row < row_count; row++) {
                    float value = rows[row * columns + column];
                    ht_floats step = other - value;
                    sums[row][i] += by_distance ? step * step : other * value;
                }
            }
        }
#pragma GCC unroll 4
        for (int row = 0; row < row_count; row++)
#pragma GCC unroll 4
            for (int i = 0; i < vectors; i++)
                ht_store_floats(results + row * stride + first + i * HT_FLOAT_LANES,
                                likeness_of(likeness, sums[row][i]));
    }
}

static bool is_by_distance(const ht_likeness *likeness) {
    return likeness->kind == HT_LIKENESS_RBF || likeness->kind == HT_LIKENESS_DISTANCE;
}

static void compare(const float *point, const float *blocks, size_t block_count, size_t columns,
                    const ht_likeness *likeness, float *results) {
    if (is_by_distance(likeness))
        compare_blocks(point, 1, blocks, block_count, columns, likeness, true, results, 0);
    else
        compare_blocks(point, 1, blocks, block_count, columns, likeness, false, results, 0);
}

static void compare_several(const float *rows, const float *blocks, size_t block_count,
                            size_t columns, const ht_likeness *likeness, float *results,
                            size_t stride) {
    if (is_by_distance(likeness))
        compare_blocks(rows, HT_ROWS_AT_ONCE, blocks, block_count, columns, likeness, true, results,
                       stride);
    else
        compare_blocks(rows, HT_ROWS_AT_ONCE, blocks, block_count, columns, likeness, false,
                       results, stride);
}

static double dot(const double *first, const double *second, size_t count) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += first[i] * second[i];
    return sum;
}

static double mixed_dot(const double *first, const float *second, size_t count) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += first[i] * second[i];
    return sum;
}

static bool are_within(const double *values, size_t count, double limit) {
    size_t within = 0;
    for (size_t i = 0; i < count; i++)
        within += __builtin_fabs(values[i]) <= limit;
    return within == count;
}

/* Puts `place` among the sorted `places`, over the one at `last`. */
static inline void insert_place(const float *values, int place, int last, int *places) {
    for (; last > 0 && values[places[last - 1]] > values[place]; last--)
        places[last] = places[last - 1];
    places[last] = place;
}

static void least(const float *values, int count, int wanted, int *places) {
    enum {
        RUN = 32 /* most runs of this many hold nothing small enough, and are skipped whole */
    };
    for (int place = 0; place < wanted; place++)
        insert_place(values, place, place, places);
    float bound = values[places[wanted - 1]];
    for (int first = wanted; first < count; first += RUN) {
        uint32_t below = 0;
#pragma omp simd reduction(| : below)
        for (int i = 0; i < MIN(RUN, count - first); i++)
            below |= (uint32_t)(values[first + i] < bound) << i;
        for (; below; below &= below - 1) {
            int place = first + __builtin_ctz(below);
            if (values[place] < bound)
                insert_place(values, place, wanted - 1, places);
            bound = values[places[wanted - 1]];
        }
    }
}

static void add_scaled(double *sums, double scale, const float *values, size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        sums[i] += scale * values[i];
}

static void open_slopes(const double *values, const double *limits, const double *gradient,
                        size_t count, float *rises, float *falls) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        float slope = (float)gradient[i];
        rises[i] = ((values[i] < 0) | (values[i] < limits[i])) ? slope : __builtin_inff();
        falls[i] = ((values[i] > 0) | (values[i] > limits[i])) ? -slope : __builtin_inff();
    }
}

const ht_model_kernels HT_KERNEL_TABLE(ht_model_kernel_table) = {
    best_splits, compare, compare_several, dot,        mixed_dot,
    are_within,  least,   add_scaled,      open_slopes};
