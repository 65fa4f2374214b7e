/* The tables of an evaluation. docs/files.md describes their columns. */
#include "datasets/writer.h"
#include "pipeline/analysis/embedding.h"
#include "pipeline/run/files.h"

static void append_tuned(GString *csv, const ht_model_score *model,
                         const ht_model_settings *settings) {
    g_autofree char *text =
        model->fold_settings ? ht_model_describe_tuned(ht_model_find(model->name), settings) : NULL;
    /* As in a study.ini: a spreadsheet would take a leading dash for a formula. */
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, " --", "; ", 0);
    g_string_replace(plain, "--", "", 0);
    ht_csv_text(csv, plain->str);
}

static GString *scores_heading(const char *first_columns, const ht_evaluation *evaluation) {
    GString *csv = g_string_new(first_columns);
    g_string_append(csv, "model,accuracy,balanced_accuracy,chance,majority,p_value,permutations,"
                         "trials,folds,held_out,transform,corrected_p_value,accuracy_low,"
                         "accuracy_high,balanced_low,balanced_high,one_class,tuned");
    if (evaluation->split_trials)
        g_string_append(csv, ",split_accuracy,split_balanced_accuracy,split_majority,split_trials");
    return g_string_append_c(csv, '\n');
}

static void append_score(GString *csv, const ht_results *results, const ht_evaluation *evaluation,
                         const ht_model_score *model) {
    const double scores[] = {model->accuracy,          model->balanced_accuracy,
                             evaluation->chance,       evaluation->majority,
                             model->p_value,           model->permutations,
                             (double)evaluation->rows, evaluation->fold_count};
    const double inference[] = {model->corrected_p_value, model->accuracy_bounds.low,
                                model->accuracy_bounds.high, model->balanced_bounds.low,
                                model->balanced_bounds.high};
    const double split[] = {model->split.accuracy, model->split.balanced_accuracy,
                            evaluation->split_majority, (double)evaluation->split_trials};
    ht_csv_text(csv, model->name);
    ht_csv_numbers(csv, scores, G_N_ELEMENTS(scores));
    ht_csv_text(csv, evaluation->design == HT_DESIGN_ONE_GROUP
                         ? "trial"
                         : results->features->header->names[results->labelled->group_column]);
    ht_csv_text(csv, model->chain.name);
    ht_csv_numbers(csv, inference, G_N_ELEMENTS(inference));
    ht_csv_text(csv, model->predicts_one_class          ? "yes"
                     : model->predicts_nearly_one_class ? "nearly"
                                                        : "no");
    append_tuned(csv, model, &model->settings);
    ht_csv_numbers(csv, split, evaluation->split_trials ? G_N_ELEMENTS(split) : 0);
    ht_csv_end_row(csv);
}

static GString *scores_table(const ht_results *results) {
    const ht_evaluation *evaluation = results->evaluation;
    GString *csv = scores_heading("", evaluation);
    for (size_t i = 0; i < evaluation->model_count; i++)
        append_score(csv, results, evaluation, &evaluation->models[i]);
    return csv;
}

static GString *pairs_table(const ht_results *results) {
    const ht_evaluation *whole = results->evaluation;
    if (whole->pair_count == 0)
        return NULL;
    GString *csv = scores_heading("first,second,", whole);
    for (const ht_class_pair *pair = whole->pairs; pair < whole->pairs + whole->pair_count; pair++)
        for (size_t i = 0; pair->evaluation && i < pair->evaluation->model_count; i++) {
            ht_csv_text(csv, results->labelled->rows.class_names[pair->first]);
            ht_csv_text(csv, results->labelled->rows.class_names[pair->second]);
            append_score(csv, results, pair->evaluation, &pair->evaluation->models[i]);
        }
    return csv;
}

static GString *tuning_table(const ht_results *results) {
    const ht_evaluation *evaluation = results->evaluation;
    if (!evaluation->models->fold_settings)
        return NULL;
    GString *csv = g_string_new("model,transform,fold,tuned\n");
    for (size_t i = 0; i < evaluation->model_count; i++)
        for (int fold = 0; fold < evaluation->fold_count; fold++) {
            const ht_model_score *model = &evaluation->models[i];
            ht_csv_text(csv, model->name);
            ht_csv_text(csv, model->chain.name);
            ht_csv_number(csv, fold + 1);
            append_tuned(csv, model, &model->fold_settings[fold]);
            ht_csv_end_row(csv);
        }
    return csv;
}

static GString *importance_table(const ht_results *results) {
    if (!results->evaluation->importance)
        return NULL;
    const char *const *names = results->labelled->rows.feature_names;
    GString *csv = g_string_new("feature,importance,spread,alone,with_cluster,impurity,cluster\n");
    for (size_t i = 0; i < results->evaluation->feature_count; i++) {
        const ht_feature_importance *row = &results->evaluation->importance[i];
        const double numbers[] = {row->importance, row->spread, row->alone, row->with_cluster,
                                  row->impurity};
        ht_csv_text(csv, names[row->feature]);
        ht_csv_numbers(csv, numbers, G_N_ELEMENTS(numbers));
        ht_csv_text(csv, names[row->cluster]);
        ht_csv_end_row(csv);
    }
    return csv;
}

static GString *confusion_table(const ht_results *results) {
    const ht_labelled_rows *rows = &results->labelled->rows;
    GString *csv = g_string_new("model,true,predicted,trials,transform\n");
    for (size_t i = 0; i < results->evaluation->model_count; i++)
        for (int cell = 0; cell < rows->class_count * rows->class_count; cell++) {
            ht_csv_text(csv, results->evaluation->models[i].name);
            ht_csv_text(csv, rows->class_names[cell / rows->class_count]);
            ht_csv_text(csv, rows->class_names[cell % rows->class_count]);
            ht_csv_number(csv, results->evaluation->models[i].confusion[cell]);
            ht_csv_text(csv, results->evaluation->models[i].chain.name);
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
    GString *csv = g_string_new("model,row,participant,trial,fold,true,predicted,transform\n");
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
            ht_csv_text(csv, evaluation->models[i].chain.name);
            ht_csv_end_row(csv);
        }
    return csv;
}

static bool wants_pairs(const ht_settings *settings) {
    return settings->evaluation.pairs;
}

static bool wants_tuning(const ht_settings *settings) {
    return settings->evaluation.tune;
}

const ht_score_table ht_score_tables[] = {
    {"scores.csv", scores_table, NULL},
    {"importance.csv", importance_table, NULL},
    {"confusion.csv", confusion_table, NULL},
    {"predictions.csv", predictions_table, NULL},
    {"pairs.csv", pairs_table, wants_pairs},
    {"tuning.csv", tuning_table, wants_tuning},
    {"embedding.csv", ht_embedding_table, ht_embedding_is_wanted},
    {0},
};
