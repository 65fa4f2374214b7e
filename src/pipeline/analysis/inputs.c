#include "pipeline/analysis/inputs.h"

#include "core/spelling.h"
#include "datasets/cell.h"
#include "pipeline/analysis/feature_columns.h"

#include <string.h>

static const ht_feature *feature_called(const char *name, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (g_ascii_strcasecmp(ht_feature_at(i)->name, name) == 0)
            return ht_feature_at(i);
    return NULL;
}

/* `feature` is the one that the column holds, or NULL. */
static void take_column(ht_labelled *labelled, const ht_header *header, int column,
                        const ht_feature *feature) {
    char *name = feature ? (char *)feature->name : header->names[column];
    if (g_ptr_array_find(labelled->feature_names, name, NULL))
        return;
    g_array_append_val(labelled->feature_columns, column);
    g_ptr_array_add(labelled->feature_names, name);
}

/* Features that are yet to be measured are in no header to be suggested from. */
static void suggest_feature(const char *name, size_t count, ht_error *error) {
    const char *names[HT_MAX_FEATURES];
    for (size_t i = 0; i < count; i++)
        names[i] = ht_feature_at(i)->name;
    const char *nearest = ht_nearest_word(name, names, count);
    if (nearest)
        ht_error_set(error, HT_ERROR_INPUT, "there is no feature '%s'; did you mean '%s'?", name,
                     nearest);
}

bool ht_inputs_take_named(ht_labelled *labelled, const ht_header *header, const char *list,
                          size_t features_to_come, ht_error *error) {
    int columns[HT_MAX_FEATURES];
    size_t measured = ht_feature_columns(header, columns);
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++) {
        int column = 0;
        if (feature_called(g_strstrip(*name), features_to_come))
            continue;
        if (!ht_header_require(header, *name, &column, error)) {
            suggest_feature(*name, features_to_come, error);
            return false;
        }
        if (column == labelled->label_column)
            return ht_fail_usage(error, "'%s' is the label; take it out of --features", *name);
        take_column(labelled, header, column, feature_called(header->names[column], measured));
    }
    return true;
}

/* By majority, and counting numbers with thousands separators: a column that was meant to be
 * numbers must be reported, not passed over. */
static bool is_numeric(const ht_table *table, int column, const GRegex *grouped_digits) {
    ptrdiff_t lead = 0;
    for (size_t row = 0; row < table->rows; row++) {
        const char *cell = ht_table_cell(table, row, column);
        double value = 0;
        char mark = 0;
        if (ht_cell_number(cell, &value, &mark) || g_regex_match(grouped_digits, cell, 0, NULL))
            lead++;
        else if (*cell)
            lead--;
    }
    return lead > 0;
}

static bool may_be_feature(const ht_labelled *labelled, const ht_header *header, int column) {
    return column != HT_NO_COLUMN && column != labelled->label_column &&
           column != labelled->group_column && column != labelled->exclude_column &&
           !ht_header_is_identity(header, column) && *header->names[column];
}

/* Empties `names`. */
static void note_unlearnt(GString *names, const char *reason, const ht_progress *progress) {
    if (strchr(names->str, ','))
        ht_progress_note(progress,
                         "not learning from %s, each of which %s; --features can name them",
                         names->str, reason);
    else if (names->len)
        ht_progress_note(progress, "not learning from %s, which %s; --features can name it",
                         names->str, reason);
    g_string_truncate(names, 0);
}

/* In the features' own order, so that the order of the columns changes no score. Those of depth are
 * empty in two dimensions. */
static void take_measured(ht_labelled *labelled, const ht_table *table,
                          const ht_progress *progress) {
    int columns[HT_MAX_FEATURES];
    size_t count = ht_feature_columns(table->header, columns);
    g_autoptr(GString) names = g_string_new(NULL);
    const char *reason = "";
    for (size_t i = 0; i < HT_MAX_FEATURES; i++) {
        const ht_feature *feature = ht_feature_at(i);
        if (!may_be_feature(labelled, table->header, columns[i]) ||
            (i >= HT_FEATURE_COUNT && ht_table_column_is_empty(table, columns[i])))
            continue;
        if (i < count && !feature->uses_target) {
            take_column(labelled, table->header, columns[i], feature);
        } else if (labelled->feature_columns->len > 0) {
            const char *own =
                i < count ? feature->caution
                          : "is taken for a column of your own, as most of its set is absent";
            if (own != reason)
                note_unlearnt(names, reason, progress);
            reason = own;
            g_string_append_printf(names, "%s'%s'", names->len ? ", " : "",
                                   table->header->names[columns[i]]);
        }
    }
    note_unlearnt(names, reason, progress);
}

bool ht_inputs_lists(const ht_header *header, int column, const char *list) {
    g_auto(GStrv) names = g_strsplit(list ? list : "", ",", -1);
    for (char **name = names; *name; name++)
        if (ht_header_find(header, g_strstrip(*name)) == column)
            return true;
    return false;
}

static int compare_column_names(const void *first, const void *second, void *keys) {
    char *const *names = keys;
    return strverscmp(names[*(const int *)first], names[*(const int *)second]);
}

/* By name, so that the order of the columns changes no score. */
static void take_numeric(ht_labelled *labelled, const ht_table *table, const char *factors) {
    g_autoptr(GRegex) grouped_digits =
        g_regex_new("^-?\\d{1,3}([,.'\\h]\\d{3})+([.,]\\d+)?$", 0, 0, NULL);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(int));
    for (int column = 0; column < table->header->count; column++)
        if (may_be_feature(labelled, table->header, column) &&
            !ht_inputs_lists(table->header, column, factors) &&
            is_numeric(table, column, grouped_digits))
            g_array_append_val(columns, column);
    g_array_sort_with_data(columns, compare_column_names, table->header->keys);
    for (guint i = 0; i < columns->len; i++)
        take_column(labelled, table->header, g_array_index(columns, int, i), NULL);
}

static void note_choice(const ht_labelled *labelled, bool only_measured, const char *doing,
                        const ht_progress *progress) {
    const GPtrArray *features = labelled->feature_names;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < features->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", (const char *)features->pdata[i]);
    if (only_measured && features->len >= HT_FEATURE_COUNT)
        ht_progress_note(progress, "%s the %u measured features, %s to %s", doing, features->len,
                         (const char *)features->pdata[0],
                         (const char *)features->pdata[features->len - 1]);
    else
        ht_progress_note(progress, "%s these columns: %s", doing, names->str);
}

bool ht_inputs_choose(ht_labelled *labelled, const ht_table *table,
                      const ht_column_settings *settings, const ht_progress *progress,
                      ht_error *error) {
    const ht_header *header = table->header;
    if (settings->features && !ht_inputs_take_named(labelled, header, settings->features, 0, error))
        return false;
    if (!settings->features)
        take_measured(labelled, table, settings->label ? progress : NULL);
    bool only_measured = !settings->features && labelled->feature_columns->len > 0;
    if (!settings->features && !only_measured)
        take_numeric(labelled, table, settings->factors);
    if (labelled->feature_columns->len == 0)
        return ht_fail(error,
                       "%s: has no column of numbers to learn from; make a table with 'handtrace "
                       "features', or name the columns with --features",
                       header->path);
    note_choice(labelled, only_measured, settings->label ? "learning from" : "testing", progress);
    return true;
}
