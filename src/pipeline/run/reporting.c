/* From the results of a job to the input of its report. */
#include "pipeline/analysis/feature_columns.h"
#include "pipeline/run/files.h"
#include "pipeline/trials/length_unit.h"
#include "report/report.h"

/* The pieces of a recording share its views, which are listed once. */
static GArray *further_views(const GArray *outcomes, GStringChunk *text) {
    GArray *views = g_array_new(FALSE, FALSE, sizeof(ht_report_trial));
    const ht_placing *listed = NULL;
    for (guint i = 0; i < outcomes->len; i++) {
        const ht_outcome *trial = HT_OUTCOME(outcomes, i);
        for (int view = 1; trial->placing != listed && view < ht_view_count(trial); view++) {
            ht_report_trial shown = ht_report_trial_of(ht_view_at(trial, view), text);
            shown.view = ht_view_at(trial, view)->given->view;
            g_array_append_val(views, shown);
        }
        listed = trial->placing;
    }
    return views;
}

static bool is_in_screen_frame(const ht_results *results) {
    const ht_screen_settings *screen = &results->settings.screen;
    const ht_screen_settings plain = ht_screen_defaults();
    bool is_plain = true;
    for (int axis = 0; axis < 3; axis++)
        is_plain = is_plain && screen->origin[axis] == 0 &&
                   screen->normal[axis] == plain.normal[axis] && screen->up[axis] == plain.up[axis];
    if (results->study && results->study->samples)
        return is_plain || ht_result_has_screen(results->study->files->samples);
    for (guint i = 0; i < results->outcomes->len; i++) {
        const ht_placing *placing = HT_OUTCOME(results->outcomes, i)->placing;
        if (placing && HT_OUTCOME(results->outcomes, i)->fate == HT_FATE_USED)
            return is_plain || placing->calibration->has_screen;
    }
    return false;
}

bool ht_results_write_report(ht_results *results, const ht_exports *exports, char **answer,
                             ht_error *error) {
    g_autoptr(GStringChunk) text = g_string_chunk_new(1024);
    g_autofree ht_report_trial *trials = g_new(ht_report_trial, results->outcomes->len);
    size_t trial_count = 0;
    for (guint i = 0; i < results->outcomes->len; i++) {
        const ht_outcome *outcome = HT_OUTCOME(results->outcomes, i);
        /* A return that was set aside is no lost trial. */
        if (!outcome->split_from || outcome->fate != HT_FATE_EXCLUDED)
            trials[trial_count++] = ht_report_trial_of(outcome, text);
    }
    g_autofree char *title = ht_report_title(results->study, results->input);
    ht_setting_groups groups = ht_settings_groups(&results->settings, results->stages);
    const ht_labelled_rows *rows = results->evaluation ? &results->labelled->rows : NULL;
    g_autoptr(GArray) further = further_views(results->outcomes, text);
    bool is_filmed = (results->stages & HT_STAGE_TRACK) != 0;
    const char *unit = results->settings.length_unit;
    ht_report_input input = {
        .title = title,
        .simulated = results->settings.simulated,
        .in_video_pixels = is_filmed && !ht_length_unit_is_written(unit),
        .is_calibrated = is_filmed && ht_length_unit_is_written(unit),
        .in_screen_frame = is_in_screen_frame(results),
        .length_unit = unit ? ht_length_unit_symbol(unit) : NULL,
        .further_views = (const ht_report_trial *)further->data,
        .further_view_count = further->len,
        .joint = results->settings.analysed,
        .trials = trials,
        .trial_count = trial_count,
        .recordings = results->found
                          ? (const ht_recording_summary *const *)results->found->recordings->pdata
                          : NULL,
        .recording_count = results->found ? results->found->recordings->len : 0,
        .feature_set_size = results->features ? ht_feature_columns(results->features->header,
                                                                   (int[HT_MAX_FEATURES]){0})
                                              : 0,
        .label_name = rows ? rows->label_name : results->settings.columns.label,
        .evaluation = results->evaluation,
        .table = rows,
        .embedding = results->embedding,
        .effects = results->effects,
        .subpaths = results->subpaths,
        .not_classified = results->not_classified.kind ? results->not_classified.message : NULL,
        .smoothing = results->study ? &results->settings.smoothing : NULL,
        .segmenting = results->study ? &results->settings.segmenting : NULL,
        .settings = groups.list,
    };
    g_autoptr(GString) page = ht_report_page(&input);
    g_autofree char *methods = ht_report_methods(&input);
    if (!ht_exports_write(exports, page, methods, error))
        return false;
    *answer = ht_report_answer(&input);
    return true;
}
