#include "pipeline/analysis/labelled.h"

#include "core/spelling.h"
#include "datasets/cell.h"
#include "datasets/levels.h"
#include "datasets/trials.h"
#include "pipeline/trials/found.h"

#include <string.h>

const ht_option ht_column_options[] = {
    {"label", "COL", "the column that holds the conditions to tell apart", HT_OPTION_TEXT,
     .offset = offsetof(ht_column_settings, label)},
    {"group", "COL", "the column whose values are held out whole (default participant)",
     HT_OPTION_TEXT, .offset = offsetof(ht_column_settings, group)},
    {"features", "LIST",
     "the columns to learn from, separated by commas (default: the measured features)",
     HT_OPTION_TEXT, .offset = offsetof(ht_column_settings, features)},
    {"factors", "LIST",
     "the columns whose effects on each feature are tested, besides the label, separated by commas",
     HT_OPTION_TEXT, .offset = offsetof(ht_column_settings, factors)},
    {0},
};

void ht_labelled_free(ht_labelled *labelled) {
    if (!labelled)
        return;
    g_array_unref(labelled->table_rows);
    g_array_unref(labelled->feature_columns);
    g_array_unref(labelled->classes);
    g_array_unref(labelled->groups);
    g_ptr_array_unref(labelled->feature_names);
    g_ptr_array_unref(labelled->class_names);
    g_array_unref(labelled->recordings);
    g_free(labelled->features);
    g_free(labelled->sequences);
    g_free(labelled);
}

static size_t table_row(const ht_labelled *labelled, size_t row) {
    return g_array_index(labelled->table_rows, size_t, row);
}

static bool choose_rows(ht_labelled *labelled, const ht_table *table,
                        const ht_column_settings *settings, ht_error *error) {
    const ht_header *header = table->header;
    labelled->group_column = ht_header_find(header, "participant");
    labelled->exclude_column = ht_header_find(header, "exclude");
    labelled->label_column = HT_NO_COLUMN;
    if ((settings->label &&
         !ht_header_require(header, settings->label, &labelled->label_column, error)) ||
        (settings->group &&
         !ht_header_require(header, settings->group, &labelled->group_column, error)))
        return false;
    bool has_groups = false;
    for (size_t row = 0; row < table->rows; row++)
        has_groups |= *ht_table_cell(table, row, labelled->group_column) != '\0';
    for (size_t row = 0; row < table->rows; row++)
        if ((!settings->label ||
             (*ht_table_cell(table, row, labelled->label_column) &&
              (!has_groups || *ht_table_cell(table, row, labelled->group_column)))) &&
            !ht_cell_excludes(ht_table_cell(table, row, labelled->exclude_column)))
            g_array_append_val(labelled->table_rows, row);
    return true;
}

static bool check_classes(const ht_labelled *labelled, const ht_header *header, ht_error *error) {
    const char *label = header->names[labelled->label_column];
    const GPtrArray *classes = labelled->class_names;
    if (labelled->label_column == labelled->group_column)
        return ht_fail(error,
                       "%s: '%s' cannot be both the label and the group that is held out; give "
                       "--group another column, such as a session",
                       header->path, label);
    if (classes->len == 0)
        return ht_fail(error, "%s: no usable row has a value in column '%s'; fill it in",
                       header->path, label);
    if (classes->len == 1)
        return ht_fail(error,
                       "%s: column '%s' has only one class, '%s', so there is nothing to tell "
                       "apart; give --label a column with two or more",
                       header->path, label, (const char *)classes->pdata[0]);
    if (classes->len > HT_MAX_CLASSES)
        return ht_fail(error,
                       "%s: column '%s' has %u different values, over the limit of %d classes; "
                       "give --label a column of conditions",
                       header->path, label, classes->len, HT_MAX_CLASSES);
    return true;
}

static ht_labelled *label_rows(const ht_table *table, const ht_column_settings *settings,
                               ht_error *error) {
    g_autoptr(ht_labelled) labelled = g_new0(ht_labelled, 1);
    labelled->table_rows = g_array_new(FALSE, FALSE, sizeof(size_t));
    labelled->feature_columns = g_array_new(FALSE, FALSE, sizeof(int));
    labelled->classes = g_array_new(FALSE, FALSE, sizeof(int));
    labelled->groups = g_array_new(FALSE, FALSE, sizeof(int));
    labelled->recordings = g_array_new(FALSE, FALSE, sizeof(int));
    labelled->feature_names = g_ptr_array_new();
    labelled->class_names = g_ptr_array_new();
    if (!choose_rows(labelled, table, settings, error) ||
        !ht_levels_check(table, labelled->table_rows, labelled->label_column, true, error) ||
        !ht_levels_check(table, labelled->table_rows, labelled->group_column, false, error))
        return NULL;
    g_autoptr(GPtrArray) group_names = g_ptr_array_new();
    ht_levels_code(table, labelled->table_rows, labelled->label_column, labelled->class_names,
                   labelled->classes);
    ht_levels_code(table, labelled->table_rows, labelled->group_column, group_names,
                   labelled->groups);
    return !settings->label || check_classes(labelled, table->header, error)
               ? g_steal_pointer(&labelled)
               : NULL;
}

static const ht_feature *feature_called(const char *name, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (g_ascii_strcasecmp(ht_feature_at(i)->name, name) == 0)
            return ht_feature_at(i);
    return NULL;
}

/* As start_x or Start X for startX. */
static int find_in_words(const ht_header *header, const char *name) {
    for (int column = 0; column < header->count; column++) {
        g_autoptr(GString) joined = g_string_new(header->keys[column]);
        g_string_replace(joined, "_", "", 0);
        if (g_ascii_strcasecmp(joined->str, name) == 0)
            return column;
    }
    return HT_NO_COLUMN;
}

static bool has_most(const int *columns, size_t first, size_t end) {
    size_t present = 0;
    for (size_t i = first; i < end; i++)
        present += columns[i] != HT_NO_COLUMN;
    return present > (end - first) / 2;
}

size_t ht_feature_columns(const ht_header *header, int columns[HT_MAX_FEATURES]) {
    int in_words[HT_MAX_FEATURES], renamed = 0;
    for (size_t i = 0; i < HT_MAX_FEATURES; i++) {
        columns[i] = ht_header_find(header, ht_feature_at(i)->name);
        in_words[i] =
            columns[i] == HT_NO_COLUMN ? find_in_words(header, ht_feature_at(i)->name) : columns[i];
        renamed += i < HT_FEATURE_COUNT && in_words[i] != columns[i];
    }
    if (renamed > HT_FEATURE_COUNT / 2)
        memcpy(columns, in_words, sizeof in_words);
    if (!has_most(columns, HT_FEATURE_COUNT, HT_EXTENDED_FEATURES))
        return HT_FEATURE_COUNT;
    return has_most(columns, HT_EXTENDED_FEATURES, HT_MAX_FEATURES) ? HT_MAX_FEATURES
                                                                    : HT_EXTENDED_FEATURES;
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

static bool take_named(ht_labelled *labelled, const ht_header *header, const char *list,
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

static bool is_listed(const ht_header *header, int column, const char *list) {
    g_auto(GStrv) names = g_strsplit(list ? list : "", ",", -1);
    for (char **name = names; *name; name++)
        if (ht_header_find(header, g_strstrip(*name)) == column)
            return true;
    return false;
}

/* NULL unless every trial was cut from a recording. */
static const int *code_recordings(ht_labelled *labelled, const ht_table *table) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    ht_levels_code(table, labelled->table_rows, ht_header_find(table->header, HT_SPLIT_FROM_COLUMN),
                   names, labelled->recordings);
    return g_ptr_array_find_with_equal_func(names, "", g_str_equal, NULL)
               ? NULL
               : (const int *)labelled->recordings->data;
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
            !is_listed(table->header, column, factors) && is_numeric(table, column, grouped_digits))
            g_array_append_val(columns, column);
    g_array_sort_with_data(columns, compare_column_names, table->header->keys);
    for (guint i = 0; i < columns->len; i++)
        take_column(labelled, table->header, g_array_index(columns, int, i), NULL);
}

static bool read_features(ht_labelled *labelled, const ht_table *table, ht_error *error) {
    ht_matrix *matrix = ht_matrix_new(labelled->table_rows->len, labelled->feature_columns->len);
    labelled->features = matrix;
    for (size_t row = 0; row < matrix->rows; row++)
        for (size_t i = 0; i < matrix->columns; i++)
            if (!ht_table_number(table, table_row(labelled, row),
                                 g_array_index(labelled->feature_columns, int, i),
                                 &HT_AT(matrix, row, i), error))
                return false;
    return true;
}

bool ht_labelled_check(const ht_table *trials, const ht_column_settings *settings,
                       const ht_feature_settings *features, ht_error *error) {
    g_autoptr(ht_labelled) labelled = label_rows(trials, settings, error);
    return labelled &&
           (!settings->features || (take_named(labelled, trials->header, settings->features,
                                               ht_feature_count(features), error) &&
                                    read_features(labelled, trials, error)));
}

static void note_choices(const ht_labelled *labelled, const ht_header *header, bool only_measured,
                         const ht_progress *progress) {
    const GPtrArray *features = labelled->feature_names;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < features->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", (const char *)features->pdata[i]);
    if (only_measured && features->len >= HT_FEATURE_COUNT)
        ht_progress_note(progress, "learning from the %u measured features, %s to %s",
                         features->len, (const char *)features->pdata[0],
                         (const char *)features->pdata[features->len - 1]);
    else
        ht_progress_note(progress, "learning from these columns: %s", names->str);
    if (labelled->group_column == HT_NO_COLUMN)
        ht_progress_note(progress,
                         "%s has no column 'participant', so single trials are held out; if they "
                         "come from several people, name that column with --group",
                         header->path);
}

ht_labelled *ht_labelled_new(const ht_table *table, const ht_column_settings *settings,
                             const ht_progress *progress, ht_error *error) {
    const ht_header *header = table->header;
    g_autoptr(ht_labelled) labelled = label_rows(table, settings, error);
    if (!labelled ||
        (settings->features && !take_named(labelled, header, settings->features, 0, error)))
        return NULL;
    if (!settings->features)
        take_measured(labelled, table, settings->label ? progress : NULL);
    bool only_measured = !settings->features && labelled->feature_columns->len > 0;
    if (!settings->features && !only_measured)
        take_numeric(labelled, table, settings->factors);
    if (labelled->feature_columns->len == 0) {
        ht_error_set(error, HT_ERROR_INPUT,
                     "%s: has no column of numbers to learn from; make a table with 'handtrace "
                     "features', or name the columns with --features",
                     header->path);
        return NULL;
    }
    if (!read_features(labelled, table, error))
        return NULL;
    if (settings->label)
        note_choices(labelled, header, only_measured, progress);
    labelled->rows = (ht_labelled_rows){
        .features = labelled->features,
        .feature_names = (const char *const *)labelled->feature_names->pdata,
        .classes = &g_array_index(labelled->classes, int, 0),
        .class_count = (int)labelled->class_names->len,
        .class_names = (const char *const *)labelled->class_names->pdata,
        .groups = &g_array_index(labelled->groups, int, 0),
        .label_name = settings->label ? header->names[labelled->label_column] : NULL,
        .recordings = code_recordings(labelled, table),
    };
    return g_steal_pointer(&labelled);
}
