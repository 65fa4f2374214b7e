/* The tables of an evaluation. docs/files.md describes their columns. */
#include "datasets/writer.h"
#include "pipeline/results.h"

static GString *scores_table(const ht_results *results) {
    const ht_evaluation *evaluation = results->evaluation;
    GString *csv = g_string_new("model,accuracy,balanced_accuracy,chance,majority,p_value,"
                                "permutations,trials,folds,held_out\n");
    for (size_t i = 0; i < evaluation->model_count; i++) {
        const ht_model_score *model = &evaluation->models[i];
        const double numbers[] = {model->accuracy,          model->balanced_accuracy,
                                  evaluation->chance,       evaluation->majority,
                                  model->p_value,           model->permutations,
                                  (double)evaluation->rows, evaluation->fold_count};
        ht_csv_text(csv, model->name);
        for (size_t n = 0; n < G_N_ELEMENTS(numbers); n++)
            ht_csv_number(csv, numbers[n]);
        ht_csv_text(csv, evaluation->design == HT_DESIGN_ONE_GROUP
                             ? "trial"
                             : results->features->header->names[results->labelled->group_column]);
        ht_csv_end_row(csv);
    }
    return csv;
}

static GString *importance_table(const ht_results *results) {
    const char *const *names = results->labelled->rows.feature_names;
    GString *csv = g_string_new("feature,importance,spread,alone,with_cluster,impurity,cluster\n");
    for (size_t i = 0; i < results->evaluation->feature_count; i++) {
        const ht_feature_importance *row = &results->evaluation->importance[i];
        const double numbers[] = {row->importance, row->spread, row->alone, row->with_cluster,
                                  row->impurity};
        ht_csv_text(csv, names[row->feature]);
        for (size_t n = 0; n < G_N_ELEMENTS(numbers); n++)
            ht_csv_number(csv, numbers[n]);
        ht_csv_text(csv, names[row->cluster]);
        ht_csv_end_row(csv);
    }
    return csv;
}

static GString *confusion_table(const ht_results *results) {
    const ht_labelled_rows *rows = &results->labelled->rows;
    GString *csv = g_string_new("model,true,predicted,trials\n");
    for (size_t i = 0; i < results->evaluation->model_count; i++)
        for (int cell = 0; cell < rows->class_count * rows->class_count; cell++) {
            ht_csv_text(csv, results->evaluation->models[i].name);
            ht_csv_text(csv, rows->class_names[cell / rows->class_count]);
            ht_csv_text(csv, rows->class_names[cell % rows->class_count]);
            ht_csv_number(csv, results->evaluation->models[i].confusion[cell]);
            ht_csv_end_row(csv);
        }
    return csv;
}

static GString *predictions_table(const ht_results *results) {
    const ht_evaluation *evaluation = results->evaluation;
    const ht_labelled_rows *rows = &results->labelled->rows;
    const ht_table *table = results->features;
    int participant = ht_header_find(table->header, "participant");
    int trial = ht_header_find(table->header, "trial");
    GString *csv = g_string_new("model,row,participant,trial,fold,true,predicted\n");
    for (size_t i = 0; i < evaluation->model_count; i++)
        for (size_t row = 0; row < evaluation->rows; row++) {
            size_t table_row = g_array_index(results->labelled->table_rows, size_t, row);
            ht_csv_text(csv, evaluation->models[i].name);
            ht_csv_number(csv, (double)table_row + 1);
            ht_csv_text(csv, ht_table_cell(table, table_row, participant));
            ht_csv_text(csv, ht_table_cell(table, table_row, trial));
            ht_csv_number(csv, evaluation->folds[row] + 1);
            ht_csv_text(csv, rows->class_names[rows->classes[row]]);
            ht_csv_text(csv, rows->class_names[evaluation->models[i].predictions[row]]);
            ht_csv_end_row(csv);
        }
    return csv;
}

const ht_score_table ht_score_tables[] = {
    {"scores.csv", scores_table},
    {"importance.csv", importance_table},
    {"confusion.csv", confusion_table},
    {"predictions.csv", predictions_table},
    {0},
};
