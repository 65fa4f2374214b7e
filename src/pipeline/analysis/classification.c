#include "pipeline/analysis/classification.h"

#include "pipeline/analysis/embedding.h"
#include "pipeline/analysis/sequences.h"

GArray *ht_outcomes_of_rows(const ht_table *table, const char *label) {
    int participant = ht_header_find(table->header, "participant");
    int trial = ht_header_find(table->header, "trial");
    int condition = label ? ht_header_find(table->header, label) : HT_NO_COLUMN;
    GArray *outcomes = ht_outcomes_new(table->rows);
    for (size_t row = 0; row < table->rows; row++)
        *HT_OUTCOME(outcomes, row) = (ht_outcome){ht_table_cell(table, row, participant),
                                                  ht_table_cell(table, row, trial),
                                                  "",
                                                  ht_table_cell(table, row, condition),
                                                  .line = ht_table_line(table, row),
                                                  .line_word = ht_line_word(table->header)};
    return outcomes;
}

bool ht_results_read_features(ht_results *results, const char *path, ht_error *error) {
    const char *const expected[] = {"participant", "trial", results->settings.columns.label,
                                    results->settings.columns.group, NULL};
    results->features = ht_table_read(path, expected, error);
    return results->features != NULL;
}

/* `row` is the outcome's row of the table of features, which the classifiers did not take. */
static void explain_unlabelled(const ht_results *results, size_t row, ht_outcome *outcome) {
    const ht_table *table = results->features;
    const ht_labelled *labelled = results->labelled;
    const char *exclude = ht_table_cell(table, row, labelled->exclude_column);
    int empty_column = *outcome->condition ? labelled->group_column : labelled->label_column;
    if (ht_cell_excludes(exclude)) {
        ht_outcome_exclude(outcome, exclude);
        return;
    }
    ht_outcome_drop(outcome, HT_FATE_LEFT_OUT, "it has no value in the column '%s'",
                    table->header->names[empty_column]);
    ht_outcome_tell(outcome, results->progress);
}

bool ht_results_choose_rows(ht_results *results, ht_error *error) {
    results->labelled =
        ht_labelled_new(results->features, &results->settings.columns, &results->recorded, error);
    if (!results->labelled)
        return false;
    const GArray *taken = results->labelled->table_rows;
    for (size_t i = 0, row = 0, next = 0; i < results->outcomes->len; i++) {
        if (HT_OUTCOME(results->outcomes, i)->fate != HT_FATE_USED)
            continue;
        if (next < taken->len && g_array_index(taken, size_t, next) == row)
            next++;
        else
            explain_unlabelled(results, row, HT_OUTCOME(results->outcomes, i));
        row++;
    }
    return true;
}

bool ht_results_classify(ht_results *results, ht_error *error) {
    ht_labelled *labelled = results->labelled;
    if (results->settings.keeps_displacements) {
        labelled->rows.sequences = labelled->sequences =
            ht_outcomes_sequences(results->outcomes, error);
        if (!labelled->sequences)
            return false;
    }
    results->evaluation = ht_evaluate(&results->labelled->rows, &results->settings.evaluation,
                                      &results->settings.work, &results->recorded, error);
    if (!results->evaluation)
        ht_error_prefix(error, "%s", results->features->header->path);
    return results->evaluation && ht_results_embed(results, error);
}
