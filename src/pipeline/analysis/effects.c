/* docs/effects.md describes the columns. */
#include "pipeline/analysis/effects.h"

#include "datasets/writer.h"
#include "pipeline/trials/length_unit.h"

static const char EFFECTS_NAME[] = "effects.csv", MEANS_NAME[] = "means.csv";

void ht_effects_name_files(GPtrArray *names) {
    g_ptr_array_add(names, (char *)EFFECTS_NAME);
    g_ptr_array_add(names, (char *)MEANS_NAME);
}

bool ht_results_find_effects(ht_results *results, ht_error *error) {
    const ht_factor_table *table = results->factors =
        ht_factor_table_new(results->features, results->labelled, &results->settings.columns,
                            &results->recorded, error);
    if (table && table->crossing.factor_count > 0)
        results->effects = ht_effects_new(&table->crossing, table->features,
                                          (const char *const *)table->feature_names->pdata);
    return table != NULL;
}

static void append_effect(GString *csv, const ht_effects *effects, int factor,
                          const ht_effect *effect, const char *length_unit) {
    const ht_factor *own = &effects->crossing.factors[factor];
    const ht_test *test = &effect->test;
    bool of_trials = effects->factors[factor].means->kind == HT_FACTOR_ONE_PERSON;
    double participants = of_trials ? test->units > 0 : (double)test->units;
    double from = effect->level_means[effect->from], to = effect->level_means[effect->to];
    const char *obstacle = ht_effect_obstacle(effects, factor, effect);
    ht_csv_text(csv, own->name);
    ht_csv_text(csv, effects->feature_names[effect->feature]);
    ht_csv_text(csv, ht_effects_test_name(effects, factor));
    const double tested[] = {participants,    effects->crossing.participant_count - participants,
                             test->statistic, test->df1,
                             test->df2,       test->epsilon,
                             test->p_value,   effect->q_value};
    ht_csv_numbers(csv, tested, G_N_ELEMENTS(tested));
    ht_csv_text(csv, ht_effects_size_name(effects, factor));
    const double size[] = {test->size, test->size_bounds.low, test->size_bounds.high};
    ht_csv_numbers(csv, size, G_N_ELEMENTS(size));
    ht_csv_text(csv, isnan(from) ? "" : own->level_names[effect->from]);
    ht_csv_text(csv, isnan(to) ? "" : own->level_names[effect->to]);
    const double means[] = {from, to, to - from, test->difference_bounds.low,
                            test->difference_bounds.high};
    ht_csv_numbers(csv, means, G_N_ELEMENTS(means));
    ht_csv_text(csv, obstacle ? obstacle : of_trials ? "speaks of this one person only" : "");
    g_autofree char *unit = ht_feature_unit(effects->feature_names[effect->feature], length_unit);
    if (length_unit)
        ht_csv_text(csv, unit);
    ht_csv_end_row(csv);
}

static GString *effects_table(const ht_effects *effects, const char *length_unit) {
    GString *csv = g_string_new(
        "factor,feature,test,participants,participants_left_out,statistic,df1,df2,epsilon,p_value,"
        "q_value,effect_measure,effect_size,effect_low,effect_high,from_level,to_level,from_mean,"
        "to_mean,difference,difference_low,difference_high,note");
    g_string_append(csv, length_unit ? ",unit\n" : "\n");
    for (int factor = 0; factor < effects->crossing.factor_count; factor++)
        for (size_t rank = 0; rank < effects->feature_count; rank++)
            append_effect(csv, effects, factor, &effects->factors[factor].effects[rank],
                          length_unit);
    return csv;
}

static GString *means_table(const ht_effects *effects, const char *const *participant_names,
                            const char *length_unit) {
    GString *csv = g_string_new(NULL);
    static const char *const leading[] = {"factor", "level", "participant", "trials"};
    for (size_t i = 0; i < G_N_ELEMENTS(leading); i++)
        ht_csv_text(csv, leading[i]);
    for (size_t feature = 0; feature < effects->feature_count; feature++)
        ht_csv_text(csv, effects->feature_names[feature]);
    if (length_unit)
        ht_csv_text(csv, HT_LENGTH_UNIT);
    ht_csv_end_row(csv);
    for (int factor = 0; factor < effects->crossing.factor_count; factor++) {
        const ht_factor *own = &effects->crossing.factors[factor];
        const ht_means *means = effects->factors[factor].means;
        for (size_t row = 0; row < means->values->rows; row++) {
            ht_csv_text(csv, own->name);
            ht_csv_text(csv, own->level_names[means->rows[row].level]);
            ht_csv_text(csv, participant_names[means->rows[row].participant]);
            ht_csv_number(csv, (double)means->rows[row].trials);
            ht_csv_numbers(csv, &HT_AT(means->values, row, 0), effects->feature_count);
            if (length_unit)
                ht_csv_text(csv, length_unit);
            ht_csv_end_row(csv);
        }
    }
    return csv;
}

bool ht_results_write_effects(const ht_results *results, const char *folder, ht_error *error) {
    const ht_effects *effects = results->effects;
    const char *unit = results->settings.length_unit;
    unit = ht_length_unit_is_written(unit) ? unit : NULL;
    return !effects ||
           (ht_output_write(folder, EFFECTS_NAME, effects_table(effects, unit), error) &&
            ht_output_write(folder, MEANS_NAME,
                            means_table(effects, results->factors->participant_names, unit),
                            error));
}
