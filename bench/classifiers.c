/* Times the library for bench_classifiers.py, on one thread.
 *
 *   classifiers fit|evaluate TABLE COLUMNS [OPTION VALUE]...
 *
 * TABLE holds doubles, row after row: class, group, then COLUMNS features. `fit` prints the CPU
 * seconds that the first model takes to scale, prepare and fit all rows, and those of the fit
 * alone, which is all that a shuffle repeats, and of predicting the same rows.
 * `evaluate` prints the CPU seconds, the p-value, the
 * shuffles done, and each model's balanced accuracy. */
#include "classifiers/evaluate.h"
#include "classifiers/scaling.h"

#include <stdio.h>
#include <time.h>

static double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static bool time_fit(const ht_labelled_rows *table, const ht_evaluation_settings *settings,
                     ht_error *error) {
    ht_model_list list;
    if (!ht_model_list_parse(settings->models, &list, error))
        return false;
    const ht_matrix *features = table->features;
    double start = cpu_seconds();
    g_autofree ht_column_scale *scales = ht_scales_fit(features, NULL, features->rows);
    g_autoptr(ht_matrix) scaled = ht_scales_apply(scales, features, NULL, features->rows);
    void *prepared = list.models[0]->prepare(scaled, &settings->model);
    double prepared_at = cpu_seconds();
    void *fitted =
        list.models[0]->fit(prepared, table->classes, table->class_count, &(ht_random){1});
    double fitted_at = cpu_seconds();
    g_autofree int *predicted = g_new(int, scaled->rows);
    g_autoptr(ht_matrix) support = ht_matrix_new(scaled->rows, table->class_count);
    list.models[0]->predict(fitted, scaled, predicted, support);
    printf("%f %f %f\n", fitted_at - start, fitted_at - prepared_at, cpu_seconds() - fitted_at);
    list.models[0]->free_fitted(fitted);
    list.models[0]->free_prepared(prepared);
    return true;
}

static bool time_evaluation(const ht_labelled_rows *table, const ht_evaluation_settings *settings,
                            const ht_work_settings *work, ht_error *error) {
    double start = cpu_seconds();
    g_autoptr(ht_evaluation) result = ht_evaluate(table, settings, work, NULL, error);
    if (!result)
        return false;
    printf("%f %f %d", cpu_seconds() - start, result->p_value, result->permutations);
    for (size_t i = 0; i < result->model_count; i++)
        printf(" %f", result->models[i].balanced_accuracy);
    printf("\n");
    return true;
}

static bool run(int count, char **words, ht_error *error) {
    g_autoptr(GMappedFile) file = count > 3 ? g_mapped_file_new(words[2], FALSE, NULL) : NULL;
    if (!file)
        return ht_fail_usage(error, "usage: classifiers fit|evaluate TABLE COLUMNS [OPTION VALUE]");
    ht_evaluation_settings settings = ht_evaluation_defaults();
    ht_work_settings work = {.threads = 1, .seed = 1};
    const ht_option_group options[] = {{ht_evaluation_options, &settings},
                                       {ht_model_options, &settings.model},
                                       {ht_work_options, &work},
                                       {0}};
    for (int i = 4; i + 1 < count; i += 2)
        if (!ht_options_set(options, words[i], words[i + 1], error))
            return false;

    size_t columns = g_ascii_strtoull(words[3], NULL, 10);
    size_t rows = g_mapped_file_get_length(file) / sizeof(double) / (columns + 2);
    g_autoptr(ht_matrix) features = ht_matrix_new(rows, columns);
    g_autofree int *classes = g_new(int, rows), *groups = g_new(int, rows);
    g_autofree const char **names = g_new(const char *, columns + HT_MAX_CLASSES);
    for (size_t i = 0; i < columns + HT_MAX_CLASSES; i++)
        names[i] = "unnamed";
    ht_labelled_rows table = {features, names, classes, 0, names, groups, .label_name = "class"};
    const double *line = (const void *)g_mapped_file_get_contents(file);
    for (size_t row = 0; row < rows; row++, line += columns + 2) {
        classes[row] = (int)line[0];
        groups[row] = (int)line[1];
        table.class_count = MAX(table.class_count, classes[row] + 1);
        memcpy(&HT_AT(features, row, 0), line + 2, columns * sizeof(double));
    }
    return g_str_equal(words[1], "fit") ? time_fit(&table, &settings, error)
                                        : time_evaluation(&table, &settings, &work, error);
}

int main(int count, char **words) {
    ht_error error;
    if (run(count, words, &error))
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
