#include "classifiers/ranking.h"

#include <string.h>

/* A whole number that sorts as `value` does. */
static uint64_t key_of(double value) {
    value += 0.0; /* -0 becomes +0 */
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

/* Radix sort, since qsort here would cost as much as growing half a forest. */
static void sort_by_key(ht_keyed_row *items, ht_keyed_row *spare, size_t count) {
    for (int shift = 0; shift < 64; shift += 8) {
        size_t starts[UINT8_MAX + 2] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(uint8_t)(items[i].key >> shift) + 1]++;
        for (int digit = 0; digit < UINT8_MAX; digit++)
            starts[digit + 1] += starts[digit];
        for (size_t i = 0; i < count; i++)
            spare[starts[(uint8_t)(items[i].key >> shift)]++] = items[i];
        ht_keyed_row *sorted = spare;
        spare = items;
        items = sorted;
    }
}

void ht_sort_column(const ht_matrix *values, size_t column, ht_keyed_row *items) {
    for (size_t row = 0; row < values->rows; row++)
        items[row] = (ht_keyed_row){key_of(HT_AT(values, row, column)), row};
    sort_by_key(items, items + values->rows, values->rows);
}
