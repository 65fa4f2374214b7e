/* The fast number paths against the C library, and the writer against the reader. */
#include "core/file.h"
#include "core/random.h"
#include "datasets/cell.h"
#include "datasets/table.h"
#include "datasets/writer.h"
#include "tests/support/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const EXPECTED[] = {"trial", NULL};

static double any_magnitude(ht_random *random) {
    return ht_random_normal(random) * pow(10, ht_random_uniform(random, -8, 17));
}

static void numbers_are_read_exactly_as_strtod_reads_them(G_GNUC_UNUSED void **state) {
    ht_random random = ht_random_stream(1, 0);
    for (int i = 0; i < 200000; i++) {
        char text[64], mark = 0;
        snprintf(text, sizeof text, "%.*g", 1 + i % 21, any_magnitude(&random));
        double value = 0, expected = strtod(text, NULL);
        assert_true(ht_cell_number(i % 2 ? text : g_strdelimit(text, ".", ','), &value, &mark));
        assert_close(value, expected, 0);
    }
}

static void other_text_is_no_number(G_GNUC_UNUSED void **state) {
    static const char *const texts[] = {"",     "-",     ".",       "e5",  "1e",  "1e999", "inf",
                                        "0x10", "1.2.3", "1,234.5", "1 2", "--1", "5px",   "nan"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        double value = 0;
        char mark = 0;
        assert_false(ht_cell_number(texts[i], &value, &mark));
    }
}

static char *written(double value) {
    GString *csv = g_string_new(NULL);
    ht_csv_number(csv, value);
    return g_string_free(g_string_truncate(csv, csv->len - 1), FALSE);
}

static void numbers_are_written_to_15_digits(G_GNUC_UNUSED void **state) {
    ht_random random = ht_random_stream(2, 0);
    for (int i = 0; i < 50000; i++) {
        double value = any_magnitude(&random);
        g_autofree char *text = written(value);
        assert_close(strtod(text, NULL), value, fabs(value) * 6e-15);
        g_autofree char *shorter = g_strdup_printf("%.*g", 1 + i % 15, value);
        g_autofree char *again = written(strtod(shorter, NULL));
        assert_close(strtod(again, NULL), strtod(shorter, NULL), 0);
    }
    for (int power = -4; power < 15; power++) {
        g_autofree char *rounded_up = written(nextafter(pow(10, power), 0));
        g_autofree char *expected = g_strdup_printf("%.15g", pow(10, power));
        assert_string_equal(rounded_up, expected);
    }
    const double values[] = {0.1 + 0.2, -6, 1e-5, 1200, -0.0, NAN, INFINITY, 1700000000.001};
    const char *texts[] = {"0.3", "-6", "0.00001", "1200", "0", "", "", "1700000000.001"};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        g_autofree char *text = written(values[i]);
        assert_string_equal(text, texts[i]);
    }
}

static ht_table *read_back(const char *folder, const GString *csv, ht_error *error) {
    g_autofree char *path = g_build_filename(folder, "table.csv", NULL);
    assert_true(ht_file_write(path, csv, error));
    return ht_table_read(path, EXPECTED, error);
}

static void text_is_no_formula_and_comes_back_the_same(void **state) {
    static const char *const texts[] = {"=1+1", "-6",     "+left", "@home",      "'=x", "'plain",
                                        "a,b",  "5\" in", "01",    "two\nlines", "手",  "'-6"};
    g_autoptr(GString) csv = g_string_new("trial,label\n");
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        ht_csv_number(csv, (double)i);
        ht_csv_text(csv, texts[i]);
        ht_csv_end_row(csv);
    }
    assert_contains(csv->str, "\n0,'=1+1\n1,-6\n2,'+left\n3,'@home\n");
    ht_error error;
    g_autoptr(ht_table) table = read_back(*state, csv, &error);
    assert_non_null(table);
    assert_int_equal(table->rows, G_N_ELEMENTS(texts));
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_string_equal(ht_table_cell(table, i, 1), texts[i]);
    assert_int_equal(ht_table_line(table, 10), 13);
}

/* The padding moves the 1 MB block boundary over every byte of a row, CR LF among them. */
static void rows_and_lines_survive_any_block_boundary(void **state) {
    static const char row[] = "\"é\r\nx\",7\r\n";
    for (int padding = 0; padding < (int)sizeof row; padding++) {
        g_autoptr(GString) csv = g_string_new("label,trial\r\n");
        g_string_append_printf(csv, "%*s\r\n", (1 << 20) - 100 + padding, "");
        for (int i = 0; i < 20; i++)
            g_string_append(csv, row);
        ht_error error;
        g_autoptr(ht_table) table = read_back(*state, csv, &error);
        assert_non_null(table);
        assert_int_equal(table->rows, 20);
        for (size_t i = 0; i < table->rows; i++) {
            assert_string_equal(ht_table_cell(table, i, 0), "é\nx");
            assert_int_equal(ht_table_line(table, i), 3 + 2 * i);
        }
    }
}

static void damaged_tables_give_a_table_or_a_message(void **state) {
    static const char bytes[] = ",;\t\"\r\n' 1.e\xc2\xa0\0";
    ht_random random = ht_random_stream(3, 0);
    int refused = 0;
    for (int i = 0; i < 300; i++) {
        g_autoptr(GString) csv = g_string_new("title\ntrial,a,b\n1,\"x,y\",2.5\n2,NA,-3\n");
        for (int change = 0; change <= i % 3; change++)
            csv->str[ht_random_below(&random, csv->len)] =
                bytes[ht_random_below(&random, sizeof bytes)];
        ht_error error;
        g_autoptr(ht_table) table = read_back(*state, csv, &error);
        if (table)
            assert_int_equal(table->cells->len, table->rows * table->header->count);
        else
            assert_contains(error.message, "table.csv: ");
        refused += !table;
    }
    assert_in_range(refused, 50, 250);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_exactly_as_strtod_reads_them),
        cmocka_unit_test(other_text_is_no_number),
        cmocka_unit_test(numbers_are_written_to_15_digits),
        scratch_test(text_is_no_formula_and_comes_back_the_same),
        scratch_test(rows_and_lines_survive_any_block_boundary),
        scratch_test(damaged_tables_give_a_table_or_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
