/* Block Davidson iteration on M = (I - W)'(I - W): the best vectors within a growing basis are
 * taken, and what they still miss, divided by M, joins the basis. Dividing by M, through one
 * Cholesky factor, brings out the least eigenvalues in about ten rounds however close to 0 they
 * are.
 */
#include "classifiers/spectrum.h"

#include "core/linalg.h"
#include "core/random.h"

#include <math.h>
#include <string.h>

enum {
    MOST_ROUNDS = 40
};

/* A vector is found when its residual is below both, summed; the first is per eigenvalue. */
static const double relative_tolerance = 1e-6, absolute_tolerance = 1e-13;

typedef struct {
    const ht_rebuilding *rows;
    ht_matrix *basis;  /* orthonormal rows, each of mean 0; has room to grow */
    ht_matrix *images; /* -M times each, so that the eigenvalues sought are the largest */
} subspace;

static void add_row_to_matrix(const ht_rebuilding *rows, size_t row, ht_matrix *matrix) {
    const int *terms = rows->terms + row * rows->factors->columns;
    const double *factors = &HT_AT(rows->factors, row, 0);
    for (size_t i = 0; i < rows->factors->columns; i++)
        for (size_t j = i; j < rows->factors->columns; j++)
            HT_AT(matrix, MIN(terms[i], terms[j]), MAX(terms[i], terms[j])) +=
                factors[i] * factors[j];
}

/* M is singular, so it gets the least shift that rounding allows. */
static ht_matrix *factorise(const ht_rebuilding *rows) {
    size_t size = rows->factors->rows;
    for (int power = -12;; power += 2) {
        g_autoptr(ht_matrix) matrix = ht_matrix_new(size, size);
        for (size_t row = 0; row < size; row++) {
            add_row_to_matrix(rows, row, matrix);
            HT_AT(matrix, row, row) += pow(10, power);
        }
        if (ht_banded_cholesky(matrix, rows->ends) || power >= 0)
            return g_steal_pointer(&matrix);
    }
}

static void image_of(const ht_rebuilding *rows, const double *vector, double *image) {
    size_t count = rows->factors->columns;
    for (size_t row = 0; row < rows->factors->rows; row++) {
        const int *terms = rows->terms + row * count;
        const double *factors = &HT_AT(rows->factors, row, 0);
        double miss = 0;
        for (size_t i = 0; i < count; i++)
            miss += factors[i] * vector[terms[i]];
        for (size_t i = 0; i < count; i++)
            image[terms[i]] -= factors[i] * miss;
    }
}

static double length_of(const double *vector, size_t size) {
    double squares = 0;
    for (size_t i = 0; i < size; i++)
        squares += vector[i] * vector[i];
    return sqrt(squares);
}

/* Takes from each vector its mean, and its parts along the basis from row `first` on. */
static void project_out(const ht_matrix *basis, size_t first, double *vectors, size_t count) {
    size_t size = basis->columns, known = basis->rows - first;
    for (double *vector = vectors; vector < vectors + count * size; vector += size) {
        double sum = 0;
        for (size_t i = 0; i < size; i++)
            sum += vector[i];
        for (size_t i = 0; i < size; i++)
            vector[i] -= sum / (double)size;
    }
    if (known == 0)
        return;
    g_autofree double *parts = g_new(double, count *known);
    ht_multiply_doubles((ht_product){count, known, size, .transpose_right = true, .scale = 1},
                        vectors, &HT_AT(basis, first, 0), parts);
    ht_multiply_doubles((ht_product){count, size, known, .scale = -1, .keep = 1}, parts,
                        &HT_AT(basis, first, 0), vectors);
}

/* Twice, since rounding in the first pass can be all that is left of a vector. */
static void extend(subspace *space, ht_matrix *directions) {
    ht_matrix *basis = space->basis;
    size_t size = basis->columns, known = basis->rows;
    size_t count = MIN(directions->rows, size - 1 - known);
    double *added = &HT_AT(basis, known, 0);
    memcpy(added, directions->values, count * size * sizeof *added);
    for (int pass = 0; pass < 2; pass++) {
        basis->rows = known;
        project_out(basis, 0, added, count);
        for (double *vector = added; vector < added + count * size; vector += size, basis->rows++) {
            project_out(basis, known, vector, 1);
            double length = length_of(vector, size);
            for (size_t i = 0; length > 0 && i < size; i++)
                vector[i] /= length;
        }
    }
    for (size_t row = known; row < basis->rows; row++)
        image_of(space->rows, &HT_AT(basis, row, 0), &HT_AT(space->images, row, 0));
    space->images->rows = basis->rows;
}

/* Gives the `count` best vectors, and leaves in `residuals` those of the ones not yet found. */
static ht_matrix *best_within(const subspace *space, size_t count, ht_matrix *residuals) {
    g_autoptr(ht_matrix) reduced = ht_matrix_row_products(space->basis, space->images);
    g_autofree double *values = g_new(double, count);
    g_autoptr(ht_matrix) mixtures = ht_symmetric_eigen(reduced, count, values);
    g_autoptr(ht_matrix) images = ht_matrix_product(mixtures, space->images);
    ht_matrix *vectors = ht_matrix_product(mixtures, space->basis);
    residuals->rows = 0;
    for (size_t row = 0; row < count; row++) {
        double *residual = &HT_AT(residuals, residuals->rows, 0);
        for (size_t i = 0; i < vectors->columns; i++)
            residual[i] = HT_AT(images, row, i) - values[row] * HT_AT(vectors, row, i);
        residuals->rows += length_of(residual, vectors->columns) >
                           relative_tolerance * fabs(values[row]) + absolute_tolerance;
    }
    return vectors;
}

ht_matrix *ht_best_rebuilt_vectors(const ht_rebuilding *rows, size_t count) {
    size_t size = rows->factors->rows, room = MIN(size - 1, MOST_ROUNDS * count);
    g_autoptr(ht_matrix) basis = ht_matrix_new(room, size), images = ht_matrix_new(room, size);
    basis->rows = images->rows = 0;
    subspace space = {rows, basis, images};
    g_autoptr(ht_matrix) factor = factorise(rows), directions = ht_matrix_new(count, size);
    ht_random random = ht_random_stream(0, 0);
    for (size_t i = 0; i < count * size; i++)
        directions->values[i] = ht_random_uniform(&random, -1, 1);
    ht_matrix *vectors = NULL;
    for (int round = 0; round < MOST_ROUNDS && directions->rows && basis->rows < room; round++) {
        if (round > 0)
            ht_banded_solve(factor, rows->ends, directions->values, directions->rows);
        extend(&space, directions);
        g_free(vectors);
        vectors = best_within(&space, count, directions);
    }
    return vectors;
}
