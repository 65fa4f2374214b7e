#include "classifiers/model_kernels.h"
#include "core/random.h"
#include "tests/support/check.h"

#include <math.h>
#include <stdbool.h>

static double plain_purity(const float *histogram, int class_count, const float *totals, int lane,
                           int last_left_bin, double least_weight) {
    double weights[2] = {0}, squares[2] = {0};
    for (int label = 0; label < class_count; label++) {
        double left = 0;
        for (int bin = 0; bin <= last_left_bin; bin++)
            left += histogram[(bin * class_count + label) * HT_SPLIT_LANES + lane];
        weights[0] += left;
        weights[1] += totals[label] - left;
        squares[0] += left * left;
        squares[1] += pow(totals[label] - left, 2);
    }
    return MIN(weights[0], weights[1]) < least_weight
               ? 0
               : squares[0] / weights[0] + squares[1] / weights[1];
}

static void check_splits(const ht_model_kernels *kernels, ht_random *random) {
    int bins = 1 + (int)ht_random_below(random, 70), classes = 2 + (int)ht_random_below(random, 4);
    float least_weight = 1 + (float)ht_random_below(random, 9), totals[5] = {0};
    size_t cells = (size_t)bins * classes * HT_SPLIT_LANES;
    g_autofree float *histogram = g_new0(float, cells);
    for (int row = (int)ht_random_below(random, 60); row >= 0; row--) {
        uint32_t label = ht_random_below(random, classes);
        totals[label] += 2;
        for (int lane = 0; lane < HT_SPLIT_LANES; lane++)
            histogram[(ht_random_below(random, bins) * classes + label) * HT_SPLIT_LANES + lane] +=
                2;
    }
    g_autofree float *scanned = g_memdup2(histogram, cells * sizeof(float));
    ht_splits splits;
    kernels->best_splits(scanned, bins, classes, totals, least_weight, &splits);
    for (int lane = 0; lane < HT_SPLIT_LANES; lane++) {
        double best = 0;
        for (int bin = 0; bin < bins; bin++)
            best = fmax(best, plain_purity(histogram, classes, totals, lane, bin, least_weight));
        assert_close(splits.purity[lane], best, 1e-4);
        int chosen = splits.last_left_bin[lane];
        assert_close(plain_purity(histogram, classes, totals, lane, chosen, least_weight), best,
                     1e-4);
    }
    for (size_t i = 0; i < cells; i++)
        assert_close(scanned[i], 0, 0);
}

static double plain_likeness(const ht_likeness *likeness, double squares, double product) {
    double inner = likeness->gamma * product + likeness->offset;
    const double values[] = {
        [HT_LIKENESS_RBF] = exp(-likeness->gamma * squares),
        [HT_LIKENESS_LINEAR] = product,
        [HT_LIKENESS_POLYNOMIAL] = pow(inner, likeness->degree),
        [HT_LIKENESS_SIGMOID] = tanh(inner),
        [HT_LIKENESS_DISTANCE] = squares,
    };
    return values[likeness->kind];
}

static void check_compare(const ht_model_kernels *kernels, ht_likeness_kind kind,
                          ht_random *random) {
    size_t columns = 1 + ht_random_below(random, 45), blocks = 1 + ht_random_below(random, 3);
    bool is_rbf = kind == HT_LIKENESS_RBF;
    ht_likeness likeness = {kind, (float)pow(10, ht_random_uniform(random, -3, is_rbf ? 1 : 0)),
                            (float)ht_random_normal(random), 1 + (int)ht_random_below(random, 4)};
    size_t count = blocks * HT_POINT_BLOCK;
    g_autofree float *point = g_new0(float, (count + 1) * columns), *result = g_new(float, count);
    for (size_t i = 0; i < (count + 1) * columns; i++)
        point[i] = (float)ht_random_normal(random);
    const float *others = point + columns;
    kernels->compare(point, others, blocks, columns, &likeness, result);
    for (size_t i = 0; i < count; i++) {
        double squares = 0, product = 0;
        for (size_t column = 0; column < columns; column++) {
            double other = others[(i / HT_POINT_BLOCK * columns + column) * HT_POINT_BLOCK +
                                  i % HT_POINT_BLOCK];
            squares += pow(other - point[column], 2);
            product += other * point[column];
        }
        double expected = plain_likeness(&likeness, squares, product);
        assert_close(result[i], expected, is_rbf ? 5e-7 : 1e-5 * (1 + fabs(expected)));
    }
}

static void check_least(const ht_model_kernels *kernels, ht_random *random) {
    int count = 1 + (int)ht_random_below(random, 150), found = 0;
    int wanted = 1 + (int)ht_random_below(random, MIN(count, 20));
    g_autofree float *values = g_new(float, count);
    g_autofree int *places = g_new(int, wanted);
    for (int i = 0; i < count; i++)
        values[i] = (float)ht_random_below(random, 30);
    kernels->least(values, count, wanted, places);
    for (int value = 0; value < 30; value++)
        for (int i = 0; i < count && found < wanted; i++)
            if (values[i] == (float)value)
                assert_int_equal(places[found++], i);
}

static void check_descent(const ht_model_kernels *kernels, ht_random *random) {
    enum {
        MOST = 40
    };
    size_t count = 1 + ht_random_below(random, MOST);
    double values[MOST], limits[MOST], before[MOST], gradient[MOST];
    float line[MOST], rises[MOST], falls[MOST];
    for (size_t i = 0; i < count; i++) {
        limits[i] = ht_random_normal(random);
        values[i] = limits[i] * ht_random_below(random, 3) / 2;
        gradient[i] = before[i] = ht_random_normal(random);
        line[i] = (float)ht_random_normal(random);
    }
    kernels->add_scaled(gradient, 0.3, line, count);
    kernels->open_slopes(values, limits, gradient, count, rises, falls);
    for (size_t i = 0; i < count; i++) {
        assert_close(gradient[i], before[i] + 0.3 * line[i], 1e-14);
        assert_true(rises[i] == (values[i] < fmax(limits[i], 0) ? (float)gradient[i] : INFINITY));
        assert_true(falls[i] == (values[i] > fmin(limits[i], 0) ? (float)-gradient[i] : INFINITY));
    }
}

static void kernels_match_their_plain_forms(G_GNUC_UNUSED void **state) {
    ht_random random = {1};
    for (ht_isa isa = HT_ISA_BASELINE; isa <= ht_cpu_best_isa(); isa++)
        for (int attempt = 0; attempt < 100; attempt++) {
            check_splits(HT_SELECT_KERNELS(ht_model_kernel_table, isa), &random);
            check_compare(HT_SELECT_KERNELS(ht_model_kernel_table, isa), attempt % 5, &random);
            check_descent(HT_SELECT_KERNELS(ht_model_kernel_table, isa), &random);
            check_least(HT_SELECT_KERNELS(ht_model_kernel_table, isa), &random);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(kernels_match_their_plain_forms)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
