#include "pipeline/analysis/predictions.h"

#include "datasets/writer.h"
#include "pipeline/analysis/feature_columns.h"

#include <math.h>

enum {
    MOST_NAMED = 4,
    /* With fewer rows, a single input may be unusual by chance. */
    LEAST_ROWS_FOR_ONE_SHIFT = 10,
};

static const char PREDICTED[] = "predicted", SUPPORT[] = "support_", FAR[] = "inputs_out_of_range";

typedef struct {
    const ht_saved_model *saved;
    const ht_table *table;
    const ht_progress *progress;
    int *columns;     /* per input */
    bool *is_carried; /* per column of the table */
    ht_matrix *values;
} job;

static void append_listed(GString *list, size_t number, const char *item) {
    if (number <= MOST_NAMED)
        g_string_append_printf(list, "%s%s", number ? ", " : "",
                               number < MOST_NAMED ? item : "...");
}

/* The names that this table writes are left behind, so that it can take its own output. */
static bool is_own_column(const ht_header *header, int column) {
    const char *key = header->keys[column];
    return *key && !g_str_equal(key, PREDICTED) && !g_str_equal(key, FAR) &&
           !g_str_has_prefix(key, SUPPORT);
}

static bool match_columns(const job *work, ht_error *error) {
    const ht_header *header = work->table->header;
    int measured[HT_MAX_FEATURES];
    size_t set_size = ht_feature_columns(header, measured), missing = 0;
    for (int column = 0; column < header->count; column++)
        work->is_carried[column] = is_own_column(header, column);
    for (size_t i = 0; i < set_size; i++)
        if (measured[i] != HT_NO_COLUMN)
            work->is_carried[measured[i]] = false;
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t input = 0; input < work->saved->input_count; input++) {
        const char *name = work->saved->input_names[input];
        int column = ht_header_find(header, name);
        for (size_t i = 0; column == HT_NO_COLUMN && i < HT_MAX_FEATURES; i++)
            column = g_str_equal(ht_feature_at(i)->name, name) ? measured[i] : HT_NO_COLUMN;
        work->columns[input] = column;
        if (column == HT_NO_COLUMN)
            append_listed(names, missing++, name);
        else
            work->is_carried[column] = ht_header_is_identity(header, column);
    }
    return missing == 0 ||
           ht_fail(error, "%s: lacks %zu of the columns that the model needs: %s; add or rename %s",
                   header->path, missing, names->str, missing > 1 ? "them" : "it");
}

static bool read_values(const job *work, ht_error *error) {
    for (size_t row = 0; row < work->values->rows; row++)
        for (size_t input = 0; input < work->values->columns; input++)
            if (!ht_table_number(work->table, row, work->columns[input],
                                 &HT_AT(work->values, row, input), error))
                return false;
    return true;
}

static void note_score(const job *work) {
    const ht_saved_model *saved = work->saved;
    bool was_tested = !isnan(saved->p_value) || saved->balanced_accuracy <= saved->chance;
    if (!saved->beats_chance)
        ht_progress_note(work->progress,
                         "this model %s (balanced accuracy %.0f%% on held-out trials, chance "
                         "%.0f%%), so its predictions may mean nothing",
                         was_tested ? "was not shown to beat chance"
                                    : "was not tested against chance",
                         100 * saved->balanced_accuracy, 100 * saved->chance);
}

static void note_unusual_inputs(const job *work) {
    g_autoptr(GString) shifted = g_string_new(NULL), empty = g_string_new(NULL);
    size_t shifted_count = 0, empty_count = 0, count = work->saved->input_count;
    for (size_t input = 0; input < count; input++) {
        const ht_range *range = &work->saved->ranges[input];
        const char *name = work->saved->input_names[input];
        double median = ht_column_median(work->values, input);
        if (isnan(median) && ht_range_varies(range))
            append_listed(empty, empty_count++, name);
        if (!ht_range_is_shifted(range, median))
            continue;
        g_autofree char *item = g_strdup_printf("%s (median %.4g, trained on %.4g to %.4g)", name,
                                                median, range->usual_low, range->usual_high);
        append_listed(shifted, shifted_count++, item);
    }
    if (shifted_count > (work->values->rows < LEAST_ROWS_FOR_ONE_SHIFT ? count / 4 : 0))
        ht_progress_note(work->progress,
                         "%zu of the %zu inputs lie mostly outside the training range: %s; if the "
                         "units, the picture size or the task differ, the predictions mean nothing",
                         shifted_count, count, shifted->str);
    if (empty_count > 0)
        ht_progress_note(work->progress,
                         "%zu of the %zu inputs are empty in every row, and take the training "
                         "median: %s",
                         empty_count, count, empty->str);
}

static size_t count_far(const job *work, size_t row) {
    size_t count = 0;
    for (size_t input = 0; input < work->values->columns; input++)
        count += ht_range_is_far(&work->saved->ranges[input], HT_AT(work->values, row, input));
    return count;
}

static bool has_input(const job *work, size_t row) {
    for (size_t input = 0; input < work->values->columns; input++)
        if (!isnan(HT_AT(work->values, row, input)) && ht_range_varies(&work->saved->ranges[input]))
            return true;
    return false;
}

static void note_unusual_rows(const job *work) {
    size_t far = 0, empty = 0, rows = work->values->rows;
    for (size_t row = 0; row < rows; row++) {
        far += count_far(work, row) > 0;
        empty += !has_input(work, row);
    }
    if (far > 0)
        ht_progress_note(work->progress,
                         "in %zu of %zu rows an input lies far outside the training range; the "
                         "column %s marks them",
                         far, rows, FAR);
    if (empty > 0)
        ht_progress_note(work->progress, "%zu of %zu rows have no inputs, and so no prediction",
                         empty, rows);
}

static void append_names(GString *csv, const job *work, bool numbers_lines) {
    const ht_header *header = work->table->header;
    if (numbers_lines)
        ht_csv_text(csv, ht_line_word(header));
    for (int column = 0; column < header->count; column++)
        if (work->is_carried[column])
            ht_csv_text(csv, ht_header_name_to_write(header, column));
    ht_csv_text(csv, PREDICTED);
    for (int label = 0; label < work->saved->class_count; label++) {
        g_autofree char *name = g_strconcat(SUPPORT, work->saved->class_names[label], NULL);
        ht_csv_text(csv, name);
    }
    ht_csv_text(csv, FAR);
    ht_csv_end_row(csv);
}

static GString *write_rows(const job *work, const int *classes, const ht_matrix *support) {
    const ht_table *table = work->table;
    bool numbers_lines = ht_header_find(table->header, "trial") == HT_NO_COLUMN &&
                         ht_header_find(table->header, ht_line_word(table->header)) == HT_NO_COLUMN;
    GString *csv = g_string_new(NULL);
    append_names(csv, work, numbers_lines);
    for (size_t row = 0; row < table->rows; row++) {
        if (numbers_lines)
            ht_csv_number(csv, (double)ht_table_line(table, row));
        for (int column = 0; column < table->header->count; column++)
            if (work->is_carried[column])
                ht_csv_text(csv, ht_table_cell(table, row, column));
        bool is_known = has_input(work, row);
        ht_csv_text(csv, is_known ? work->saved->class_names[classes[row]] : "");
        for (size_t label = 0; label < support->columns; label++)
            ht_csv_number(csv, is_known ? round(1e6 * HT_AT(support, row, label)) / 1e6 : NAN);
        ht_csv_number(csv, (double)count_far(work, row));
        ht_csv_end_row(csv);
    }
    return csv;
}

GString *ht_predictions_table(const ht_saved_model *saved, const ht_table *table,
                              const ht_matrix *const *sequences, int threads,
                              const ht_progress *progress, ht_error *error) {
    g_autofree int *columns = g_new(int, saved->input_count), *classes = g_new(int, table->rows);
    g_autofree bool *is_carried = g_new(bool, table->header->count);
    g_autoptr(ht_matrix) values = ht_matrix_new(table->rows, saved->input_count);
    job work = {saved, table, progress, columns, is_carried, values};
    if (!match_columns(&work, error) || !read_values(&work, error))
        return NULL;
    note_score(&work);
    note_unusual_inputs(&work);
    note_unusual_rows(&work);
    g_autoptr(ht_matrix) support = sequences
                                       ? ht_matrix_new(table->rows, saved->class_count)
                                       : ht_saved_model_predict(saved, values, threads, classes);
    if (sequences)
        saved->model->predict_sequences(saved->fitted, sequences, table->rows, classes, support);
    return write_rows(&work, classes, support);
}
