/* The content of run.json. It holds neither times of day nor the number of threads, so that the
 * same input gives the same bytes. */
#include "pipeline/run/files.h"
#include "pipeline/trials/length_unit.h"
#include "pipeline/trials/supplied.h"

static const char *const VERDICT_NAMES[] = {
    [HT_VERDICT_TOLD_APART] = "told_apart",
    [HT_VERDICT_NOTHING_FOUND] = "nothing_found",
    [HT_VERDICT_TOO_FEW] = "too_few",
    [HT_VERDICT_UNTESTED] = "untested",
};

/* NULL for a study without any. */
static json_t *calibrations_record(const GArray *outcomes) {
    json_t *record = NULL;
    for (guint i = 0; i < outcomes->len; i++) {
        const ht_placing *placing = HT_OUTCOME(outcomes, i)->placing;
        g_autofree char *name =
            placing ? g_utf8_make_valid(placing->facts.calibration_name, -1) : NULL;
        if (!name || json_object_get(record, name))
            continue;
        g_autoptr(GString) text = ht_calibration_format(placing->calibration);
        record = record ? record : json_object();
        json_object_set_new(record, name, json_loads(text->str, 0, NULL));
    }
    return record;
}

static json_t *classification_record(const ht_results *results) {
    const ht_evaluation *evaluation = results->evaluation;
    if (!results->settings.columns.label)
        return json_null();
    if (!evaluation)
        return json_pack("{ss ss}", "verdict", "impossible", "reason",
                         results->not_classified.message);
    json_t *features = json_array();
    for (size_t i = 0; i < evaluation->feature_count; i++)
        json_array_append_new(features, ht_text_record(results->labelled->rows.feature_names[i]));
    return json_pack("{ss so ss ss si so so*}", "verdict", VERDICT_NAMES[evaluation->verdict],
                     "p_value", ht_number_record(evaluation->p_value), "best_model",
                     evaluation->models[evaluation->best_model].name, "best_transform",
                     evaluation->models[evaluation->best_model].chain.name, "folds",
                     evaluation->fold_count, "features", features, "assumes_interleaving",
                     ht_assumes_interleaving(evaluation) ? json_true() : NULL);
}

json_t *ht_results_record(const ht_results *results, const char *answer) {
    ht_settings settings = results->settings;
    ht_setting_groups groups = ht_settings_groups(&settings, results->stages & ~HT_STAGE_WORK);
    json_t *notes = json_array();
    for (guint i = 0; i < results->notes->len; i++)
        json_array_append_new(notes, ht_text_record(results->notes->pdata[i]));
    json_t *record = json_pack(
        "{so sb si so sb so so so so so}", "input", ht_text_record(results->input), "simulated",
        results->settings.simulated, "seed", results->settings.work.seed, "settings",
        ht_settings_record(groups.list), "window_was_chosen",
        results->settings.smoothing.window_was_chosen, HT_SUPPLIED_KEY,
        ht_supplied_times(results->outcomes, &results->settings.segmenting), "analysed_joint",
        ht_text_record(results->settings.analysed), "answer", ht_text_record(answer),
        "classification", classification_record(results), "notes", notes);
    json_object_set_new(record, HT_LENGTH_UNIT, ht_text_record(results->settings.length_unit));
    if (results->failed_shards)
        json_object_set(record, "failed_shards", results->failed_shards);
    json_t *calibrations = calibrations_record(results->outcomes);
    if (calibrations)
        json_object_set_new(record, HT_CALIBRATIONS_KEY, calibrations);
    return ht_record_outcomes(record, results->outcomes);
}
