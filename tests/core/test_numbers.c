#include "core/memory.h"
#include "core/order.h"
#include "core/parallel.h"
#include "core/random.h"
#include "tests/support/check.h"

#include <math.h>
#include <stdlib.h>

static void quantile_matches_a_full_sort(G_GNUC_UNUSED void **state) {
    ht_random random = ht_random_stream(1, 0);
    for (size_t count = 1; count < 30000; count += 1 + count / 100) {
        g_autofree double *values = g_new(double, count), *sorted = g_new(double, count);
        for (size_t i = 0; i < count; i++)
            sorted[i] = values[i] = ht_random_below(&random, count % 2 ? 5 : 1000);
        qsort(sorted, count, sizeof *sorted, ht_compare_doubles);
        double share = ht_random_below(&random, 11) / 10.0;
        double position = share * (double)(count - 1);
        double low = sorted[(size_t)floor(position)], high = sorted[(size_t)ceil(position)];
        assert_close(ht_quantile(values, count, share),
                     low + (high - low) * (position - floor(position)), 1e-9);
    }
    assert_true(isinf(ht_quantile((double[]){INFINITY, 1, INFINITY, INFINITY, 2}, 5, 0.5)));
    assert_true(isnan(ht_quantile(NULL, 0, 0.5)));
}

static void arrays_keep_their_values_as_they_grow_and_shrink(G_GNUC_UNUSED void **state) {
    const size_t counts[] = {10, 300000, 600000, 4300000, 5000000, 400000, 5};
    g_autofree size_t *array = NULL;
    for (size_t step = 0, filled = 0; step < G_N_ELEMENTS(counts); step++) {
        array = ht_array_resize(array, counts[step], sizeof *array);
        for (size_t i = 0; i < MIN(filled, counts[step]); i += 97)
            assert_int_equal(array[i], i);
        for (; filled < counts[step]; filled++)
            array[filled] = filled;
    }
}

static void normal_streams_are_standard_and_unrelated(G_GNUC_UNUSED void **state) {
    enum {
        DRAWS = 40000
    };
    ht_random first = ht_random_stream(7, 0), second = ht_random_stream(7, 1);
    double sum = 0, squares = 0, products = 0;
    for (int i = 0; i < DRAWS; i++) {
        double value = ht_random_normal(&first);
        sum += value;
        squares += value * value;
        products += value * ht_random_normal(&second);
    }
    assert_close(sum / DRAWS, 0, 0.02);
    assert_close(squares / DRAWS, 1, 0.03);
    assert_close(products / DRAWS, 0, 0.02);
}

static void shuffle_reaches_every_order_equally(G_GNUC_UNUSED void **state) {
    ht_random random = ht_random_stream(3, 0);
    int seen[3][3] = {{0}};
    for (int i = 0; i < 6000; i++) {
        int items[] = {0, 1, 2};
        ht_random_shuffle(&random, items, 3);
        seen[items[0]][items[1]]++;
    }
    for (int first = 0; first < 3; first++)
        for (int second = 0; second < 3; second++)
            assert_close(seen[first][second], first == second ? 0 : 1000, 120);
}

static void count_visit(void *context, size_t index, int worker) {
    ((int *)context)[index] += worker < 3 ? 1 : 100;
}

static void parallel_loop_visits_each_index_once(G_GNUC_UNUSED void **state) {
    int visits[1000] = {0};
    ht_parallel_for(G_N_ELEMENTS(visits), 3, count_visit, visits);
    for (size_t i = 0; i < G_N_ELEMENTS(visits); i++)
        assert_int_equal(visits[i], 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantile_matches_a_full_sort),
        cmocka_unit_test(arrays_keep_their_values_as_they_grow_and_shrink),
        cmocka_unit_test(normal_streams_are_standard_and_unrelated),
        cmocka_unit_test(shuffle_reaches_every_order_equally),
        cmocka_unit_test(parallel_loop_visits_each_index_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
