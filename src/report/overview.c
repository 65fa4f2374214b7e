#include "report/overview.h"

#include "datasets/cell.h"

#include <string.h>

bool ht_all_numbers(const char *const *names, size_t count) {
    double value;
    char mark;
    for (size_t i = 0; i < count; i++)
        if (!ht_cell_number(names[i], &value, &mark))
            return false;
    return true;
}

/* The label's values in display order. None if there are too many for them to be conditions. */
static GPtrArray *condition_names(const ht_report_input *input, bool *ordered) {
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; input->label_name && i < input->trial_count; i++) {
        char *name = (char *)input->trials[i].condition;
        if (name && *name && g_hash_table_add(seen, name))
            g_ptr_array_add(names, name);
    }
    *ordered = ht_all_numbers((const char *const *)names->pdata, names->len);
    if (names->len > HT_MAX_CLASSES && !input->evaluation)
        g_ptr_array_set_size(names, 0);
    g_ptr_array_sort(names, ht_compare_cells);
    return names;
}

static int class_called(const ht_report_input *input, const char *name) {
    for (int i = 0; input->evaluation && i < input->evaluation->class_count; i++)
        if (input->evaluation->class_trials[i] && strcmp(input->table->class_names[i], name) == 0)
            return i;
    return -1;
}

static void assign_conditions(ht_overview *overview) {
    const ht_report_input *input = overview->input;
    g_autoptr(GPtrArray) names = condition_names(input, &overview->ordered);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    ht_condition *conditions = overview->conditions = g_new(ht_condition, names->len + 1);
    for (size_t i = 0; i < names->len; i++) {
        conditions[i] = (ht_condition){.name = names->pdata[i],
                                       .class_index = class_called(input, names->pdata[i]),
                                       .pen = ht_pen_of_group(i, names->len, overview->ordered)};
        g_hash_table_insert(by_name, names->pdata[i], &conditions[i]);
        g_autofree char *valid = g_utf8_make_valid(conditions[i].name, -1);
        overview->longest_name = MAX(overview->longest_name, (size_t)g_utf8_strlen(valid, -1));
    }
    ht_condition *rest = &conditions[names->len];
    *rest = (ht_condition){
        .name = names->len ? "(no value)" : "All trials",
        .is_rest = true,
        .class_index = -1,
        .pen = names->len ? (ht_pen){"#7b8794", "none"} : ht_pen_of_group(0, 1, false),
    };
    for (size_t i = 0; i < input->trial_count; i++) {
        const ht_report_trial *trial = &input->trials[i];
        ht_condition *own = g_hash_table_lookup(by_name, trial->condition ? trial->condition : "");
        own = own ? own : rest;
        own->used += !trial->left_out;
        own->left_out += trial->left_out != NULL;
        overview->condition_of[i] = (size_t)(own - conditions);
    }
    overview->condition_count = names->len + (rest->used + rest->left_out > 0);
}

static const char *group_column(const ht_report_input *input) {
    void *settings = NULL;
    const ht_option *option =
        input->settings ? ht_options_find(input->settings, "group", &settings) : NULL;
    const char *name = option ? G_STRUCT_MEMBER(const char *, settings, option->offset) : NULL;
    return name && g_ascii_strcasecmp(name, "participant") != 0 ? name : NULL;
}

ht_overview *ht_overview_new(const ht_report_input *input) {
    ht_overview *overview = g_new0(ht_overview, 1);
    overview->input = input;
    overview->length_unit = input->in_video_pixels ? "px"
                            : input->length_unit   ? input->length_unit
                                                   : "units";
    overview->group_column = group_column(input);
    overview->group_noun = overview->group_column ? "group" : "participant";
    overview->condition_of = g_new(size_t, input->trial_count);
    assign_conditions(overview);
    g_autoptr(GHashTable) participants = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < input->trial_count; i++) {
        const ht_report_trial *trial = &input->trials[i];
        if (!trial->left_out && !overview->placement)
            overview->placement = trial->placement;
        overview->used += !trial->left_out;
        overview->movement_count += ht_used_movement(trial) != NULL;
        if (!trial->left_out && trial->participant && *trial->participant)
            g_hash_table_add(participants, (char *)trial->participant);
    }
    overview->left_out = input->trial_count - overview->used;
    overview->participant_count = g_hash_table_size(participants);
    return overview;
}

void ht_overview_free(ht_overview *overview) {
    g_free(overview->conditions);
    g_free(overview->condition_of);
    g_free(overview);
}

const ht_feature *ht_measured_feature(const ht_report_input *input, const char *name) {
    return ht_feature_find(name, MAX(input->feature_set_size, HT_FEATURE_COUNT));
}

const char *ht_caution(const ht_report_input *input, const ht_feature *feature) {
    if (!feature || !feature->caution)
        return NULL;
    /* Only of a video is it known where the origin lies. */
    if (!input->in_video_pixels && feature->caution == HT_ON_ORIGIN)
        return "depends on where the origin of the coordinates lies";
    return feature->caution;
}
