#include "classifiers/bins.h"

#include <string.h>

typedef struct {
    uint64_t key;
    size_t row;
} keyed_row;

/* A whole number that sorts as `value` does. */
static uint64_t key_of(double value) {
    value += 0.0; /* -0 becomes +0 */
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

/* Radix sort, since qsort here would cost as much as growing half a forest. */
static void sort_by_key(keyed_row *items, keyed_row *spare, size_t count) {
    for (int shift = 0; shift < 64; shift += 8) {
        size_t starts[UINT8_MAX + 2] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(uint8_t)(items[i].key >> shift) + 1]++;
        for (int digit = 0; digit < UINT8_MAX; digit++)
            starts[digit + 1] += starts[digit];
        for (size_t i = 0; i < count; i++)
            spare[starts[(uint8_t)(items[i].key >> shift)]++] = items[i];
        keyed_row *sorted = spare;
        spare = items;
        items = sorted;
    }
}

static void bin_column(ht_bins *bins, const ht_matrix *values, size_t column, keyed_row *items) {
    for (size_t row = 0; row < bins->rows; row++)
        items[row] = (keyed_row){key_of(HT_AT(values, row, column)), row};
    sort_by_key(items, items + bins->rows, bins->rows);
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
    g_autofree keyed_row *items = g_new(keyed_row, 2 * values->rows);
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
