#include "classifiers/bins.h"

#include "classifiers/ranking.h"
#include "classifiers/tree.h"
#include "core/parallel.h"

enum {
    SAMPLED_ROWS = 4096,
    COLUMNS_AT_ONCE = 8, /* a cache line of values, whose searches overlap */
};

static void bin_column(ht_bins *bins, const ht_matrix *values, size_t column, ht_keyed_row *items) {
    ht_sort_column(values, column, items);
    size_t distinct = 1;
    for (size_t i = 1; i < bins->rows; i++)
        distinct += items[i].key != items[i - 1].key;
    if (distinct > 1)
        bins->varying[bins->varying_count++] = (int)column;

    ht_bin_edges *edges = &bins->edges[column];
    for (size_t code = 0; code < HT_BINS; code++)
        edges->highest[code] = -INFINITY;
    for (size_t i = 0, rank = 0; i < bins->rows;) {
        size_t code = rank * HT_BINS / distinct;
        edges->lowest[code] = HT_AT(values, items[i].row, column);
        for (; i < bins->rows && rank * HT_BINS < (code + 1) * distinct; i++) {
            bins->codes[items[i].row * bins->columns + column] = (uint8_t)code;
            rank += i + 1 < bins->rows && items[i + 1].key != items[i].key;
        }
        edges->highest[code] = HT_AT(values, items[i - 1].row, column);
    }
}

ht_bins *ht_bins_new(const ht_matrix *values) {
    ht_bins *bins = g_new(ht_bins, 1);
    *bins = (ht_bins){
        .rows = values->rows,
        .columns = values->columns,
        .codes = g_new(uint8_t, values->rows * values->columns),
        .edges = g_new0(ht_bin_edges, values->columns),
        .varying = g_new(int, values->columns),
    };
    g_autofree ht_keyed_row *items = g_new(ht_keyed_row, 2 * values->rows);
    for (size_t column = 0; column < values->columns; column++)
        bin_column(bins, values, column, items);
    return bins;
}

typedef struct {
    ht_bins *bins;
    const ht_matrix *values;
} recoding;

/* Gives each bin the highest value that belongs in it, and empties the edges. */
static void take_bounds(ht_bin_edges *edges, double *bounds) {
    double bound = -INFINITY;
    for (size_t code = 0; code < HT_BINS; code++) {
        bounds[code] = bound = MAX(edges->highest[code], bound);
        edges->lowest[code] = INFINITY;
        edges->highest[code] = -INFINITY;
    }
}

static void recode_columns(void *context, size_t group, G_GNUC_UNUSED int worker) {
    const recoding *job = context;
    size_t first = group * COLUMNS_AT_ONCE, columns = job->bins->columns;
    size_t lanes = MIN(COLUMNS_AT_ONCE, columns - first);
    ht_bin_edges *edges = job->bins->edges + first;
    double bounds[COLUMNS_AT_ONCE][HT_BINS] = {{0}}, values[COLUMNS_AT_ONCE] = {0};
    for (size_t lane = 0; lane < lanes; lane++)
        take_bounds(&edges[lane], bounds[lane]);
    for (size_t row = 0; row < job->bins->rows; row++) {
        const double *ahead = &HT_AT(job->values, MIN(row + 8, job->bins->rows - 1), first);
        __builtin_prefetch(ahead);
        __builtin_prefetch(ahead + lanes - 1);
        memcpy(values, &HT_AT(job->values, row, first), lanes * sizeof *values);
        size_t codes[COLUMNS_AT_ONCE] = {0};
#pragma GCC unroll 8
        for (size_t step = HT_BINS / 2; step > 0; step /= 2)
#pragma GCC unroll 8
            for (size_t lane = 0; lane < COLUMNS_AT_ONCE; lane++)
                codes[lane] += step * (values[lane] > bounds[lane][codes[lane] + step - 1]);
        for (size_t lane = 0; lane < lanes; lane++) {
            size_t code = codes[lane];
            job->bins->codes[row * columns + first + lane] = (uint8_t)code;
            edges[lane].lowest[code] = MIN(edges[lane].lowest[code], values[lane]);
            edges[lane].highest[code] = MAX(edges[lane].highest[code], values[lane]);
        }
    }
}

ht_bins *ht_bins_by_sample(const ht_matrix *values, int threads) {
    if (values->rows <= SAMPLED_ROWS)
        return ht_bins_new(values);
    int rows[SAMPLED_ROWS];
    ht_random random = {0};
    for (size_t i = 0; i < SAMPLED_ROWS; i++) {
        size_t first = i * values->rows / SAMPLED_ROWS, end = (i + 1) * values->rows / SAMPLED_ROWS;
        rows[i] = (int)(first + ht_random_below(&random, (uint32_t)(end - first)));
    }
    g_autoptr(ht_matrix) sample = ht_matrix_rows(values, rows, SAMPLED_ROWS);
    ht_bins *bins = ht_bins_new(sample);
    bins->rows = values->rows;
    bins->codes = g_realloc_n(bins->codes, bins->rows, bins->columns);
    ht_parallel_for((bins->columns + COLUMNS_AT_ONCE - 1) / COLUMNS_AT_ONCE, threads,
                    recode_columns, &(recoding){bins, values});
    return bins;
}

void ht_bins_free(ht_bins *bins) {
    g_free(bins->codes);
    g_free(bins->edges);
    g_free(bins->varying);
    g_free(bins);
}

void *ht_binned_rows_new(const ht_matrix *rows, const ht_model_settings *settings) {
    ht_binned_rows binned = {*settings, ht_bins_new(rows)};
    return g_memdup2(&binned, sizeof binned);
}

void ht_binned_rows_free(void *binned) {
    ht_bins_free(((ht_binned_rows *)binned)->bins);
    g_free(binned);
}

void ht_draw_columns(const ht_bins *bins, ht_random *random, int *columns, int first, int count) {
    for (int place = first; place < first + count; place++) {
        uint32_t pick = place + ht_random_below(random, bins->varying_count - place);
        int picked = columns[pick];
        columns[pick] = columns[place];
        columns[place] = picked;
    }
}

uint32_t ht_partition_rows(ht_coded_column column, int last_left_code, uint32_t *rows,
                           uint32_t count, uint32_t *spare, double *threshold) {
    uint32_t left_count = 0;
    /* Unsigned, so that the other side's distances wrap around to large numbers. */
    unsigned below = HT_BINS, above = HT_BINS;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = rows[i];
        int code = column.codes[row * column.stride];
        rows[left_count] = spare[i - left_count] = row;
        left_count += code <= last_left_code;
        below = MIN(below, (unsigned)(last_left_code - code));
        above = MIN(above, (unsigned)(code - last_left_code - 1));
    }
    memcpy(rows + left_count, spare, (count - left_count) * sizeof *rows);
    if (left_count > 0 && left_count < count)
        *threshold = ht_threshold_between(column.edges->highest[last_left_code - below],
                                          column.edges->lowest[last_left_code + 1 + above]);
    return left_count;
}
