/* The table of transforms, and chains as recipes: their text, titles and sizes. */
#include "classifiers/transform_step.h"

#include "core/linalg.h"
#include "core/spelling.h"

#include <math.h>
#include <string.h>

static const ht_transform *const transforms[] = {
    &ht_none_transform, &ht_standard_transform,    &ht_minmax_transform,
    &ht_unit_transform, &ht_pca_transform,         &ht_lle_transform,
    &ht_poly_transform, &ht_decorrelate_transform, &ht_select_transform,
};

enum {
    MOST_WRITTEN_STEPS = HT_MAX_CHAIN_STEPS - 2, /* leaves room for the implied ones */
    MOST_VALUES = 250000000,                     /* in a table that a step has widened: 2 GB */
};

const ht_choice *ht_transform_choice(size_t index) {
    return index < G_N_ELEMENTS(transforms) ? &transforms[index]->choice : NULL;
}

static bool parse_parameter(const char *text, const ht_step_parameter *parameter, double *value) {
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    if (*end || !(*value > 0))
        return false;
    return *value < 1 ? parameter->share
                      : *value <= parameter->most_count && *value == floor(*value);
}

static bool parse_step(const char *text, ht_chain_step *step, ht_error *error) {
    g_auto(GStrv) words = g_strsplit(text, ":", -1);
    const char *name = words[0] ? words[0] : "";
    step->transform = (const void *)ht_choice_find(ht_transform_choice, name);
    if (!step->transform) {
        g_autofree char *known = ht_choice_names(ht_transform_choice),
                        *hint = ht_suggestion(name, known);
        return ht_fail_usage(error, "transforms takes names from %s, joined by +, not '%s'%s",
                             known, name, hint);
    }
    const ht_step_parameter *parameters = step->transform->parameters;
    for (size_t i = 0; i < HT_MAX_STEP_PARAMETERS; i++)
        step->parameters[i] = parameters[i].preset;
    for (size_t i = 0; words[i + 1]; i++) {
        if (i == HT_MAX_STEP_PARAMETERS || !parameters[i].meaning)
            return ht_fail_usage(error, "the transform %s takes no %snumber; remove ':%s'", name,
                                 i ? "further " : "", words[i + 1]);
        if (!parse_parameter(words[i + 1], &parameters[i], &step->parameters[i]))
            return ht_fail_usage(error, "the transform %s takes %s, not '%s'", name,
                                 parameters[i].meaning, words[i + 1]);
    }
    return true;
}

/* Features come in mixed units, so without this the one with the largest numbers would decide. */
static void imply_scaling(ht_chain *chain) {
    if (chain->steps[0].transform->scales)
        return;
    const ht_chain_step standard = {.transform = &ht_standard_transform};
    memmove(chain->steps + 1, chain->steps, chain->count++ * sizeof *chain->steps);
    chain->steps[0] = standard;
    if (chain->steps[chain->count - 1].transform->tiny_results)
        chain->steps[chain->count++] = standard;
}

static void write_title(ht_chain *chain) {
    g_autoptr(GString) title = g_string_new(NULL);
    for (const ht_chain_step *step = chain->steps; step < chain->steps + chain->count; step++) {
        g_string_append_printf(title, "%s%s", title->len ? ", " : "", step->transform->title);
        if (step->transform->describe) {
            g_autofree char *detail = step->transform->describe(step->parameters);
            g_string_append_printf(title, " (%s)", detail);
        }
    }
    g_strlcpy(chain->title, title->str, sizeof chain->title);
}

bool ht_chain_parse(const char *text, ht_chain *chain, ht_error *error) {
    *chain = (ht_chain){0};
    g_auto(GStrv) pieces = g_strsplit_set(text, " \t", -1);
    g_autofree char *name = g_strjoinv("", pieces);
    g_auto(GStrv) steps = g_strsplit(name, "+", -1);
    if (!steps[0])
        return ht_fail_usage(error, "a transform's name is missing; write 'none' for no transform");
    if (g_strv_length(steps) > MOST_WRITTEN_STEPS ||
        g_strlcpy(chain->name, name, sizeof chain->name) >= sizeof chain->name)
        return ht_fail_usage(error, "a chain of transforms takes at most %d steps, in %zu letters",
                             MOST_WRITTEN_STEPS, sizeof chain->name - 1);
    for (char **step = steps; *step; step++)
        if (!parse_step(*step, &chain->steps[chain->count++], error))
            return false;
    imply_scaling(chain);
    write_title(chain);
    return true;
}

bool ht_chain_equal(const ht_chain *first, const ht_chain *second) {
    bool equal = first->count == second->count;
    for (size_t i = 0; equal && i < first->count; i++) {
        equal = first->steps[i].transform == second->steps[i].transform;
        for (size_t j = 0; j < HT_MAX_STEP_PARAMETERS; j++)
            equal &= first->steps[i].parameters[j] == second->steps[i].parameters[j];
    }
    return equal;
}

bool ht_chain_needs_labels(const ht_chain *chain) {
    for (size_t i = 0; i < chain->count; i++)
        if (chain->steps[i].transform->needs_labels)
            return true;
    return false;
}

bool ht_chain_keeps_columns(const ht_chain *chain) {
    for (size_t i = 0; i < chain->count; i++)
        if (!chain->steps[i].transform->scales)
            return false;
    return true;
}

static ht_step_size step_size(const ht_chain_step *step, size_t rows, size_t columns) {
    if (!step->transform->size)
        return (ht_step_size){.columns = columns};
    ht_step_size size = step->transform->size(step->parameters, rows, columns);
    if (!size.refusal && size.columns > columns && rows * size.columns > MOST_VALUES)
        size.refusal = "makes at most 250 million values; put pca or select:N before it";
    return size;
}

/* Up to the first step that refuses its input. */
static ht_step_size chain_size(const ht_chain *chain, size_t rows, size_t columns) {
    ht_step_size total = {.columns = columns};
    for (size_t i = 0; i < chain->count && !total.refusal; i++) {
        ht_step_size size = step_size(&chain->steps[i], rows, total.columns);
        size.bytes += rows * (total.columns + size.columns) * sizeof(double);
        total = (ht_step_size){size.columns, MAX(total.bytes, size.bytes), size.refusal};
    }
    return total;
}

size_t ht_chain_columns(const ht_chain *chain, size_t rows, size_t columns) {
    return chain_size(chain, rows, columns).columns;
}

size_t ht_chain_bytes(const ht_chain *chain, size_t rows, size_t columns) {
    return chain_size(chain, rows, columns).bytes;
}

bool ht_chain_check(const ht_chain *chain, size_t rows, size_t columns, ht_error *error) {
    for (const ht_chain_step *step = chain->steps; step < chain->steps + chain->count; step++) {
        ht_step_size size = step_size(step, rows, columns);
        if (size.refusal)
            return ht_fail(error, "in '%s', %s would get up to %zu rows of %zu columns, and it %s",
                           chain->name, step->transform->choice.name, rows, columns, size.refusal);
        if (step->transform->needs_linalg && !ht_linalg_load(error))
            return false;
        columns = size.columns;
    }
    return true;
}
