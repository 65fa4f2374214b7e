/* A column joins the cluster with which its weakest rank correlation is strongest, if that is
 * strong enough. Asking it of every member keeps chains of correlations from joining everything. */
#include "classifiers/clusters.h"

#include "classifiers/bins.h"
#include "classifiers/scaling.h"

#include <math.h>

static const double least_correlation = 0.7;

enum {
    MAX_ROWS = 2000
};

/* A row for each column: its ranks, centred and of length 1 (or 0 if it is constant). */
static ht_matrix *unit_ranks(const ht_matrix *features) {
    size_t count = MIN(features->rows, MAX_ROWS);
    g_autofree int *rows = g_new(int, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = (int)(i * features->rows / count);
    g_autofree ht_column_scale *scales = ht_scales_fit(features, rows, count);
    g_autoptr(ht_matrix) filled = ht_scales_apply(scales, features, rows, count);
    g_autoptr(ht_bins) bins = ht_bins_new(filled);
    ht_matrix *ranks = ht_matrix_new(features->columns, count);
    for (int i = 0; i < bins->varying_count; i++) {
        const uint8_t *codes = bins->codes + bins->varying[i];
        double sum = 0, squares = 0;
        for (size_t row = 0; row < count; row++) {
            double code = codes[row * bins->columns];
            sum += code;
            squares += code * code;
        }
        double mean = sum / (double)count, length = sqrt(squares - sum * mean);
        for (size_t row = 0; row < count; row++)
            HT_AT(ranks, bins->varying[i], row) = (codes[row * bins->columns] - mean) / length;
    }
    return ranks;
}

int *ht_correlated_clusters(const ht_matrix *features) {
    g_autoptr(ht_matrix) ranks = unit_ranks(features);
    int *clusters = g_new(int, features->columns);
    g_autofree double *weakest = g_new(double, features->columns);
    for (size_t column = 0; column < features->columns; column++) {
        for (size_t other = 0; other < column; other++) {
            double correlation = 0;
            for (size_t i = 0; i < ranks->columns; i++)
                correlation += HT_AT(ranks, column, i) * HT_AT(ranks, other, i);
            weakest[other] = clusters[other] == (int)other;
            weakest[clusters[other]] = MIN(weakest[clusters[other]], fabs(correlation));
        }
        weakest[column] = least_correlation;
        clusters[column] = (int)column;
        for (size_t other = 0; other < column; other++)
            if (weakest[other] > weakest[clusters[column]])
                clusters[column] = (int)other;
    }
    return clusters;
}
