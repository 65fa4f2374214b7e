#include "classifiers/model_kernels.h"
#include "core/random.h"
#include "tests/support/check.h"

#include <math.h>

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

static void check_rbf(const ht_model_kernels *kernels, ht_random *random) {
    size_t columns = 1 + ht_random_below(random, 45), blocks = 1 + ht_random_below(random, 3);
    float gamma = (float)pow(10, ht_random_uniform(random, -3, 1));
    size_t count = blocks * HT_RBF_BLOCK;
    g_autofree float *point = g_new0(float, (count + 1) * columns), *result = g_new(float, count);
    for (size_t i = 0; i < (count + 1) * columns; i++)
        point[i] = (float)ht_random_normal(random);
    const float *others = point + columns;
    kernels->rbf(point, others, blocks, columns, gamma, result);
    for (size_t i = 0; i < count; i++) {
        double squares = 0;
        for (size_t column = 0; column < columns; column++) {
            size_t at = (i / HT_RBF_BLOCK * columns + column) * HT_RBF_BLOCK + i % HT_RBF_BLOCK;
            squares += pow((double)others[at] - point[column], 2);
        }
        assert_close(result[i], exp(-gamma * squares), 5e-7);
    }
}

static void kernels_match_their_plain_forms(G_GNUC_UNUSED void **state) {
    ht_random random = {1};
    for (ht_isa isa = HT_ISA_BASELINE; isa <= ht_cpu_best_isa(); isa++)
        for (int attempt = 0; attempt < 100; attempt++) {
            check_splits(HT_SELECT_KERNELS(ht_model_kernel_table, isa), &random);
            check_rbf(HT_SELECT_KERNELS(ht_model_kernel_table, isa), &random);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(kernels_match_their_plain_forms)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
