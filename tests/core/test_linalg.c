#include "core/linalg.h"
#include "core/parallel.h"
#include "core/random.h"
#include "tests/support/check.h"

#include <math.h>

static ht_matrix *noise(size_t rows, size_t columns, uint64_t seed) {
    ht_matrix *matrix = ht_matrix_new(rows, columns);
    ht_random random = ht_random_stream(seed, 0);
    for (size_t i = 0; i < rows * columns; i++)
        matrix->values[i] = ht_random_normal(&random);
    return matrix;
}

static void products_follow_the_definition(G_GNUC_UNUSED void **state) {
    const double left[] = {1, 2, 3, 4, 5, 6}, right[] = {1, 0, -1, 2, 1, 0};
    double result[] = {1, 1, 1, 1};
    ht_multiply_doubles((ht_product){2, 2, 3, .transpose_right = true, .scale = 2, .keep = 1}, left,
                        right, result);
    assert_memory_equal(result, ((double[]){-3, 9, -3, 27}), sizeof result);
    double strided[2];
    ht_multiply_doubles((ht_product){2, 1, 2, .transpose_left = true, .left_stride = 3, .scale = 1},
                        (double[]){1, 2, 3, 4, 5, 6}, (double[]){1, 10}, strided);
    assert_memory_equal(strided, ((double[]){41, 52}), sizeof strided);
}

/* The second-difference matrix has sines for eigenvectors. */
static void eigenpairs_are_the_known_ones(G_GNUC_UNUSED void **state) {
    const size_t size = 37;
    g_autoptr(ht_matrix) matrix = ht_matrix_new(size, size);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size; j++)
            HT_AT(matrix, i, j) = i == j ? 2 : i == j + 1 || j == i + 1;
    double values[3];
    g_autoptr(ht_matrix) vectors = ht_symmetric_eigen(matrix, 3, values);
    for (size_t rank = 0; rank < 3; rank++) {
        double angle = G_PI * (double)(rank + 1) / (double)(size + 1);
        assert_close(values[rank], 2 + 2 * cos(angle), 1e-12);
        for (size_t i = 0; i < size; i++)
            assert_close(HT_AT(vectors, rank, i) / HT_AT(vectors, rank, 0),
                         sin(angle * (double)(i + 1)) / sin(angle), 1e-9);
    }
}

static void solving_undoes_a_product(G_GNUC_UNUSED void **state) {
    g_autoptr(ht_matrix) tall = noise(90, 31, 1);
    g_autoptr(ht_matrix) symmetric = ht_matrix_gram(tall, false);
    g_autoptr(ht_matrix) truth = noise(3, 31, 2);
    g_autoptr(ht_matrix) sides = ht_matrix_product(truth, symmetric);
    assert_true(ht_cholesky(symmetric));
    ht_cholesky_solve(symmetric, sides->values, 3);
    for (size_t i = 0; i < truth->rows * truth->columns; i++)
        assert_close(sides->values[i], truth->values[i], 1e-10);
    HT_AT(symmetric, 5, 5) = -1;
    assert_false(ht_cholesky(symmetric));
}

static void decompose(void *results, size_t index, G_GNUC_UNUSED int worker) {
    g_autoptr(ht_matrix) rows = noise(150, 70, 3);
    g_autoptr(ht_matrix) symmetric = ht_matrix_gram(rows, true);
    double values[5];
    ((ht_matrix **)results)[index] = ht_symmetric_eigen(symmetric, 5, values);
}

static void many_threads_get_the_same_bits(G_GNUC_UNUSED void **state) {
    ht_matrix *results[70];
    ht_parallel_for(G_N_ELEMENTS(results), G_N_ELEMENTS(results), decompose, results);
    for (size_t i = G_N_ELEMENTS(results); i-- > 0;) {
        assert_memory_equal(results[i]->values, results[0]->values, sizeof(double[5][150]));
        g_free(results[i]);
    }
}

static void no_threads_are_left_running(G_GNUC_UNUSED void **state) {
    ht_error error;
    assert_true(ht_linalg_load(&error));
    g_autofree char *status = NULL;
    assert_true(g_file_get_contents("/proc/self/status", &status, NULL, NULL));
    assert_contains(status, "Threads:\t1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_follow_the_definition),
        cmocka_unit_test(eigenpairs_are_the_known_ones),
        cmocka_unit_test(solving_undoes_a_product),
        cmocka_unit_test(no_threads_are_left_running),
        cmocka_unit_test(many_threads_get_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
