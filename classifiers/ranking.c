/* Radix sort, since qsort here would cost as much as growing half a forest. The upper half of the
 * keys settles nearly all of the order, so the lower half is read only among its ties. */
#include "classifiers/ranking.h"

#include <string.h>

enum {
    HALF_BYTES = 4,
    MOST_INSERTED = 48,
};

/* A whole number that sorts as `value` does. */
static uint64_t key_of(double value) {
    value += 0.0; /* -0 becomes +0 */
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

static void sort_by_insertion(ht_keyed_row *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        ht_keyed_row item = items[i];
        size_t place = i;
        for (; place > 0 && items[place - 1].key > item.key; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

/* By the half of the keys that begins at bit `shift`. */
static void sort_by_half(ht_keyed_row *items, ht_keyed_row *spare, size_t count, int shift) {
    uint32_t starts[HALF_BYTES][UINT8_MAX + 2] = {{0}};
    for (size_t i = 0; i < count; i++)
#pragma GCC unroll 4
        for (int byte = 0; byte < HALF_BYTES; byte++)
            starts[byte][(uint8_t)(items[i].key >> (shift + 8 * byte)) + 1]++;
    for (int byte = 0; byte < HALF_BYTES; byte++, shift += 8) {
        for (int digit = 0; digit < UINT8_MAX; digit++)
            starts[byte][digit + 1] += starts[byte][digit];
        for (size_t i = 0; i < count; i++)
            spare[starts[byte][(uint8_t)(items[i].key >> shift)]++] = items[i];
        ht_keyed_row *sorted = spare;
        spare = items;
        items = sorted;
    }
}

void ht_sort_column(const ht_matrix *values, size_t column, ht_keyed_row *items) {
    size_t count = values->rows;
    for (size_t row = 0; row < count; row++)
        items[row] = (ht_keyed_row){key_of(HT_AT(values, row, column)), row};
    sort_by_half(items, items + count, count, 32);
    for (size_t first = 0, end; first < count; first = end) {
        uint64_t differences = 0;
        for (end = first + 1; end < count && (items[end].key ^ items[first].key) >> 32 == 0; end++)
            differences |= items[end].key ^ items[first].key;
        if (differences && end - first > MOST_INSERTED)
            sort_by_half(items + first, items + count, end - first, 0);
        else if (differences)
            sort_by_insertion(items + first, end - first);
    }
}
