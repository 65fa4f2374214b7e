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

/* exp(-x) for x >= 0, as a power of two times a Taylor series of the remainder. */
static inline ht_floats exp_of_negative(ht_floats x) {
    const ht_floats farthest = (ht_floats){0} + 60; /* stays clear of slow subnormal numbers */
    x = ht_select_floats(x < farthest, x, farthest);
    ht_ints halvings = __builtin_convertvector(x * (float)(1 / G_LN2) + 0.5F, ht_ints);
    ht_floats rest = __builtin_convertvector(halvings, ht_floats) * (float)G_LN2 - x;
    ht_floats series = (ht_floats){0} + 1;
    for (int term = 7; term > 0; term--)
        series = 1 + series * (rest * (1 / (float)term));
    return (ht_floats)((ht_ints)series - (halvings << 23));
}

static void rbf(const float *point, const float *blocks, size_t block_count, size_t columns,
                float gamma, float *similarities) {
    enum {
        SUMS = 4
    };
    for (size_t first = 0; first < block_count * HT_RBF_BLOCK; first += SUMS * HT_FLOAT_LANES) {
        size_t within = first % HT_RBF_BLOCK;
        const float *others = blocks + (first - within) * columns + within;
        ht_floats squares[SUMS] = {{0}};
        for (size_t column = 0; column < columns; column++, others += HT_RBF_BLOCK)
            for (int i = 0; i < SUMS; i++) {
                ht_floats step = ht_load_floats(others + i * HT_FLOAT_LANES) - point[column];
                squares[i] += step * step;
            }
        for (int i = 0; i < SUMS; i++)
            ht_store_floats(similarities + first + i * HT_FLOAT_LANES,
                            exp_of_negative(squares[i] * gamma));
    }
}

const ht_model_kernels HT_KERNEL_TABLE(ht_model_kernel_table) = {best_splits, rbf};
