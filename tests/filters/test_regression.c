#include "core/random.h"
#include "filters/regression_kernels.h"
#include "tests/support/check.h"

enum {
    MOST = 700
};

/* The weighted polynomial around one sample, by elimination on the normal equations. */
static void plain_fit(const ht_regression *fit, int axis, size_t at, int degree, double *terms) {
    const double *time = fit->fitted.time_seconds;
    long double rows[3][4] = {0};
    for (size_t i = 0; i < fit->fitted.count; i++) {
        long double u = (time[i] - time[at]) / fit->radius_seconds[at];
        if (fabsl(u) >= 1)
            continue;
        long double root = 1 - fabsl(u * u * u), powers[] = {1, u, u * u};
        long double weight = root * root * root * (fit->robustness ? fit->robustness[i] : 1);
        for (int row = 0; row <= degree; row++) {
            for (int column = 0; column <= degree; column++)
                rows[row][column] += weight * powers[row] * powers[column];
            rows[row][3] += weight * powers[row] * fit->measured[axis][i];
        }
    }
    for (int pivot = 0; pivot <= degree; pivot++)
        for (int row = 0; row <= degree; row++) {
            long double factor = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
            for (int column = 0; column < 4; column++)
                rows[row][column] -= factor * rows[pivot][column];
        }
    for (int row = 0; row <= degree; row++)
        terms[row] = (double)(rows[row][3] / rows[row][row]);
}

static void check_against_plain(const ht_regression *fit) {
    for (int isa = 0; isa <= (int)ht_cpu_best_isa(); isa++) {
        for (int axis = 0; axis < fit->fitted.axes; axis++)
            for (size_t i = 0; i < fit->fitted.count; i++)
                fit->fitted.position[axis][i] = fit->fitted.velocity[axis][i] = NAN;
        HT_SELECT_KERNELS(ht_regression_kernel_table, isa)->fit(fit);
        for (int axis = 0; axis < fit->fitted.axes; axis++)
            for (size_t i = 0; i<fit->fitted.count; i += fit->fitted.count> 50 ? 13 : 1) {
                double terms[3];
                plain_fit(fit, axis, i, fit->degree, terms);
                assert_close(fit->fitted.position[axis][i], terms[0], 1e-9);
                plain_fit(fit, axis, i, 2, terms);
                double velocity = fit->fitted.velocity[axis][i];
                if (!fit->robustness || !isnan(velocity))
                    assert_close(velocity * fit->radius_seconds[i], terms[1], 1e-8);
            }
    }
}

static void every_kernel_matches_the_plain_fit(G_GNUC_UNUSED void **state) {
    static const size_t counts[] = {5, 7, 8, 9, 15, 16, 17, 33, 191, 256, 417, MOST};
    double time[MOST], radius[MOST], robustness[MOST], values[3][3][MOST];
    ht_random random = ht_random_stream(1, 0);
    for (size_t round = 0; round < 4 * G_N_ELEMENTS(counts); round++) {
        size_t count = counts[round / 4];
        ht_regression fit = {
            .fitted = {.count = count, .axes = 1 + (int)(round % 3), .time_seconds = time},
            .radius_seconds = radius,
            .robustness = round % 2 ? robustness : NULL,
            .degree = 1 + (int)ht_random_below(&random, 2)};
        double reach = 0.02 + (round % 4 < 2 ? 0 : 0.001 * (double)count);
        for (size_t i = 0; i < count; i++) {
            /* Some times repeat, and the clock counts from 1970. */
            time[i] = i ? time[i - 1] + (i % 7 ? ht_random_uniform(&random, 1e-3, 3e-3) : 0) : 2e9;
            radius[i] = reach * ht_random_uniform(&random, 1, 1.2);
            robustness[i] = ht_random_uniform(&random, 0.2, 1);
            for (int axis = 0; axis < 3; axis++)
                values[0][axis][i] = 500 + 30 * ht_random_normal(&random);
        }
        for (int axis = 0; axis < 3; axis++) {
            fit.measured[axis] = values[0][axis];
            fit.fitted.position[axis] = values[1][axis];
            fit.fitted.velocity[axis] = values[2][axis];
        }
        check_against_plain(&fit);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_kernel_matches_the_plain_fit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
