/* Linear systems of a few unknowns in inner loops, where a call to core/linalg.h would cost more
 * than the arithmetic. */
#ifndef HT_CORE_SMALL_SOLVE_H
#define HT_CORE_SMALL_SOLVE_H

#include <math.h>
#include <stdbool.h>

static inline double ht_sum_of_products(const double *a, const double *b, int first, int end) {
    if (first >= end)
        return 0;
    double sums[4] = {0};
    int i = first;
    for (; i + 4 <= end; i += 4)
        for (int lane = 0; lane < 4; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (; i < end; i++)
        sums[0] += a[i] * b[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* Replaces `side` by the x for which matrix * x = side, by Cholesky's method. Reads the lower
 * triangle of the symmetric matrix, whose rows are `stride` apart, and spoils it. An unknown that
 * the matrix leaves open becomes 0, and the result is then false. */
static inline bool ht_solve_small(double *matrix, int stride, int count, double *side) {
    bool is_definite = true;
    for (int i = 0; i < count; i++) {
        double *row = matrix + i * stride;
        for (int j = 0; j < i; j++) {
            const double *earlier = matrix + j * stride;
            row[j] = (row[j] - ht_sum_of_products(row, earlier, 0, j)) * earlier[j];
        }
        double square = row[i] - ht_sum_of_products(row, row, 0, i);
        is_definite &= square > 0;
        row[i] = square > 0 ? 1 / sqrt(square) : 0; /* the diagonal is kept as its inverse */
        side[i] = (side[i] - ht_sum_of_products(row, side, 0, i)) * row[i];
    }
    for (int i = count - 1; i >= 0; i--) {
        side[i] *= matrix[i * stride + i];
        for (int j = 0; j < i; j++)
            side[j] -= matrix[i * stride + j] * side[i];
    }
    return is_definite;
}

#endif
