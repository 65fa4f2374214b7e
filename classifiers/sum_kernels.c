#include "classifiers/sum_kernels.h"

#include "classifiers/examples.h"
#include "core/vector.h"

#include <stdbool.h>

/* So that a constant `width` unrolls its loops. */
#define INLINED static inline __attribute__((always_inline))

enum {
    WORD_BITS = 64,
    WORDS = HT_BINS / WORD_BITS,
    /* Most nodes are small and leave most bins empty, so they note which ones they fill. */
    SPARSE_BELOW_ROWS = 256,
    ROWS_AHEAD = 12,
};

typedef float two_floats __attribute__((vector_size(8), aligned(4), may_alias));
typedef float four_floats __attribute__((vector_size(16), aligned(4), may_alias));
typedef float eight_floats __attribute__((vector_size(32), aligned(4), may_alias));

INLINED void add_to(float *sums, const float *values, size_t width) {
    if (width == 2)
        *(two_floats *)sums += *(const two_floats *)values;
    else if (width == 4)
        *(four_floats *)sums += *(const four_floats *)values;
    else
        for (size_t i = 0; i < width; i += 8)
            *(eight_floats *)(sums + i) += *(const eight_floats *)(values + i);
}

/* Of all but the first, which is the weight. */
INLINED float sum_squares(const float *sums, size_t width) {
    if (width <= 4)
        return sums[1] * sums[1] + (width == 4 ? sums[2] * sums[2] + sums[3] * sums[3] : 0);
    eight_floats part = *(const eight_floats *)sums * (eight_floats){0, 1, 1, 1, 1, 1, 1, 1};
    eight_floats squares = part * part;
    for (size_t i = 8; i < width; i += 8) {
        part = *(const eight_floats *)(sums + i);
        squares += part * part;
    }
    four_floats half = (four_floats){squares[0], squares[1], squares[2], squares[3]} +
                       (four_floats){squares[4], squares[5], squares[6], squares[7]};
    return (half[0] + half[2]) + (half[1] + half[3]);
}

INLINED void fill_bins(const ht_sum_node *node, const int *columns, int lanes, size_t width,
                       float *histogram, uint64_t filled[][WORDS]) {
    const uint8_t *all_codes = node->bins->codes;
    size_t stride = node->bins->columns;
    for (size_t i = 0; i < node->count; i++) {
        const uint8_t *codes = all_codes + node->rows[i] * stride;
        float values[HT_MAX_OUTPUTS + 8];
        memcpy(values, node->values + i * width, width * sizeof *values);
#pragma GCC unroll 4
        for (int lane = 0; lane < lanes; lane++) {
            size_t code = codes[columns[lane]];
            add_to(histogram + ((size_t)lane * HT_BINS + code) * width, values, width);
            if (filled)
                filled[lane][code / WORD_BITS] |= UINT64_C(1) << code % WORD_BITS;
        }
    }
}

/* The targets sum to 0, so the right side's sums are the left's with the sign turned. */
INLINED void scan_bins(const ht_sum_node *node, int column, size_t width, float *cells,
                       const uint64_t *filled, ht_sum_split *best) {
    const float weight = node->weight, least = node->least_weight;
    float left[HT_MAX_OUTPUTS + 8], to_beat = best->score;
    memset(left, 0, width * sizeof *left);
    for (int word = 0; word < WORDS; word++)
        for (uint64_t bits = filled[word]; bits; bits &= bits - 1) {
            int code = word * WORD_BITS + __builtin_ctzll(bits);
            add_to(left, cells + code * width, width);
            memset(cells + code * width, 0, width * sizeof *cells);
            float right = weight - left[0], both = left[0] * right;
            float scaled = sum_squares(left, width) * weight;
            if (G_UNLIKELY((scaled > to_beat * both) & (left[0] >= least) & (right >= least))) {
                to_beat = scaled / both;
                *best = (ht_sum_split){to_beat, column, code};
            }
        }
}

INLINED void split_by_width(const ht_sum_node *node, const int *columns, int lanes, size_t width,
                            float *histogram, ht_sum_split *best) {
    uint64_t filled[HT_SUM_LANES][WORDS];
    bool is_sparse = node->count < SPARSE_BELOW_ROWS;
    memset(filled, is_sparse ? 0 : UINT8_MAX, sizeof filled);
    if (is_sparse)
        fill_bins(node, columns, lanes, width, histogram, filled);
    else
        fill_bins(node, columns, lanes, width, histogram, NULL);
    for (int lane = 0; lane < lanes; lane++)
        scan_bins(node, columns[lane], width, histogram + (size_t)lane * HT_BINS * width,
                  filled[lane], best);
}

static void split_targets(const ht_sum_node *node, const int *columns, int lanes, float *histogram,
                          ht_sum_split *best) {
    if (node->width == 2)
        split_by_width(node, columns, lanes, 2, histogram, best);
    else if (node->width == 4)
        split_by_width(node, columns, lanes, 4, histogram, best);
    else if (node->width == 8)
        split_by_width(node, columns, lanes, 8, histogram, best);
    else if (node->width == 16)
        split_by_width(node, columns, lanes, 16, histogram, best);
    else
        split_by_width(node, columns, lanes, node->width / 8 * 8, histogram, best);
}

INLINED void sum_lanes(const uint8_t *codes, const uint32_t *rows, const ht_gradient *gradients,
                       size_t count, int lanes, ht_gradient_histogram *histogram) {
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(codes + (size_t)rows[MIN(i + ROWS_AHEAD, count - 1)] * HT_SUM_LANES);
        const uint8_t *own = codes + (size_t)rows[i] * HT_SUM_LANES;
        two_floats gradient = *(const two_floats *)&gradients[i];
#pragma GCC unroll 16
        for (int lane = 0; lane < lanes; lane++)
            *(two_floats *)&histogram->cells[own[lane]][lane] += gradient;
    }
}

/* A lane of padding is the slowest, as all its rows wait for one cell. */
static void sum_gradients(const uint8_t *codes, const uint32_t *rows, const ht_gradient *gradients,
                          size_t count, size_t lanes, ht_gradient_histogram *histogram) {
    memset(histogram, 0, sizeof *histogram);
    if (lanes >= HT_SUM_LANES)
        sum_lanes(codes, rows, gradients, count, HT_SUM_LANES, histogram);
    else
        sum_lanes(codes, rows, gradients, count, (int)lanes, histogram);
}

static void subtract(ht_gradient_histogram *whole, const ht_gradient_histogram *part) {
    float *sums = (float *)whole;
    for (size_t i = 0; i < sizeof *whole / sizeof *sums; i += HT_FLOAT_LANES)
        ht_store_floats(sums + i,
                        ht_load_floats(sums + i) - ht_load_floats((const float *)part + i));
}

static ht_sum_split split_gradients(const ht_gradient_histogram *histogram, ht_gradient total) {
    float curvatures[HT_SUM_LANES] = {0}, pulls[HT_SUM_LANES] = {0}, scores[HT_SUM_LANES] = {0};
    int codes[HT_SUM_LANES] = {0};
    for (int code = 0; code < HT_BINS; code++)
#pragma omp simd
        for (int lane = 0; lane < HT_SUM_LANES; lane++) {
            float left = curvatures[lane] += histogram->cells[code][lane].curvature;
            float pull = pulls[lane] += histogram->cells[code][lane].pull;
            float right = total.curvature - left, other = total.pull - pull;
            float score = (pull * pull * (right + 1) + other * other * (left + 1)) /
                          ((left + 1) * (right + 1));
            bool is_better = (left >= 1) & (right >= 1) & (score > scores[lane]);
            scores[lane] = is_better ? score : scores[lane];
            codes[lane] = is_better ? code : codes[lane];
        }
    int top = 0;
    for (int lane = 1; lane < HT_SUM_LANES; lane++)
        top = scores[lane] > scores[top] ? lane : top;
    return (ht_sum_split){scores[top], top, codes[top]};
}

const ht_sum_kernels HT_KERNEL_TABLE(ht_sum_kernel_table) = {split_targets, sum_gradients, subtract,
                                                             split_gradients};
