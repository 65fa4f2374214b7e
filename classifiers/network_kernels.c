#include "classifiers/network_kernels.h"

#include "core/vector.h"

enum {
    /* As many sums as the registers hold. */
    TILE_ROWS = 4,
    TILE_VECTORS = HT_VECTOR_BYTES == 64 ? 4 : 2,
    TALL_ROWS = HT_VECTOR_BYTES == 64 ? 8 : 6,
    ROW_VECTORS = HT_VECTOR_BYTES == 64 ? 4 : 8,
};

#define INLINED static inline __attribute__((always_inline))

INLINED void finish(const ht_layer_product *product, size_t row, size_t column, ht_floats sum) {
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

/* Inlined, so that constant `rows` and `vectors` keep the sums in registers. */
INLINED void multiply_tile(const ht_layer_product *product, size_t row, size_t column, int rows,
                           int vectors) {
    ht_floats sums[8][8];
    const float *left = product->left + row * product->left_row_step;
    const float *right = product->right + column;
    float *result = product->result + row * product->width + column;
#pragma GCC unroll 8
    for (int i = 0; i < rows; i++)
#pragma GCC unroll 8
        for (int j = 0; j < vectors; j++)
            sums[i][j] = product->accumulate
                             ? ht_load_floats(result + i * product->width + j * HT_FLOAT_LANES)
                             : (ht_floats){0};
    for (size_t step = 0; step < product->depth; step++) {
#pragma GCC unroll 8
        for (int i = 0; i < rows; i++)
#pragma GCC unroll 8
            for (int j = 0; j < vectors; j++)
                sums[i][j] +=
                    left[i * product->left_row_step] * ht_load_floats(right + j * HT_FLOAT_LANES);
        left += product->left_depth_step;
        right += product->width;
    }
#pragma GCC unroll 8
    for (int i = 0; i < rows; i++)
#pragma GCC unroll 8
        for (int j = 0; j < vectors; j++)
            finish(product, row + i, column + j * HT_FLOAT_LANES, sums[i][j]);
}

/* Covers the rows from `first` in strips of `rows`, while they last; gives the next row. */
INLINED size_t multiply_strips(const ht_layer_product *product, size_t first, size_t end, int rows,
                               int vectors) {
    size_t column = 0, tile_width = (size_t)vectors * HT_FLOAT_LANES;
    end -= (end - first) % rows;
    for (; column + tile_width <= product->width; column += tile_width)
        for (size_t row = first; row < end; row += rows)
            multiply_tile(product, row, column, rows, vectors);
    for (; column < product->width; column += HT_FLOAT_LANES)
        for (size_t row = first; row < end; row += rows)
            multiply_tile(product, row, column, rows, 1);
    return end;
}

static void multiply(const ht_layer_product *given) {
    const ht_layer_product product = *given; /* a copy, which no store can alias */
    size_t row = 0, end = product.rows;
    if (HT_VECTOR_BYTES < 64 || product.width < 4 * HT_FLOAT_LANES)
        row = multiply_strips(&product, row, end, TALL_ROWS, 2);
    row = multiply_strips(&product, row, end, TILE_ROWS, TILE_VECTORS);
    row = multiply_strips(&product, row, end, 2, 4);
    multiply_strips(&product, row, end, 1, ROW_VECTORS);
}

static float add_scaled(const float *values, size_t count, float factor, float *sums) {
    ht_floats squares = {0};
    for (size_t i = 0; i < count; i += HT_FLOAT_LANES) {
        ht_floats value = ht_load_floats(values + i);
        ht_store_floats(sums + i, ht_load_floats(sums + i) + factor * value);
        squares += value * value;
    }
    return ht_sum_floats(squares);
}

const ht_network_kernels HT_KERNEL_TABLE(ht_network_kernel_table) = {multiply, add_scaled};
