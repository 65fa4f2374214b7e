#include "classifiers/points.h"

#include "classifiers/packed.h"

#include <math.h>

static ht_points *allocate(size_t count, size_t columns) {
    ht_points *points = g_atomic_rc_box_new(ht_points);
    *points = (ht_points){
        .kernels = ht_best_model_kernels(),
        .count = count,
        .columns = columns,
        .block_count = count / HT_POINT_BLOCK + 1,
    };
    points->blocks =
        g_aligned_alloc0(points->block_count * columns, sizeof(float[HT_POINT_BLOCK]), 64);
    return points;
}

static float *cell(const ht_points *points, size_t point, size_t column) {
    size_t within = point % HT_POINT_BLOCK;
    return points->blocks + (point - within) * points->columns + column * HT_POINT_BLOCK + within;
}

ht_points *ht_points_new(const ht_matrix *table, const int *rows, size_t count) {
    ht_points *points = allocate(count, table->columns);
    for (size_t i = 0; i < count; i++)
        for (size_t column = 0; column < table->columns; column++)
            *cell(points, i, column) = ht_single(HT_AT(table, rows ? (size_t)rows[i] : i, column));
    return points;
}

ht_points *ht_points_ref(ht_points *points) {
    return g_atomic_rc_box_acquire(points);
}

static void clear(void *points) {
    g_aligned_free(((ht_points *)points)->blocks);
}

void ht_points_unref(ht_points *points) {
    g_atomic_rc_box_release_full(points, clear);
}

size_t ht_points_result_bytes(const ht_points *points) {
    return (points->block_count * HT_POINT_BLOCK + points->columns) * sizeof(float);
}

void ht_points_compare(const ht_points *points, const ht_likeness *likeness, const double *row,
                       float *results) {
    float *point = results + points->block_count * HT_POINT_BLOCK;
    ht_singles(row, points->columns, point);
    points->kernels->compare(point, points->blocks, points->block_count, points->columns, likeness,
                             results);
}

/* A few blocks at a time meet a batch of rows, and so are read from the cache for most of them. */
void ht_points_compare_all(const ht_points *points, const ht_likeness *likeness, ht_row_run rows,
                           void (*take)(void *context, size_t row, const float *results),
                           void *context) {
    const size_t batch = (size_t)4 * HT_ROWS_AT_ONCE, columns = points->columns;
    const size_t stride = points->block_count * HT_POINT_BLOCK, span = 1 + 128 / columns;
    g_autofree float *rounded = g_new0(float, batch *columns);
    g_autofree float *results = g_new(float, batch *stride);
    for (size_t first = 0; first < rows.count; first += batch) {
        size_t count = MIN(batch, rows.count - first);
        ht_singles(rows.values + first * columns, count * columns, rounded);
        for (size_t block = 0; block < points->block_count; block += span)
            for (size_t row = 0; row < count; row += HT_ROWS_AT_ONCE)
                points->kernels->compare_several(
                    rounded + row * columns, cell(points, block * HT_POINT_BLOCK, 0),
                    MIN(span, points->block_count - block), columns, likeness,
                    results + row * stride + block * HT_POINT_BLOCK, stride);
        for (size_t row = 0; row < count; row++)
            take(context, first + row, results + row * stride);
    }
}

json_t *ht_points_save(const ht_points *points) {
    g_autofree float *values = g_new(float, points->count * points->columns);
    for (size_t i = 0; i < points->count; i++)
        for (size_t column = 0; column < points->columns; column++)
            values[i * points->columns + column] = *cell(points, i, column);
    return ht_pack(values, points->count * points->columns, sizeof *values);
}

ht_points *ht_points_load(const json_t *saved, size_t columns) {
    size_t count = 0;
    g_autofree float *values = ht_unpack_any(saved, columns * sizeof *values, &count);
    if (!values)
        return NULL;
    for (size_t i = 0; i < count * columns; i++)
        if (!isfinite(values[i]))
            return NULL;
    ht_points *points = allocate(count, columns);
    for (size_t i = 0; i < count; i++)
        for (size_t column = 0; column < columns; column++)
            *cell(points, i, column) = values[i * columns + column];
    return points;
}
