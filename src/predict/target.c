#include "predict/target.h"

#include "core/spelling.h"

#include <string.h>

static const char *const KINDS[] = {"time", "distance", "position", "posture"};
static const char COLUMN_PREFIX[] = "column:";

const char *ht_grasp_target_meant(const char *text, char **columns) {
    const char *kind = ht_nearest_word(text, KINDS, G_N_ELEMENTS(KINDS));
    for (; kind && *columns; columns++)
        if (ht_nearest_word(text, (const char *[]){kind, *columns}, 2) != kind)
            return NULL;
    return kind;
}

ht_grasp_target_kind ht_grasp_target_parse(const char *text, char ***columns) {
    for (size_t kind = 0; kind < G_N_ELEMENTS(KINDS); kind++)
        if (g_str_equal(text, KINDS[kind]))
            return (ht_grasp_target_kind)kind;
    if (!columns)
        return HT_TARGET_LABELS;
    *columns = g_strsplit(text, ",", 0);
    for (char **column = *columns; *column; column++)
        if (g_str_has_prefix(g_strstrip(*column), COLUMN_PREFIX)) {
            const char *name = *column + strlen(COLUMN_PREFIX);
            memmove(*column, name, strlen(name) + 1);
        }
    return HT_TARGET_LABELS;
}

static ht_grasp_output copy_output(const ht_grasp_output *output) {
    char **names = g_new0(char *, output->class_count + 1);
    for (int i = 0; i < output->class_count; i++)
        names[i] = g_strdup(output->class_names[i]);
    return (ht_grasp_output){g_strdup(output->name), output->class_count,
                             (const char *const *)names};
}

ht_grasp_target *ht_grasp_target_new(const char *name, const ht_grasp_output *outputs,
                                     size_t count) {
    ht_grasp_target_kind kind = ht_grasp_target_parse(name, NULL);
    ht_grasp_target target = {kind, g_strdup(name), .output_count = count,
                              .outputs = g_new(ht_grasp_output, count)};
    for (size_t i = 0; i < count; i++)
        target.outputs[i] = copy_output(&outputs[i]);
    target.first_asked = kind != HT_TARGET_TIME && kind != HT_TARGET_LABELS;
    target.asked_count = kind == HT_TARGET_TIME ? 1 : count - target.first_asked;
    target.class_total = ht_grasp_first_class(&target, count);
    return g_memdup2(&target, sizeof target);
}

void ht_grasp_target_free(ht_grasp_target *target) {
    for (size_t i = 0; i < target->output_count; i++) {
        g_free((char *)target->outputs[i].name);
        g_strfreev((char **)target->outputs[i].class_names);
    }
    g_free(target->outputs);
    g_free(target->name);
    g_free(target);
}
