#include "pipeline/analysis/labelled.h"

#include "datasets/levels.h"
#include "datasets/trials.h"
#include "pipeline/analysis/inputs.h"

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

/* A column such as 'user' holds conditions instead, if it is to be compared. */
static int default_group(const ht_header *header, const ht_column_settings *settings) {
    int column = ht_header_find_people(header);
    bool is_compared = ht_inputs_lists(header, column, settings->label) ||
                       ht_inputs_lists(header, column, settings->factors);
    return is_compared ? ht_header_find(header, "participant") : column;
}

static void note_groups(const ht_labelled *labelled, const ht_header *header,
                        const ht_column_settings *settings, const ht_progress *progress) {
    if (labelled->group_column == HT_NO_COLUMN)
        ht_progress_note(progress,
                         "%s has no column 'participant', so %s; if they come from several people, "
                         "name that column with --group",
                         header->path,
                         settings->label ? "single trials are held out"
                                         : "all trials count as one person's");
    else if (!settings->group && labelled->group_column != ht_header_find(header, "participant"))
        ht_progress_note(progress, "taking column '%s' for the participants; --group names another",
                         header->names[labelled->group_column]);
}

static bool choose_rows(ht_labelled *labelled, const ht_table *table,
                        const ht_column_settings *settings, ht_error *error) {
    const ht_header *header = table->header;
    labelled->group_column = default_group(header, settings);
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

/* NULL unless every trial was cut from a recording. */
static const int *code_recordings(ht_labelled *labelled, const ht_table *table) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    ht_levels_code(table, labelled->table_rows, ht_header_find(table->header, HT_SPLIT_FROM_COLUMN),
                   names, labelled->recordings);
    return g_ptr_array_find_with_equal_func(names, "", g_str_equal, NULL)
               ? NULL
               : (const int *)labelled->recordings->data;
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
    return labelled && (!settings->features ||
                        (ht_inputs_take_named(labelled, trials->header, settings->features,
                                              ht_feature_count(features), error) &&
                         read_features(labelled, trials, error)));
}

ht_labelled *ht_labelled_new(const ht_table *table, const ht_column_settings *settings,
                             const ht_progress *progress, ht_error *error) {
    const ht_header *header = table->header;
    g_autoptr(ht_labelled) labelled = label_rows(table, settings, error);
    if (!labelled || !ht_inputs_choose(labelled, table, settings, progress, error) ||
        !read_features(labelled, table, error))
        return NULL;
    note_groups(labelled, header, settings, progress);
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
