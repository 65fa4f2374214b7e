/* Runs a transform for bench_transforms.py and the tests.
 *
 *   transforms METHOD TABLE COLUMNS TRAINING_ROWS THREADS TRIES RESULT
 *
 * METHOD is a chain, `tsne`, or `components` for seven principal components with no imputation.
 * TABLE holds doubles, row after row: class, then COLUMNS features. A chain is fitted to the first
 * TRAINING_ROWS and applied to the rest; RESULT receives all rows, transformed. Prints the CPU
 * seconds that this took: the least of TRIES. */
#include "classifiers/pca.h"
#include "classifiers/transform.h"
#include "classifiers/tsne.h"
#include "core/file.h"
#include "core/linalg.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

static void append_values(GString *bytes, const ht_matrix *matrix) {
    g_string_append_len(bytes, (const char *)matrix->values,
                        (gssize)(matrix->rows * matrix->columns * sizeof(double)));
}

static bool run_chain(const char *text, const ht_training_rows *training, GString *result,
                      ht_error *error) {
    ht_chain chain;
    if (!ht_chain_parse(text, &chain, error) ||
        !ht_chain_check(&chain, training->count, training->table->columns, error))
        return false;
    g_autoptr(ht_matrix) trained = NULL;
    g_autoptr(ht_fitted_chain) fitted = ht_chain_fit(&chain, training, &trained);
    size_t count = training->table->rows - training->count;
    g_autofree int *rows = g_new(int, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = (int)(training->count + i);
    g_autoptr(ht_matrix) rest = ht_chain_apply(fitted, training->table, rows, count);
    append_values(result, trained);
    append_values(result, rest);
    return true;
}

static bool run_method(const char *method, const ht_training_rows *training, int threads,
                       GString *result, ht_error *error) {
    double shares[7];
    g_autoptr(ht_matrix) places = NULL;
    if (g_str_equal(method, "tsne"))
        places = ht_tsne(training->table, threads);
    else if (g_str_equal(method, "components"))
        places = ht_principal_scores(training->table, G_N_ELEMENTS(shares), shares);
    else
        return run_chain(method, training, result, error);
    append_values(result, places);
    return true;
}

static bool run(int count, char **words, ht_error *error) {
    g_autoptr(GMappedFile) file = count == 8 ? g_mapped_file_new(words[2], FALSE, NULL) : NULL;
    if (!file)
        return ht_fail_usage(error,
                             "usage: transforms METHOD TABLE COLUMNS ROWS THREADS TRIES RESULT");
    size_t columns = g_ascii_strtoull(words[3], NULL, 10);
    size_t rows = g_mapped_file_get_length(file) / sizeof(double) / (columns + 1);
    g_autoptr(ht_matrix) table = ht_matrix_new(rows, columns);
    g_autofree int *classes = g_new(int, rows);
    ht_training_rows training = {table, .count = g_ascii_strtoull(words[4], NULL, 10), classes};
    const double *line = (const void *)g_mapped_file_get_contents(file);
    for (size_t row = 0; row < rows; row++, line += columns + 1) {
        classes[row] = (int)line[0];
        training.class_count = MAX(training.class_count, classes[row] + 1);
        memcpy(&HT_AT(table, row, 0), line + 1, columns * sizeof(double));
    }
    g_autoptr(GString) result = g_string_new(NULL);
    if (!ht_linalg_load(error))
        return false;
    double least = INFINITY;
    for (guint64 tries = g_ascii_strtoull(words[6], NULL, 10); tries > 0; tries--) {
        clock_t start = clock();
        if (!run_method(words[1], &training, (int)g_ascii_strtoll(words[5], NULL, 10),
                        g_string_truncate(result, 0), error))
            return false;
        least = fmin(least, (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    printf("%f\n", least);
    return ht_file_write(words[7], result, error);
}

int main(int count, char **words) {
    ht_error error;
    if (run(count, words, &error))
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
