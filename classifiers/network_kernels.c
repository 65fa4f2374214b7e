#include "classifiers/network_kernels.h"

#include "core/vector.h"

enum {
    /* As many sums as the registers hold. */
    TILE_ROWS = HT_VECTOR_BYTES == 64 ? 8 : 6,
    TILE_VECTORS = 2,
};

static inline void finish(const ht_product *product, size_t row, size_t column, ht_floats sum) {
    const ht_floats zero = {0};
    size_t place = row * product->width + column;
    if (product->bias)
        sum += ht_load_floats(product->bias + column);
    if (product->rectify)
        sum = ht_select_floats(sum > zero, sum, zero);
    if (product->gate)
        sum = ht_select_floats(ht_load_floats(product->gate + place) > zero, sum, zero);
    ht_store_floats(product->result + place, sum);
}

/* Inlined, so that a constant `vectors` keeps the sums in registers. A tile that overhangs repeats
 * the last row. */
static inline __attribute__((always_inline)) void
multiply_tile(const ht_product *product, size_t first_row, size_t column, int vectors) {
    ht_floats sums[TILE_ROWS][TILE_VECTORS];
    const float *left[TILE_ROWS], *right = product->right + column;
#pragma GCC unroll 8
    for (int i = 0; i < TILE_ROWS; i++) {
        left[i] = product->left + MIN(first_row + i, product->rows - 1) * product->left_row_step;
        sums[i][0] = sums[i][1] = (ht_floats){0};
    }
    for (size_t step = 0; step < product->depth; step++, right += product->width) {
#pragma GCC unroll 8
        for (int i = 0; i < TILE_ROWS; i++)
            for (int j = 0; j < vectors; j++)
                sums[i][j] += left[i][step * product->left_depth_step] *
                              ht_load_floats(right + j * HT_FLOAT_LANES);
    }
#pragma GCC unroll 8
    for (int i = 0; i < TILE_ROWS; i++)
        for (int j = 0; j < vectors; j++)
            finish(product, MIN(first_row + i, product->rows - 1), column + j * HT_FLOAT_LANES,
                   sums[i][j]);
}

static void multiply(const ht_product *given) {
    const ht_product product = *given; /* a copy, which no store can alias */
    for (size_t column = 0; column < product.width; column += TILE_VECTORS * HT_FLOAT_LANES)
        for (size_t row = 0; row < product.rows; row += TILE_ROWS)
            if (column + HT_FLOAT_LANES < product.width)
                multiply_tile(&product, row, column, TILE_VECTORS);
            else
                multiply_tile(&product, row, column, 1);
}

static float penalise(const float *weights, size_t count, float factor, float *gradients) {
    ht_floats squares = {0};
    for (size_t i = 0; i < count; i += HT_FLOAT_LANES) {
        ht_floats weight = ht_load_floats(weights + i);
        ht_store_floats(gradients + i, ht_load_floats(gradients + i) + factor * weight);
        squares += weight * weight;
    }
    return ht_sum_floats(squares);
}

const ht_network_kernels HT_KERNEL_TABLE(ht_network_kernel_table) = {multiply, penalise};
