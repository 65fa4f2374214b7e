#include "pipeline/analysis/factors.h"

#include "datasets/levels.h"
#include "datasets/trials.h"
#include "pipeline/analysis/feature_columns.h"
#include "pipeline/trials/found.h"

void ht_factor_table_free(ht_factor_table *factors) {
    if (!factors)
        return;
    g_ptr_array_unref(factors->owned);
    g_ptr_array_unref(factors->feature_names);
    g_free(factors->features);
    g_free(factors);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_factor_table, ht_factor_table_free)

/* An empty cell is no level. The arrays go to `owned`. */
static ht_factor code_factor(const ht_table *table, const GArray *rows, int column,
                             GPtrArray *owned) {
    GPtrArray *names = g_ptr_array_new();
    GArray *codes = g_array_new(FALSE, FALSE, sizeof(int));
    ht_levels_code(table, rows, column, names, codes);
    guint empty = 0;
    if (g_ptr_array_find_with_equal_func(names, "", g_str_equal, &empty)) {
        g_ptr_array_remove_index(names, empty);
        for (guint row = 0; row < codes->len; row++) {
            int *code = &g_array_index(codes, int, row);
            *code = *code == (int)empty ? HT_NO_LEVEL : *code - (*code > (int)empty);
        }
    }
    ht_factor factor = {column == HT_NO_COLUMN ? "" : table->header->names[column], (int)names->len,
                        (const char *const *)names->pdata, (const int *)codes->data};
    g_ptr_array_add(owned, g_ptr_array_free(names, FALSE));
    g_ptr_array_add(owned, g_array_free(codes, FALSE));
    return factor;
}

static bool read_factor(const ht_table *table, const GArray *rows, const char *name,
                        GPtrArray *owned, ht_factor *factor, ht_error *error) {
    int column = 0;
    if (!ht_header_require(table->header, name, &column, error) ||
        !ht_levels_check(table, rows, column, true, error))
        return false;
    *factor = code_factor(table, rows, column, owned);
    return factor->level_count <= HT_MAX_CLASSES ||
           ht_fail(error,
                   "%s: column '%s' has %d different values, over the limit of %d levels; give "
                   "--factors columns of conditions",
                   table->header->path, factor->name, factor->level_count, HT_MAX_CLASSES);
}

/* The label is always among them, or its effect could be credited to another. */
static GStrv factor_names(const ht_column_settings *settings) {
    g_auto(GStrv) listed = g_strsplit(settings->factors ? settings->factors : "", ",", -1);
    g_autofree char *label = settings->label ? ht_column_key(settings->label) : NULL;
    bool lacks_label = label != NULL;
    for (char **name = listed; *name; name++) {
        g_autofree char *key = ht_column_key(g_strstrip(*name));
        lacks_label &= g_strcmp0(key, label) != 0;
    }
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    if (lacks_label)
        g_strv_builder_add(names, settings->label);
    g_strv_builder_addv(names, (const char **)listed);
    return g_strv_builder_end(names);
}

static bool check_names(GStrv names, ht_error *error) {
    guint count = g_strv_length(names);
    if (count == 0 || count > HT_MAX_FACTORS || g_strv_contains((const char *const *)names, ""))
        return ht_fail_usage(
            error, "--factors takes 1 to %d columns, the label counted, separated by commas",
            HT_MAX_FACTORS);
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **name = names; *name; name++)
        if (!g_hash_table_add(keys, ht_column_key(*name)))
            return ht_fail_usage(error, "--factors names '%s' twice; name it once", *name);
    return true;
}

bool ht_factors_check(const ht_table *trials, const ht_column_settings *settings, bool will_split,
                      ht_error *error) {
    if (!settings->factors)
        return true;
    g_auto(GStrv) names = factor_names(settings);
    if (!check_names(names, error))
        return false;
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(size_t));
    int exclude = ht_header_find(trials->header, "exclude");
    for (size_t row = 0; row < trials->rows; row++)
        if (!ht_cell_excludes(ht_table_cell(trials, row, exclude)))
            g_array_append_val(rows, row);
    for (char **name = names; *name; name++) {
        ht_factor factor;
        if (will_split && ht_found_adds_column(*name))
            continue;
        if (!read_factor(trials, rows, *name, owned, &factor, error))
            return false;
        if (factor.level_count < 2)
            return ht_fail(error,
                           "%s: column '%s' has fewer than two values, so there is nothing to "
                           "compare; take it out of --factors",
                           trials->header->path, factor.name);
    }
    return true;
}

/* One person's sessions are not independent of each other, so --group stands in only where the
 * table names no participants. */
static bool code_participants(ht_factor_table *made, const ht_table *table,
                              const ht_labelled *labelled, ht_error *error) {
    static const char *const nameless[] = {""};
    const GArray *rows = labelled->table_rows;
    int column = ht_header_find(table->header, "participant");
    if (!ht_levels_check(table, rows, column, false, error))
        return false;
    ht_factor people = code_factor(table, rows, column, made->owned);
    if (people.level_count == 0)
        people = code_factor(table, rows, labelled->group_column, made->owned);
    if (people.level_count == 0) {
        people = (ht_factor){"", 1, nameless, g_new0(int, rows->len)};
        g_ptr_array_add(made->owned, (int *)people.levels);
    }
    made->participant_names = people.level_names;
    made->crossing = (ht_crossing){rows->len, people.levels, people.level_count, made->factors, 0};
    return true;
}

/* No model learns from these, as they may give the label away, but their effects matter. */
static void add_target_features(ht_factor_table *made, const ht_header *header, GArray *columns) {
    int found[HT_MAX_FEATURES];
    for (size_t i = 0, count = ht_feature_columns(header, found); i < count; i++)
        if (ht_feature_at(i)->uses_target && !ht_feature_at(i)->uses_disparity &&
            found[i] != HT_NO_COLUMN) {
            g_array_append_val(columns, found[i]);
            g_ptr_array_add(made->feature_names, (char *)ht_feature_at(i)->name);
        }
}

static bool read_features(ht_factor_table *made, const ht_table *table, const ht_labelled *labelled,
                          bool are_named, ht_error *error) {
    g_autoptr(GArray) columns = g_array_copy(labelled->feature_columns);
    g_ptr_array_extend(made->feature_names, labelled->feature_names, NULL, NULL);
    if (!are_named)
        add_target_features(made, table->header, columns);
    made->features = ht_matrix_new(labelled->table_rows->len, columns->len);
    for (size_t row = 0; row < made->features->rows; row++)
        for (size_t i = 0; i < columns->len; i++)
            if (i < labelled->features->columns)
                HT_AT(made->features, row, i) = HT_AT(labelled->features, row, i);
            else if (!ht_table_number(table, g_array_index(labelled->table_rows, size_t, row),
                                      g_array_index(columns, int, i),
                                      &HT_AT(made->features, row, i), error))
                return false;
    return true;
}

ht_factor_table *ht_factor_table_new(const ht_table *table, const ht_labelled *labelled,
                                     const ht_column_settings *settings,
                                     const ht_progress *progress, ht_error *error) {
    g_autoptr(ht_factor_table) made = g_new0(ht_factor_table, 1);
    made->owned = g_ptr_array_new_with_free_func(g_free);
    made->feature_names = g_ptr_array_new();
    if (!code_participants(made, table, labelled, error) ||
        !read_features(made, table, labelled, settings->features != NULL, error))
        return NULL;
    g_auto(GStrv) names = factor_names(settings);
    for (char **name = names; *name; name++) {
        ht_factor *factor = &made->factors[made->crossing.factor_count];
        if (!read_factor(table, labelled->table_rows, *name, made->owned, factor, error))
            return NULL;
        if (factor->level_count >= 2)
            made->crossing.factor_count++;
        else
            ht_progress_note(progress,
                             "the effects of '%s' are not tested: the trials that could be used "
                             "have fewer than two of its values",
                             factor->name);
    }
    return g_steal_pointer(&made);
}
