#include "classifiers/bins.h"

#include "classifiers/ranking.h"

static void bin_column(ht_bins *bins, const ht_matrix *values, size_t column, ht_keyed_row *items) {
    ht_sort_column(values, column, items);
    size_t distinct = 1;
    for (size_t i = 1; i < bins->rows; i++)
        distinct += items[i].key != items[i - 1].key;
    if (distinct > 1)
        bins->varying[bins->varying_count++] = (int)column;

    ht_bin_edges *edges = &bins->edges[column];
    for (size_t i = 0, rank = 0, previous = HT_BINS; i < bins->rows; i++) {
        rank += i > 0 && items[i].key != items[i - 1].key;
        size_t code = rank * HT_BINS / distinct;
        edges->highest[code] = HT_AT(values, items[i].row, column);
        if (code != previous)
            edges->lowest[code] = edges->highest[code];
        bins->codes[items[i].row * bins->columns + column] = (uint8_t)code;
        previous = code;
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

void ht_bins_free(ht_bins *bins) {
    g_free(bins->codes);
    g_free(bins->edges);
    g_free(bins->varying);
    g_free(bins);
}
