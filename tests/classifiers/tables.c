#include "tables.h"

#include "core/random.h"
#include "tests/support/check.h"

simulated_table simulate_table(table_recipe recipe) {
    int rows = recipe.groups * recipe.trials_per_group;
    int name_count = MAX(recipe.columns, recipe.classes);
    simulated_table table = {
        .features = ht_matrix_new(rows, recipe.columns),
        .classes = g_new(int, rows),
        .groups = g_new(int, rows),
        .names = g_new0(char *, name_count + 1),
    };
    for (int i = 0; i < name_count; i++)
        table.names[i] = g_strdup_printf("name%d", i);
    ht_random noise = ht_random_stream(recipe.seed, 0);
    for (int row = 0; row < rows; row++) {
        table.groups[row] = row / recipe.trials_per_group;
        table.classes[row] = (recipe.between ? table.groups[row] : row) % recipe.classes;
        ht_random offsets = ht_random_stream(recipe.seed, 1 + table.groups[row]);
        for (int column = 0; column < recipe.columns; column++)
            HT_AT(table.features, row, column) =
                ht_random_normal(&noise) + recipe.group_spread * ht_random_normal(&offsets);
        HT_AT(table.features, row, recipe.columns - 1) += recipe.effect * table.classes[row];
    }
    const char *const *names = (const char *const *)table.names;
    table.rows =
        (ht_labelled_rows){table.features, names,        table.classes,       recipe.classes,
                           names,          table.groups, .label_name = "kind"};
    return table;
}

void simulated_table_clear(simulated_table *table) {
    g_free(table->features);
    g_free(table->classes);
    g_free(table->groups);
    g_strfreev(table->names);
}

ht_evaluation_settings quick_settings(int permutations) {
    ht_evaluation_settings settings = ht_evaluation_defaults();
    settings.model.trees = 15;
    settings.permutations = permutations;
    return settings;
}

ht_evaluation *evaluate_table(const simulated_table *table, ht_evaluation_settings settings,
                              int threads) {
    ht_error error;
    ht_work_settings work = {.threads = threads, .seed = 1};
    ht_evaluation *result = ht_evaluate(&table->rows, &settings, &work, NULL, &error);
    if (!result)
        fail_msg("%s", error.message);
    return result;
}
