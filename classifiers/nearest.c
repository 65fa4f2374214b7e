/* Every distance is taken: with tens of columns, search trees visit most rows anyway. Unlike
 * knn.c this keeps double precision, which LLE needs on features in their own units. */
#include "classifiers/nearest.h"

#include "classifiers/embedding_kernels.h"
#include "core/parallel.h"

#include <stdbool.h>

typedef struct {
    const ht_embedding_kernels *kernels;
    const ht_matrix *queries;
    const double *blocks;
    size_t rows, block_count, count;
    bool skips_self;
    ht_matrix *squares; /* a row for each worker */
    ht_neighbour *found;
} search;

static void keep_nearest(const double *squares, size_t rows, size_t skipped, ht_neighbour *nearest,
                         size_t count) {
    size_t held = 0;
    double farthest = 0;
    for (size_t row = 0; row < rows; row++) {
        if (G_LIKELY(held == count && squares[row] >= farthest) || row == skipped)
            continue;
        size_t place = held < count ? held++ : count - 1;
        for (; place > 0 && nearest[place - 1].squared_distance > squares[row]; place--)
            nearest[place] = nearest[place - 1];
        nearest[place] = (ht_neighbour){squares[row], (int)row};
        farthest = nearest[held - 1].squared_distance;
    }
}

static void search_group(void *context, size_t group, int worker) {
    const search *job = context;
    size_t first = group * HT_DISTANCE_QUERIES, last = job->queries->rows - 1;
    const double *queries[HT_DISTANCE_QUERIES];
    for (size_t i = 0; i < HT_DISTANCE_QUERIES; i++)
        queries[i] = &HT_AT(job->queries, MIN(first + i, last), 0);
    double *squares = &HT_AT(job->squares, worker, 0);
    job->kernels->squared_distances(queries, job->blocks, job->block_count, job->queries->columns,
                                    squares);
    for (size_t i = 0; i < HT_DISTANCE_QUERIES && first + i <= last; i++)
        keep_nearest(squares + i * job->block_count * HT_DISTANCE_BLOCK, job->rows,
                     job->skips_self ? first + i : job->rows, job->found + (first + i) * job->count,
                     job->count);
}

ht_neighbour *ht_nearest_rows(const ht_matrix *rows, const ht_matrix *queries, size_t count,
                              int threads) {
    size_t block_count = (rows->rows + HT_DISTANCE_BLOCK - 1) / HT_DISTANCE_BLOCK;
    g_autoptr(ht_matrix) blocks = ht_matrix_new(block_count, rows->columns * HT_DISTANCE_BLOCK);
    for (size_t row = 0; row < rows->rows; row++)
        for (size_t column = 0; column < rows->columns; column++)
            HT_AT(blocks, row / HT_DISTANCE_BLOCK,
                  column * HT_DISTANCE_BLOCK + row % HT_DISTANCE_BLOCK) = HT_AT(rows, row, column);
    g_autoptr(ht_matrix) squares =
        ht_matrix_new(threads, block_count * HT_DISTANCE_BLOCK * HT_DISTANCE_QUERIES);
    search job = {
        .kernels = HT_SELECT_KERNELS(ht_embedding_kernel_table, ht_cpu_best_isa()),
        .queries = queries ? queries : rows,
        .blocks = blocks->values,
        .rows = rows->rows,
        .block_count = block_count,
        .count = count,
        .skips_self = !queries,
        .squares = squares,
    };
    job.found = g_new(ht_neighbour, job.queries->rows * count);
    ht_parallel_for((job.queries->rows + HT_DISTANCE_QUERIES - 1) / HT_DISTANCE_QUERIES, threads,
                    search_group, &job);
    return job.found;
}
