#include "pipeline/analysis/origin.h"

#include "classifiers/saved.h"
#include "core/file.h"
#include "pipeline/analysis/feature_columns.h"
#include "pipeline/trials/length_unit.h"
#include "pipeline/trials/supplied.h"

/* Splitting is recorded but not compared: it depends on how a study was recorded. */
enum {
    COMPARED_STAGES = HT_STAGE_SMOOTH | HT_STAGE_SEGMENT,
    RECORDED_STAGES = COMPARED_STAGES | HT_STAGE_SPLIT,
};

/* `supplied` is borrowed, and may be NULL. */
static json_t *origin_of(ht_settings settings, json_t *supplied) {
    settings.joint = settings.analysed;
    settings.preset = NULL; /* its options are set already */
    json_t *origin = json_object();
    ht_setting_groups groups = ht_settings_groups(&settings, RECORDED_STAGES);
    for (const ht_option_group *group = groups.list; group->options; group++)
        for (const ht_option *option = group->options; option->name; option++) {
            g_autofree char *text = ht_option_format(option, group->settings);
            if (text)
                json_object_set_new(origin, option->name, json_string(text));
        }
    if (settings.length_unit)
        json_object_set_new(origin, HT_LENGTH_UNIT, json_string(settings.length_unit));
    if (supplied)
        json_object_set(origin, HT_SUPPLIED_KEY, supplied);
    return origin;
}

/* A value may be text, or as in run.json a number, a truth value or null. */
static bool set_option(const ht_option_group *groups, const char *name, const json_t *value,
                       ht_error *error) {
    char text[64] = "";
    if (!json_is_string(value))
        json_dumpb(value, text, sizeof text - 1, JSON_ENCODE_ANY);
    return json_is_null(value) ||
           ht_options_set(groups, name, json_is_string(value) ? json_string_value(value) : text,
                          error);
}

bool ht_origin_is_known(const json_t *origin) {
    return json_is_object(origin) && !(json_object_size(origin) == 1 && ht_length_unit_in(origin));
}

bool ht_origin_settings(const json_t *origin, ht_settings *settings, ht_error *error) {
    *settings = ht_settings_defaults();
    ht_setting_groups groups = ht_settings_groups(settings, RECORDED_STAGES);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)origin, name, value) {
        if (!g_str_equal(name, HT_SUPPLIED_KEY) && !g_str_equal(name, HT_LENGTH_UNIT) &&
            !set_option(groups.list, name, value, error))
            return false;
    }
    return ht_smooth_check(&settings->smoothing, error);
}

/* Coarse enough to outlast a spreadsheet's rounding. The caller frees it. */
static char *fingerprint(const ht_table *table, size_t row, const int *columns, const int *others) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < HT_FEATURE_COUNT; i++) {
        double value = 0;
        ht_error unread;
        if (columns[i] != HT_NO_COLUMN && others[i] != HT_NO_COLUMN &&
            ht_table_number(table, row, columns[i], &value, &unread))
            g_string_append_printf(text, "%.2e ", value);
    }
    return g_string_free(text, FALSE);
}

static bool is_copy(const ht_table *table, const char *original_path) {
    ht_error unread;
    g_autoptr(ht_table) original =
        ht_table_read(original_path, (const char *const[]){"trial", NULL}, &unread);
    if (!original)
        return false;
    int columns[HT_MAX_FEATURES], original_columns[HT_MAX_FEATURES];
    ht_feature_columns(table->header, columns);
    ht_feature_columns(original->header, original_columns);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t row = 0; row < original->rows; row++)
        g_hash_table_add(known, fingerprint(original, row, original_columns, columns));
    size_t found = 0;
    for (size_t row = 0; row < table->rows; row++) {
        g_autofree char *print = fingerprint(table, row, columns, original_columns);
        found += *print && g_hash_table_contains(known, print);
    }
    return found > table->rows / 2;
}

bool ht_recorded_settings(const json_t *record, unsigned stages, ht_settings *settings,
                          ht_error *error) {
    ht_setting_groups groups = ht_settings_groups(settings, stages);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(record, "settings"), name, value) {
        if (ht_options_find(groups.list, name, NULL) &&
            !set_option(groups.list, name, value, error))
            return false;
    }
    return true;
}

json_t *ht_origin_of_table(const ht_table *table) {
    g_autofree char *folder = g_path_get_dirname(table->header->path);
    g_autofree char *written = g_build_filename(folder, HT_FEATURES_NAME, NULL);
    const char *command = NULL;
    g_autoptr(json_t) record = ht_output_read_summary(folder, &command);
    json_t *recorded = json_object_get(record, "settings");
    if (!recorded || !g_str_equal(command, "run") ||
        !(ht_file_is_same(table->header->path, written) || is_copy(table, written)))
        return json_null();
    ht_settings settings = ht_settings_defaults();
    ht_error unread;
    if (!ht_recorded_settings(record, RECORDED_STAGES, &settings, &unread))
        return json_null();
    settings.length_unit = ht_length_unit_in(record);
    settings.analysed = json_string_value(json_object_get(record, "analysed_joint"));
    return origin_of(settings, json_object_get(record, HT_SUPPLIED_KEY));
}

char *ht_origin_difference(const ht_settings *these, const ht_settings *wanted) {
    ht_settings first = *these, second = *wanted;
    if (!first.joint || !second.joint)
        first.joint = second.joint = NULL;
    /* The sets share their first features, and a missing one is an error of its own. */
    first.features.set = second.features.set;
    if (!ht_features_need_screen(&these->features) || !ht_features_need_screen(&wanted->features))
        first.features = second.features;
    first.preset = second.preset;
    ht_setting_groups firsts = ht_settings_groups(&first, COMPARED_STAGES);
    ht_setting_groups seconds = ht_settings_groups(&second, COMPARED_STAGES);
    for (size_t group = 0; firsts.list[group].options; group++)
        for (const ht_option *option = firsts.list[group].options; option->name; option++) {
            g_autofree char *own = ht_option_format(option, firsts.list[group].settings);
            g_autofree char *other = ht_option_format(option, seconds.list[group].settings);
            if (g_strcmp0(own, other) != 0)
                return g_strdup_printf("--%s %s and not %s", option->name, own ? own : "unset",
                                       other ? other : "unset");
        }
    return NULL;
}

char *ht_origin_describe(const json_t *origin) {
    g_autoptr(json_t) defaults = origin_of(ht_settings_defaults(), NULL);
    GString *text = g_string_new("the default settings");
    const char *name = NULL, *joint = " but";
    json_t *value = NULL;
    json_object_foreach((json_t *)origin, name, value) {
        if (!json_is_string(value) || g_str_equal(name, HT_LENGTH_UNIT) ||
            json_equal(value, json_object_get(defaults, name)))
            continue;
        g_string_append_printf(text, "%s --%s %s", joint, name, json_string_value(value));
        joint = "";
    }
    json_object_foreach(json_object_get(origin, HT_SUPPLIED_KEY), name, value) {
        if (g_strcmp0(json_string_value(value), "corrected") == 0)
            g_string_append_printf(text, ", some %s times corrected by hand", name);
        else if (json_is_string(value) && !g_str_equal(json_string_value(value), "none"))
            g_string_append_printf(text, ", %s times supplied for %s trials", name,
                                   json_string_value(value));
    }
    return g_string_free(text, false);
}

GString *ht_results_model(const ht_results *results) {
    g_autoptr(json_t) supplied =
        ht_supplied_times(results->outcomes, &results->settings.segmenting);
    json_t *origin = results->study ? origin_of(results->settings, supplied)
                                    : ht_origin_of_table(results->features);
    if (results->settings.length_unit) {
        origin = json_is_object(origin) ? origin : json_object();
        json_object_set_new(origin, HT_LENGTH_UNIT, json_string(results->settings.length_unit));
    }
    return ht_saved_model_make(&results->labelled->rows, results->evaluation,
                               results->settings.work.seed, origin);
}
