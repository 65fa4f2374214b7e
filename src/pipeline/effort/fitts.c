#include "pipeline/effort/fitts.h"

#include "pipeline/effort/fitts_tables.h"
#include "pipeline/effort/fitts_trials.h"
#include "pipeline/output/exports.h"
#include "pipeline/trials/length_unit.h"

enum {
    MOST_GROUPS = 100
};

static const char *name_of(const ht_table *table, int column) {
    return column == HT_NO_COLUMN ? NULL : table->header->names[column];
}

/* A column that probably holds conditions which --by should keep apart. */
static const char *pooled_column(const ht_table *table, int by) {
    static const char *const names[] = {"condition", "device", "technique"};
    for (size_t i = 0; by == HT_NO_COLUMN && i < G_N_ELEMENTS(names); i++) {
        int column = ht_header_find(table->header, names[i]);
        for (size_t row = 1; column != HT_NO_COLUMN && row < table->rows; row++)
            if (!g_str_equal(ht_table_cell(table, row, column), ht_table_cell(table, 0, column)))
                return name_of(table, column);
    }
    return NULL;
}

/* Whether it is a table of our features, whose trials did not bring both their ends along. */
static bool has_found_times(const ht_header *header, int time) {
    return time == ht_header_find(header, "movementTime") &&
           ht_header_find(header, "trajDist") != HT_NO_COLUMN &&
           (ht_header_find(header, "onset_time") == HT_NO_COLUMN ||
            ht_header_find(header, "offset_time") == HT_NO_COLUMN);
}

static bool check_found(const ht_fitts *fitts, const char *input, ht_error *error) {
    size_t most = 0;
    for (guint i = 0; i < fitts->group_names->len; i++) {
        const ht_fitts_group *group = &fitts->groups[i];
        if (group->fits[HT_FORM_SHANNON].is_fitted || !isnan(group->throughput))
            return true;
        most = MAX(most, group->difficulties);
    }
    return ht_fail(error,
                   "%s: a line needs %d distinct indices of difficulty, and it has %zu; throughput "
                   "needs %d end points of one participant at one target. Add trials",
                   input, HT_FEWEST_DIFFICULTIES, most, HT_FEWEST_END_POINTS);
}

static json_t *make_record(const ht_fitts_report *report, const char *input, const char *answer) {
    return json_pack("{so sb so so so so}", "input", ht_text_record(input), "simulated",
                     report->simulated, "settings", ht_settings_record(report->settings), "answer",
                     ht_text_record(answer), "distance_unit", ht_text_record(report->distance_unit),
                     HT_LENGTH_UNIT, ht_text_record(report->place_unit));
}

static bool write_results(const ht_fitts_report *report, const ht_table *table, int participant,
                          const char *out_folder, const ht_settings *settings,
                          const ht_progress *progress, char **answer, ht_error *error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, (char *)HT_REPORT_NAME);
    ht_fitts_tables_name(names);
    const char *input = table->header->path;
    g_autoptr(ht_output) output = ht_output_open(out_folder, "fitts", input, names, error);
    if (!output)
        return false;
    g_autoptr(GString) page = ht_fitts_page(report);
    g_autofree char *methods = ht_fitts_methods(report);
    g_autoptr(GArray) statements = ht_fitts_answer(report);
    g_autofree char *text = ht_statements_text(statements);
    g_autoptr(json_t) record = make_record(report, input, text);
    ht_exports exports = {&settings->exports, output, names, progress, report->simulated, NULL};
    if (!ht_fitts_tables_write(report, table, participant, output->draft, error) ||
        !ht_exports_write(&exports, page, methods, error) ||
        !ht_output_commit(output, names, record, error))
        return false;
    *answer = g_steal_pointer(&text);
    return true;
}

bool ht_fit_fitts(const char *input, const char *out_folder, const ht_settings *settings,
                  const ht_progress *progress, char **answer, ht_error *error) {
    const char *width = settings->fitts.width_column;
    const char *const expected[] = {"participant", "movementTime", "target_width",
                                    "width",       width,          NULL};
    g_autoptr(ht_table) table = ht_table_read(input, expected, error);
    ht_fitts_columns columns;
    if (!table || !ht_fitts_columns_find(table, settings, &columns, error) ||
        !ht_table_check_repeats(table, error))
        return false;
    ht_vertical up = ht_vertical_of(settings->up);
    g_autoptr(ht_fitts) fitts = ht_fitts_trials_read(table, &columns, up, error);
    if (!fitts)
        return false;
    if (fitts->group_names->len > MOST_GROUPS)
        return ht_fail(error, "%s: column '%s' has %u values, and --by takes at most %d", input,
                       settings->fitts.by, fitts->group_names->len, MOST_GROUPS);
    fitts->has_found_times = has_found_times(table->header, columns.time.index);
    ht_fitts_analyse(fitts, settings->fitts.keeps_outliers);
    ht_settings shown = *settings;
    ht_setting_groups groups = ht_settings_groups(&shown, HT_STAGE_FITTS);
    g_autofree char *title = g_filename_display_basename(input);
    bool gives_angles =
        columns.inclination.index != HT_NO_COLUMN || columns.azimuth.index != HT_NO_COLUMN;
    ht_fitts_report report = {
        .title = title,
        .simulated = settings->simulated,
        .fitts = fitts,
        .by = name_of(table, columns.by),
        .pooled = pooled_column(table, columns.by),
        .time_column = name_of(table, columns.time.index),
        .distance_column = name_of(table, columns.distance.index),
        .width_column = name_of(table, columns.width.index),
        .time_unit = columns.time.unit,
        .distance_unit = columns.distance.unit,
        .place_unit = columns.place_unit,
        .why_no_ends = columns.why_no_ends,
        .up = columns.axes == 3 && !gives_angles ? up.name : NULL,
        .has_participants = columns.participant != HT_NO_COLUMN,
        .keeps_outliers = settings->fitts.keeps_outliers,
        .settings = groups.list,
    };
    return check_found(fitts, input, error) &&
           write_results(&report, table, columns.participant, out_folder, settings, progress,
                         answer, error);
}
