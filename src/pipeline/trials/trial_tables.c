#include "pipeline/trials/trial_tables.h"

#include "datasets/writer.h"

void ht_append_trial_names(GString *csv, const ht_header *header) {
    for (int column = 0; column < header->count; column++)
        if (*header->names[column])
            ht_csv_text(csv, ht_header_name_to_write(header, column));
}

void ht_append_trial_cells(GString *csv, const ht_table *trials, size_t row) {
    for (int column = 0; column < trials->header->count; column++)
        if (*trials->header->names[column])
            ht_csv_text(csv, ht_table_cell(trials, row, column));
}

GString *ht_trials_table(const ht_table *trials) {
    GString *csv = g_string_new(NULL);
    ht_append_trial_names(csv, trials->header);
    ht_csv_end_row(csv);
    for (size_t row = 0; row < trials->rows; row++) {
        ht_append_trial_cells(csv, trials, row);
        ht_csv_end_row(csv);
    }
    return csv;
}

GString *ht_features_table(const ht_table *trials, const GArray *outcomes,
                           const ht_feature_settings *features) {
    GString *csv = g_string_new(NULL);
    ht_append_trial_names(csv, trials->header);
    for (size_t i = 0; i < ht_feature_count(features); i++)
        ht_csv_text(csv, ht_feature_at(i)->name);
    ht_csv_end_row(csv);
    for (size_t row = 0; row < outcomes->len; row++) {
        const ht_measurement *measurement = HT_OUTCOME(outcomes, row)->measurement;
        if (!measurement)
            continue;
        ht_append_trial_cells(csv, trials, row);
        for (size_t i = 0; i < ht_feature_count(features); i++)
            ht_csv_number(csv, measurement->features[i]);
        ht_csv_end_row(csv);
    }
    return csv;
}
