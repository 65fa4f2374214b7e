#include "datasets/writer.h"
#include "pipeline/menu/jobs.h"
#include "pipeline/output/exports.h"
#include "pipeline/trials/records.h"
#include "report/menu.h"

static const char PREDICTIONS_NAME[] = "predictions.csv";

static GString *runs_csv(const ht_menu_assessment *assessment, const char *header, size_t first,
                         size_t end) {
    GString *csv = g_string_new(header);
    const ht_menu_outputs *outputs = &assessment->log->outputs;
    for (size_t output = 0; output < outputs->count; output++)
        for (const ht_menu_run *run = assessment->runs + first; run < assessment->runs + end;
             run++) {
            const ht_menu_score *score = &run->scores[output];
            ht_csv_text(csv, ht_menu_measure_names[outputs->kinds[output]]);
            ht_csv_text(csv, run->model);
            if (run->without)
                ht_csv_text(csv, run->without);
            ht_csv_numbers(csv,
                           (double[]){score->r2, score->rmse, score->mae, score->gain,
                                      score->gain_bounds.low, score->gain_bounds.high},
                           6);
            ht_csv_text(csv, score->is_shown ? "yes" : "no");
            ht_csv_end_row(csv);
        }
    return csv;
}

static GString *scores_csv(const ht_menu_assessment *assessment) {
    return runs_csv(assessment, "measure,model,r2,rmse,mae,gain,gain_low,gain_high,beats_mean\n", 0,
                    HT_MENU_FIRST_ABLATION);
}

static GString *ablation_csv(const ht_menu_assessment *assessment) {
    return runs_csv(assessment,
                    "measure,model,without,r2,rmse,mae,loss,loss_low,loss_high,matters\n",
                    HT_MENU_FIRST_ABLATION, HT_MENU_RUNS);
}

static GString *correlations_csv(const ht_menu_assessment *assessment) {
    GString *csv = g_string_new("first,second,participants,r,r_low,r_high,p_value,q_value\n");
    for (guint i = 0; i < assessment->correlations->len; i++) {
        const ht_menu_correlation *pair =
            &g_array_index(assessment->correlations, ht_menu_correlation, i);
        ht_correlation found = pair->pearson;
        ht_csv_text(csv, ht_menu_trait_name(assessment->log, pair->first));
        ht_csv_text(csv, ht_menu_trait_name(assessment->log, pair->second));
        ht_csv_numbers(csv,
                       (double[]){(double)found.count, found.r, found.bounds.low, found.bounds.high,
                                  found.p_value, pair->q_value},
                       6);
        ht_csv_end_row(csv);
    }
    return csv;
}

static GString *predictions_csv(const ht_menu_assessment *assessment) {
    const ht_menu_log *log = assessment->log;
    GString *csv = g_string_new("participant,trial,target,fold,");
    for (size_t output = 0; output < log->outputs.count; output++) {
        const char *name = ht_menu_measure_names[log->outputs.kinds[output]];
        ht_csv_text(csv, name);
        for (size_t run = 0; run < HT_MENU_FIRST_ABLATION; run++)
            g_string_append_printf(csv, "%s_%s,", name, assessment->runs[run].model);
    }
    for (size_t input = 0; input < HT_MENU_INPUTS; input++)
        ht_csv_text(csv, ht_menu_input_table[input].name);
    ht_csv_end_row(csv);
    for (size_t i = 0; i < log->count; i++) {
        if (log->left_out[i])
            continue;
        g_autofree char *target = ht_menu_path_text(log->tasks[i].target);
        ht_csv_text(csv, log->user_names->pdata[log->users[i]]);
        ht_csv_text(csv, ht_menu_log_cell(log, i, "trial"));
        ht_csv_text(csv, target);
        ht_csv_number(csv, assessment->folds[i] + 1);
        for (size_t output = 0; output < log->outputs.count; output++) {
            ht_csv_number(csv, HT_AT(log->measures, i, output));
            for (size_t run = 0; run < HT_MENU_FIRST_ABLATION; run++)
                ht_csv_number(csv, HT_AT(assessment->runs[run].predicted, i, output));
        }
        ht_csv_numbers(csv, &HT_AT(log->inputs->named, i, 0), HT_MENU_INPUTS);
        ht_csv_end_row(csv);
    }
    return csv;
}

static const struct {
    const char *name;
    GString *(*make)(const ht_menu_assessment *assessment);
} tables[] = {
    {"scores.csv", scores_csv},
    {"ablation.csv", ablation_csv},
    {"correlations.csv", correlations_csv},
    {PREDICTIONS_NAME, predictions_csv},
};

static json_t *make_record(const char *input, const ht_menu_report *report, int seed,
                           const char *answer) {
    const ht_menu_log *log = report->assessment->log;
    json_t *left_out = json_array(), *unknown = json_array();
    for (size_t i = 0; i < log->count; i++)
        if (log->left_out[i])
            json_array_append_new(
                left_out, json_pack("{so so ss}", "participant",
                                    ht_text_record(log->user_names->pdata[log->users[i]]), "trial",
                                    ht_text_record(ht_menu_log_cell(log, i, "trial")), "reason",
                                    log->left_out[i]));
    for (guint i = 0; i < log->lexicon->unknown_words->len; i++)
        json_array_append_new(unknown, ht_text_record(log->lexicon->unknown_words->pdata[i]));
    return json_pack("{so sb si so so sb sI so sf so}", "input", ht_text_record(input), "simulated",
                     report->simulated, "seed", seed, "settings",
                     ht_settings_record(report->settings), "answer", ht_text_record(answer),
                     "beats_baseline", report->assessment->chosen->scores[0].is_shown, "scored",
                     (json_int_t)log->scored_count, "left_out", left_out, "known_share",
                     ht_lexicon_known_share(log->lexicon), "unknown_words", unknown);
}

static bool write_results(const ht_menu_report *report, const ht_exports *exports,
                          ht_error *error) {
    const char *draft = exports->output->draft;
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        if (!ht_output_write(draft, tables[i].name, tables[i].make(report->assessment), error))
            return false;
    g_autoptr(GString) page = ht_menu_page(report);
    g_autofree char *methods = ht_menu_methods(report);
    return ht_exports_write(exports, page, methods, error);
}

bool ht_evaluate_menus(const char *input, const char *out, const ht_settings *settings,
                       const ht_progress *progress, char **answer, ht_error *error) {
    g_autoptr(ht_menu_log) log = ht_menu_log_read(input, &settings->menu, progress, error);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, (char *)HT_REPORT_NAME);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_ptr_array_add(names, (char *)tables[i].name);
    g_autoptr(ht_output) output =
        log ? ht_output_open(out, "menu evaluate", log->table->header->path, names, error) : NULL;
    g_autoptr(ht_menu_assessment) assessment =
        output ? ht_menu_assess(log, &settings->menu, &settings->work, error) : NULL;
    if (!assessment)
        return false;
    ht_settings shown = *settings;
    ht_setting_groups groups = ht_settings_groups(&shown, HT_STAGE_MENU | HT_STAGE_WORK);
    g_autofree char *title = ht_report_title(NULL, input);
    ht_menu_report report = {title, settings->simulated, assessment, groups.list};
    ht_exports exports = {&settings->exports, output,           names,
                          progress,           report.simulated, PREDICTIONS_NAME};
    if (!write_results(&report, &exports, error))
        return false;
    g_autoptr(GArray) statements = ht_menu_answer(&report);
    *answer = ht_statements_text(statements);
    g_autoptr(json_t) record = make_record(input, &report, settings->work.seed, *answer);
    return ht_output_commit(output, names, record, error);
}
