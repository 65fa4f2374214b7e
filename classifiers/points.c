#include "classifiers/points.h"

#include "classifiers/packed.h"

static ht_points *allocate(size_t count, size_t columns) {
    ht_points *points = g_atomic_rc_box_new(ht_points);
    *points = (ht_points){
        .kernels = HT_SELECT_KERNELS(ht_model_kernel_table, ht_cpu_best_isa()),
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

float *ht_points_new_results(const ht_points *points) {
    return g_malloc_n(points->block_count * HT_POINT_BLOCK + points->columns, sizeof(float));
}

void ht_points_compare(const ht_points *points, const ht_likeness *likeness, const double *row,
                       float *results) {
    float *point = results + points->block_count * HT_POINT_BLOCK;
    for (size_t column = 0; column < points->columns; column++)
        point[column] = ht_single(row[column]);
    points->kernels->compare(point, points->blocks, points->block_count, points->columns, likeness,
                             results);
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
    ht_points *points = allocate(count, columns);
    for (size_t i = 0; i < count; i++)
        for (size_t column = 0; column < columns; column++)
            *cell(points, i, column) = values[i * columns + column];
    return points;
}
