#include "classifiers/strata.h"

ht_strata ht_strata_make(const int *keys, size_t rows, int count) {
    ht_strata strata = {count, g_new(int, rows), g_new0(int, count + 1)};
    for (size_t row = 0; row < rows; row++)
        strata.starts[keys[row]]++;
    for (int key = 0; key < count; key++)
        strata.starts[key + 1] += strata.starts[key];
    for (size_t row = rows; row-- > 0;)
        strata.rows[--strata.starts[keys[row]]] = (int)row;
    return strata;
}

void ht_strata_clear(ht_strata *strata) {
    g_free(strata->rows);
    g_free(strata->starts);
}
