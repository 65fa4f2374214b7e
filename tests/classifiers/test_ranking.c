#include "classifiers/ranking.h"
#include "core/random.h"
#include "tests/support/check.h"

#include <math.h>

/* From all apart to all alike, through runs of any length that differ only in their last bits. */
static void rows_come_by_value_and_then_by_number(G_GNUC_UNUSED void **state) {
    ht_random random = {1};
    for (int attempt = 0; attempt < 60; attempt++) {
        size_t count = 1 + ht_random_below(&random, 600);
        g_autoptr(ht_matrix) values = ht_matrix_new(count, 2);
        for (size_t row = 0; row < count; row++)
            HT_AT(values, row, 1) =
                round(ldexp(ht_random_normal(&random), attempt % 10 - 3)) *
                (1 + ldexp(ht_random_below(&random, 1 << attempt % 7), -attempt));
        g_autofree ht_keyed_row *items = g_new(ht_keyed_row, 2 * count);
        ht_sort_column(values, 1, items);
        for (size_t i = 1; i < count; i++) {
            double before = HT_AT(values, items[i - 1].row, 1),
                   value = HT_AT(values, items[i].row, 1);
            assert_true(before < value || (before == value && items[i - 1].row < items[i].row));
            assert_true((before == value) == (items[i - 1].key == items[i].key));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(rows_come_by_value_and_then_by_number)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
