/* The order is that of a breadth-first walk, as in Cuthill and McKee's method, from row to row
 * where both are terms of one sum. */
#include "classifiers/rebuilding.h"

#include "classifiers/strata.h"

#include <stdbool.h>

enum {
    WALKS = 3 /* each starts where the last one ended, which is at an edge of the data */
};

/* Fills `place_of`, and returns the row that came last. */
static int walk(const int *terms, const ht_strata *uses, int width, int start, int *place_of) {
    int size = uses->count, placed = 0;
    g_autofree int *order = g_new0(int, size);
    g_autofree bool *sum_done = g_new0(bool, size);
    for (int row = 0; row < size; row++)
        place_of[row] = -1;
    for (int next = 0; next < size; next++) {
        if (next == placed) {
            while (place_of[start] >= 0)
                start = (start + 1) % size;
            order[place_of[start] = placed++] = start;
        }
        for (int i = 0; i < ht_stratum_size(uses, order[next]); i++) {
            int sum = ht_stratum_rows(uses, order[next])[i] / width;
            for (int at = sum * width; !sum_done[sum] && at < (sum + 1) * width; at++)
                if (place_of[terms[at]] < 0)
                    order[place_of[terms[at]] = placed++] = terms[at];
            sum_done[sum] = true;
        }
    }
    return order[size - 1];
}

static int *band_ends(const int *terms, size_t size, size_t width) {
    int *ends = g_new0(int, size);
    for (const int *sum = terms; sum < terms + size * width; sum += width) {
        int low = sum[0], high = sum[0];
        for (size_t i = 1; i < width; i++) {
            low = MIN(low, sum[i]);
            high = MAX(high, sum[i]);
        }
        ends[low] = MAX(ends[low], high + 1);
    }
    for (size_t place = 1; place < size; place++)
        ends[place] = MAX(ends[place], ends[place - 1]);
    return ends;
}

ht_rebuilding ht_rebuilding_make(const ht_neighbour *neighbours, const ht_matrix *weights) {
    size_t size = weights->rows, count = weights->columns, width = count + 1;
    size_t term_count = size * width;
    ht_rebuilding made = {g_new(int, size), ht_matrix_new(size, width), g_new0(int, term_count),
                          NULL};
    for (size_t row = 0; row < size; row++)
        for (size_t i = 0; i < width; i++) {
            made.terms[row * width + i] = i ? neighbours[row * count + i - 1].row : (int)row;
            HT_AT(made.factors, row, i) = i ? -HT_AT(weights, row, i - 1) : 1;
        }
    g_auto(ht_strata) uses = ht_strata_make(made.terms, term_count, (int)size);
    for (int i = 0, start = 0; i < WALKS; i++)
        start = walk(made.terms, &uses, (int)width, start, made.place_of);
    for (size_t i = 0; i < term_count; i++)
        made.terms[i] = made.place_of[made.terms[i]];
    made.ends = band_ends(made.terms, size, width);
    return made;
}

void ht_rebuilding_clear(ht_rebuilding *rebuilding) {
    g_free(rebuilding->place_of);
    g_free(rebuilding->factors);
    g_free(rebuilding->terms);
    g_free(rebuilding->ends);
}
