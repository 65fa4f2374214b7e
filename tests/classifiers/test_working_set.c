#include "classifiers/working_set.h"
#include "core/matrix.h"
#include "core/random.h"
#include "tests/support/check.h"

#include <math.h>

/* Gaussian, or else linear and so of low rank. Some rows are alike. */
static float *random_kernel(size_t rows, bool is_linear, ht_random *random, double *signal) {
    g_autoptr(ht_matrix) points = ht_matrix_new(rows, 3);
    for (size_t i = 0; i < 3 * rows; i++)
        points->values[i] = round(3 * ht_random_normal(random)) / 3;
    float *kernel = g_new(float, rows *rows);
    for (size_t i = 0; i < rows * rows; i++) {
        double product = 0, squares = 0;
        for (size_t axis = 0; axis < 3; axis++) {
            double a = HT_AT(points, i / rows, axis), b = HT_AT(points, i % rows, axis);
            product += a * b;
            squares += (a - b) * (a - b);
        }
        kernel[i] = (float)(is_linear ? product : exp(-squares / 3));
        signal[i / rows] = HT_AT(points, i / rows, 0);
    }
    return kernel;
}

/* These conditions prove the optimum of a convex problem. */
static void check_optimum(const ht_dual *dual) {
    g_autofree double *values = g_new(double, dual->count);
    double offset = NAN, sum = 0;
    assert_true(ht_solve_by_working_sets(dual, values, &offset));
    for (size_t i = 0; i < dual->count; i++) {
        double slope = dual->slopes[i] - offset;
        for (size_t j = 0; j < dual->count; j++)
            slope += dual->kernel[i % dual->rows * dual->rows + j % dual->rows] * values[j];
        double low = fmin(dual->limits[i], 0), high = fmax(dual->limits[i], 0);
        assert_true(values[i] >= low && values[i] <= high);
        assert_true(values[i] == high || slope > -1e-3);
        assert_true(values[i] == low || slope < 1e-3);
        sum += values[i];
    }
    assert_close(sum, 0, 1e-7);
}

static void classes_and_numbers_reach_the_optimum(G_GNUC_UNUSED void **state) {
    enum {
        MOST = 150
    };
    ht_random random = {1};
    for (int attempt = 0; attempt < 40; attempt++) {
        size_t rows = attempt < 4 ? 2 : 2 + ht_random_below(&random, MOST - 1);
        double signal[MOST], slopes[2 * MOST], limits[2 * MOST];
        g_autofree float *kernel = random_kernel(rows, attempt % 2, &random, signal);
        double cost = pow(10, ht_random_uniform(&random, -3, 1));
        double other_cost = cost / pow(10, ht_random_uniform(&random, 0, 1));
        bool has_classes = attempt % 4 < 2;
        for (size_t i = 0; i < rows; i++) {
            double target = signal[i] + ht_random_normal(&random);
            bool is_first = i < 2 ? i == 0 : target > 1;
            slopes[i] = has_classes ? (is_first ? -1 : 1) : 0.1 - target;
            limits[i] = has_classes && !is_first ? -other_cost : cost;
            slopes[rows + i] = -0.1 - target;
            limits[rows + i] = -cost;
        }
        check_optimum(&(ht_dual){kernel, rows, has_classes ? rows : 2 * rows, slopes, limits});
    }
}

static void a_problem_of_wild_scale_is_declined(G_GNUC_UNUSED void **state) {
    ht_dual dual = {(float[]){1e20F, 0, 0, 1}, 2, 2, (double[]){-1, 1}, (double[]){1, -1}};
    assert_false(ht_solve_by_working_sets(&dual, (double[2]){0}, &(double){0}));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(classes_and_numbers_reach_the_optimum),
                                       cmocka_unit_test(a_problem_of_wild_scale_is_declined)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
