#include "core/options.h"

#include "core/spelling.h"

#include <math.h>
#include <string.h>

const ht_choice *ht_choice_find(const ht_choice *(*choice)(size_t index), const char *name) {
    for (size_t i = 0; choice(i); i++)
        if (g_strcmp0(choice(i)->name, name) == 0)
            return choice(i);
    return NULL;
}

char *ht_choice_names(const ht_choice *(*choice)(size_t index)) {
    GString *names = g_string_new(NULL);
    for (size_t i = 0; choice(i); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", choice(i)->name);
    return g_string_free(names, FALSE);
}

static bool parse_flag(const ht_option *option, const char *text, bool *flag, ht_error *error) {
    *flag = g_ascii_strcasecmp(text, "true") == 0;
    if (*flag || g_ascii_strcasecmp(text, "false") == 0)
        return true;
    return ht_fail_usage(error, "%s takes true or false, not '%s'", option->name, text);
}

static bool parse_integer(const ht_option *option, const char *text, int *integer,
                          ht_error *error) {
    gint64 value = 0;
    if (!g_ascii_string_to_signed(text, 10, (gint64)option->minimum, (gint64)option->maximum,
                                  &value, NULL))
        return ht_fail_usage(error, "%s takes a whole number from %.0f to %.0f, not '%s'",
                             option->name, option->minimum, option->maximum, text);
    *integer = (int)value;
    return true;
}

bool ht_option_parse_numbers(const ht_option *option, const char *text, double *numbers,
                             ht_error *error) {
    if (option->takes_auto && g_ascii_strcasecmp(text, "auto") == 0) {
        *numbers = HT_OPTION_AUTO;
        return true;
    }
    int count = MAX(option->count, 1);
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    if (option->last_is_optional && g_strv_length(parts) == (guint)count - 1)
        numbers[--count] = NAN;
    bool valid = g_strv_length(parts) == (guint)count;
    for (int i = 0; valid && i < count; i++) {
        char *end = NULL;
        numbers[i] = g_ascii_strtod(g_strstrip(parts[i]), &end);
        valid = end != parts[i] && !*end && numbers[i] >= option->minimum &&
                numbers[i] <= option->maximum;
    }
    if (valid)
        return true;
    if (count > 1)
        return ht_fail_usage(error, "%s takes %s: %s%d numbers from %g to %g, not '%s'",
                             option->name, option->value_name,
                             option->last_is_optional ? "up to " : "", option->count,
                             option->minimum, option->maximum, text);
    return ht_fail_usage(
        error, "%s takes %sa number from %g to %g, with a decimal point and no unit, not '%s'",
        option->name, option->takes_auto ? "auto or " : "", option->minimum, option->maximum, text);
}

static bool fail_choice(const ht_option *option, const char *text, ht_error *error) {
    g_autofree char *names = ht_choice_names(option->choice);
    g_autofree char *hint = ht_suggestion(text, names);
    return ht_fail_usage(error, "%s takes one of %s, not '%s'%s", option->name, names, text, hint);
}

static bool parse_text(const ht_option *option, const char *text, const char **target,
                       ht_error *error) {
    if (option->choice && !ht_choice_find(option->choice, text))
        return fail_choice(option, text, error);
    *target = g_intern_string(text);
    return true;
}

const ht_option *ht_options_find(const ht_option_group *groups, const char *name, void **settings) {
    for (const ht_option_group *group = groups; group->options; group++)
        for (const ht_option *option = group->options; option->name; option++)
            if (strcmp(option->name, name) == 0) {
                if (settings)
                    *settings = group->settings;
                return option;
            }
    return NULL;
}

/* What other programs, or other commands, call an option. */
static const char *const OTHER_NAMES[][2] = {
    {"framerate", "fps"}, {"frame-rate", "fps"},         {"rate", "fps"},
    {"label", "target"},  {"condition", "label"},        {"bodypart", "joint"},
    {"marker", "joint"},  {"pcutoff", "min-confidence"}, {"jobs", "threads"},
    {"j", "threads"},     {"cores", "threads"},          {"outdir", "output"},
};

bool ht_options_fail_unknown(const ht_option_group *groups, const char *const *further,
                             const char *name, ht_error *error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const ht_option_group *group = groups; group->options; group++)
        for (const ht_option *option = group->options; option->name; option++)
            g_ptr_array_add(names, (void *)option->name);
    for (; further && *further; further++)
        g_ptr_array_add(names, (void *)*further);
    const char *meant = ht_meant_word(name, (const char *const *)names->pdata, names->len);
    for (size_t i = 0; i < G_N_ELEMENTS(OTHER_NAMES); i++)
        if (g_str_equal(name, OTHER_NAMES[i][0]) &&
            g_ptr_array_find_with_equal_func(names, OTHER_NAMES[i][1], g_str_equal, NULL))
            meant = OTHER_NAMES[i][1];
    if (meant)
        return ht_fail_usage(error, "there is no option '%s'; did you mean '%s'?", name, meant);
    return ht_fail_usage(error, "there is no option '%s'; --help lists them", name);
}

bool ht_options_set(const ht_option_group *groups, const char *name, const char *text,
                    ht_error *error) {
    void *settings = NULL;
    const ht_option *option = ht_options_find(groups, name, &settings);
    if (!option)
        return ht_options_fail_unknown(groups, NULL, name, error);
    void *field = (char *)settings + option->offset;
    switch (option->kind) {
    case HT_OPTION_FLAG:
        return parse_flag(option, text, field, error);
    case HT_OPTION_INTEGER:
        return parse_integer(option, text, field, error);
    case HT_OPTION_NUMBER:
        return ht_option_parse_numbers(option, text, field, error);
    case HT_OPTION_CUSTOM:
        return option->parse(text, field, error);
    default:
        return parse_text(option, text, field, error);
    }
}

char *ht_option_format_numbers(const double *numbers, int count) {
    if (isnan(numbers[0]))
        return NULL;
    if (numbers[0] == HT_OPTION_AUTO)
        return g_strdup("auto");
    GString *text = g_string_new(NULL);
    for (int i = 0; i < count && !isnan(numbers[i]); i++) {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_printf(text, "%s%s", i ? "," : "",
                               g_ascii_formatd(digits, sizeof digits, "%.15g", numbers[i]));
    }
    return g_string_free(text, FALSE);
}

double ht_option_rounded(double value, int digits) {
    char text[G_ASCII_DTOSTR_BUF_SIZE], format[] = {'%', '.', (char)('0' + digits), 'g', '\0'};
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, format, value), NULL);
}

char *ht_option_format(const ht_option *option, const void *settings) {
    const void *field = (const char *)settings + option->offset;
    switch (option->kind) {
    case HT_OPTION_FLAG:
        return g_strdup(*(const bool *)field ? "true" : "false");
    case HT_OPTION_INTEGER:
        return *(const int *)field < option->minimum ? NULL
                                                     : g_strdup_printf("%d", *(const int *)field);
    case HT_OPTION_NUMBER:
        return ht_option_format_numbers(field, MAX(option->count, 1));
    case HT_OPTION_CUSTOM:
        return option->format(field);
    default:
        return g_strdup(*(const char *const *)field);
    }
}

char *ht_option_parse_set(const char *text, const char *const *names, int count, unsigned *bits) {
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    unsigned found = 0;
    for (char **word = words; *word; word++) {
        int place = 0;
        while (place < count && g_ascii_strcasecmp(g_strstrip(*word), names[place]) != 0)
            place++;
        if (place == count)
            return g_strdup(*word);
        found |= 1U << place;
    }
    *bits = found;
    return NULL;
}

char *ht_option_format_set(unsigned bits, const char *const *names, int count) {
    GString *text = g_string_new(NULL);
    for (int place = 0; place < count; place++)
        if (bits >> place & 1)
            g_string_append_printf(text, "%s%s", text->len ? "," : "", names[place]);
    return g_string_free(text, text->len == 0);
}
