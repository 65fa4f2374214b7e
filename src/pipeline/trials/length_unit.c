#include "pipeline/trials/length_unit.h"

#include "datasets/writer.h"

static const char OF_CALIBRATION[] = "calibration units";

const ht_choice *ht_stated_unit_choice(size_t index) {
    static const ht_choice units[] = {
        {"m", "metres"}, {"cm", "centimetres"}, {"mm", "millimetres"}, {HT_PIXELS, "pixels"}};
    return index < G_N_ELEMENTS(units) ? &units[index] : NULL;
}

const char *ht_length_unit_of(const ht_calibration *calibration) {
    if (ht_calibration_unit(calibration))
        return g_intern_string(ht_calibration_unit(calibration));
    g_autoptr(GString) content = ht_calibration_format(calibration);
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, content->str, -1);
    g_autofree char *unit = g_strdup_printf("%s (%.8s)", OF_CALIBRATION, sum);
    return g_intern_string(unit);
}

const char *ht_length_unit_symbol(const char *unit) {
    return !unit ? "units" : g_str_has_prefix(unit, OF_CALIBRATION) ? OF_CALIBRATION : unit;
}

bool ht_length_unit_of_table(const ht_table *table, const char **unit, ht_error *error) {
    const ht_header *header = table->header;
    int column = ht_header_find(header, HT_LENGTH_UNIT),
        exclude = ht_header_find(header, "exclude");
    const char *first = NULL;
    size_t first_line = 0;
    for (size_t row = 0; column != HT_NO_COLUMN && row < table->rows; row++) {
        const char *cell = ht_table_cell(table, row, column);
        if (ht_cell_excludes(ht_table_cell(table, row, exclude)))
            continue;
        if (first && !g_str_equal(first, cell))
            return ht_fail_at(error, header, ht_table_line(table, row),
                              " has lengths in %s, and %s %zu in %s (column '%s'); they cannot be "
                              "pooled, so measure all trials in one unit, or split the table",
                              *cell ? cell : "no stated unit", ht_line_word(header), first_line,
                              *first ? first : "no stated unit", HT_LENGTH_UNIT);
        first_line = first ? first_line : ht_table_line(table, row);
        first = cell;
    }
    *unit = first && *first ? g_intern_string(first) : NULL;
    return true;
}

const char *ht_length_unit_in(const json_t *object) {
    return g_intern_string(json_string_value(json_object_get(object, HT_LENGTH_UNIT)));
}

const char *ht_length_unit_of_result(const char *path) {
    g_autoptr(json_t) record = ht_output_summary_of(path);
    return ht_length_unit_in(record);
}

bool ht_result_is_calibrated(const char *path) {
    g_autoptr(json_t) record = ht_output_summary_of(path);
    return json_object_get(record, HT_CALIBRATIONS_KEY) != NULL;
}

/* A study's calibrations are alike in this. */
bool ht_result_has_screen(const char *path) {
    g_autoptr(json_t) record = ht_output_summary_of(path);
    void *first = json_object_iter(json_object_get(record, HT_CALIBRATIONS_KEY));
    return json_object_get(json_object_iter_value(first), "screen") != NULL;
}

bool ht_length_unit_is_written(const char *unit) {
    return unit && !g_str_equal(unit, HT_PIXELS);
}

bool ht_length_unit_of_samples(const ht_study *study, const char *option, const char **unit,
                               ht_error *error) {
    if (!ht_length_unit_of_table(study->table, unit, error))
        return false;
    const struct {
        const char *unit, *source;
    } others[] = {{ht_length_unit_of_result(study->files->samples), HT_RECORD_NAME},
                  {option, "--length-unit"}};
    const char *source = "the column '" HT_LENGTH_UNIT "'";
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        if (!others[i].unit)
            continue;
        if (*unit && !g_str_equal(*unit, others[i].unit))
            return ht_fail(error,
                           "%s: is in %s by %s, but in %s by %s; these only state the unit and "
                           "convert nothing, so remove the wrong one",
                           study->files->samples, *unit, source, others[i].unit, others[i].source);
        *unit = others[i].unit;
        source = others[i].source;
    }
    return true;
}

static bool check_filmed(const ht_table *table, const ht_settings *settings, ht_error *error) {
    const char *unit = settings->length_unit;
    int column = ht_header_find(table->header, HT_LENGTH_UNIT);
    if (unit && settings->stated_unit && !g_str_equal(settings->stated_unit, unit))
        return ht_fail_usage(error,
                             "--length-unit states the unit of samples; videos are measured in "
                             "pixels, or with --calibration in metres, so leave it out");
    for (size_t row = 0; unit && row < table->rows; row++) {
        const char *cell = ht_table_cell(table, row, column);
        if (*cell && !g_str_equal(cell, unit))
            return ht_fail_at(error, table->header, ht_table_line(table, row),
                              " has '%s' in column '%s', but its video is measured in %s; remove "
                              "or rename the column",
                              cell, HT_LENGTH_UNIT, unit);
    }
    return true;
}

bool ht_length_unit_plan(ht_study *study, ht_settings *settings, ht_error *error) {
    if (study->samples ? !ht_length_unit_of_samples(study, settings->stated_unit,
                                                    &settings->length_unit, error)
                       : !check_filmed(study->table, settings, error))
        return false;
    if (ht_length_unit_is_written(settings->length_unit))
        ht_table_fill_column(study->table, HT_LENGTH_UNIT, settings->length_unit);
    return true;
}

bool ht_length_unit_check(const char *trained, const char *unit, bool is_calibrated,
                          const char *input, const ht_progress *progress, ht_error *error) {
    if (trained && unit && !g_str_equal(trained, unit))
        return ht_fail(error,
                       "%s: has lengths in %s, and the model was trained in %s; measure both in "
                       "one unit, and train it again if need be",
                       input, unit, trained);
    if (!unit && ht_length_unit_is_written(trained))
        return ht_fail(error,
                       "%s: does not state its unit of length, and the model was trained in %s; if "
                       "it is in that unit too, add a column '%s' that holds %s",
                       input, trained, HT_LENGTH_UNIT, trained);
    if (!trained && is_calibrated && unit)
        return ht_fail(error,
                       "%s: is calibrated, with lengths in %s, and the model does not record its "
                       "unit; train it again, on calibrated videos or with --length-unit",
                       input, unit);
    if (!trained && ht_length_unit_is_written(unit))
        ht_progress_note(progress,
                         "%s has lengths in %s, and the model does not record its unit; the "
                         "predictions hold only if it was trained in that one",
                         input, unit);
    return true;
}

char *ht_feature_unit(const char *name, const char *length_unit) {
    const ht_feature *feature = ht_feature_find(name, HT_MAX_FEATURES);
    if (feature && g_str_has_prefix(feature->unit, "length"))
        return g_strconcat(ht_length_unit_symbol(length_unit), feature->unit + strlen("length"),
                           NULL);
    return g_strdup(feature ? feature->unit : "");
}

GString *ht_units_table(const ht_settings *settings) {
    GString *csv = g_string_new("feature,unit,meaning\n");
    for (size_t i = 0; i < ht_feature_count(&settings->features); i++) {
        const ht_feature *feature = ht_feature_at(i);
        g_autofree char *unit = ht_feature_unit(feature->name, settings->length_unit);
        ht_csv_text(csv, feature->name);
        ht_csv_text(csv, unit);
        ht_csv_text(csv, feature->help);
        ht_csv_end_row(csv);
    }
    return csv;
}
