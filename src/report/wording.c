#include "report/wording.h"

#include <math.h>
#include <string.h>

ht_numeral ht_percent(double share) {
    if (share > 0 && share < 0.0005)
        return (ht_numeral){"<0.1%"};
    if (share >= 0.9995 && share < 1)
        return (ht_numeral){">99.9%"};
    ht_numeral result = ht_fixed(100 * share, 1);
    if (isfinite(share))
        g_strlcat(result.text, "%", sizeof result.text);
    return result;
}

ht_numeral ht_p_value(double p_value) {
    return ht_significant(p_value, fabs(p_value - HT_SIGNIFICANCE_LEVEL) < 0.001 ? 4 : 2);
}

ht_numeral ht_counted(size_t count, const char *noun) {
    ht_numeral result;
    g_snprintf(result.text, sizeof result.text, "%zu %s%s", count, noun, count == 1 ? "" : "s");
    return result;
}

ht_numeral ht_tested_units(const ht_effects *effects, int factor, bool *lacks_some) {
    const ht_factor_effects *own = &effects->factors[factor];
    size_t fewest = SIZE_MAX, most = 0;
    for (size_t i = 0; i < effects->feature_count; i++)
        if (own->effects[i].test.status == HT_TESTED) {
            fewest = MIN(fewest, own->effects[i].test.units);
            most = MAX(most, own->effects[i].test.units);
        }
    bool by_trial = own->means->kind == HT_FACTOR_ONE_PERSON;
    *lacks_some = !by_trial && fewest < (size_t)effects->crossing.participant_count;
    ht_numeral result = {""};
    if (fewest < most)
        g_snprintf(result.text, sizeof result.text, "%zu to ", fewest);
    g_strlcat(result.text, ht_counted(most, by_trial ? "trial" : "participant").text,
              sizeof result.text);
    return result;
}

char *ht_quoted(const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    GString *quoted = g_string_new(NULL);
    bool right_to_left = false;
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        right_to_left |= character >= 0x590 && character < 0x900;
        /* The answer is also printed, and a terminal would obey these. */
        g_string_append_unichar(quoted, g_unichar_iscntrl(character) ? ' ' : character);
    }
    /* Unless it is isolated, right-to-left text draws the numbers beside it out of their order. */
    if (right_to_left)
        g_string_append_unichar(g_string_prepend_unichar(quoted, 0x2068), 0x2069);
    return g_string_free(g_string_append(g_string_prepend(quoted, "“"), "”"), false);
}

ht_numeral ht_unit_of_feature(const ht_overview *overview, const char *name) {
    const ht_feature *feature = ht_measured_feature(overview->input, name);
    ht_numeral result = {""};
    if (feature && g_str_has_prefix(feature->unit, "length"))
        g_snprintf(result.text, sizeof result.text, " %s%s", overview->length_unit,
                   feature->unit + strlen("length"));
    else if (feature && strcmp(feature->unit, "count") != 0 && strcmp(feature->unit, "ratio") != 0)
        g_snprintf(result.text, sizeof result.text, " %s", feature->unit);
    return result;
}

const char *ht_unit_in_words(const ht_report_input *input) {
    static const char *const WORDS[][2] = {
        {"m", "metres"}, {"cm", "centimetres"}, {"mm", "millimetres"}, {"px", "pixels"}};
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        if (g_strcmp0(input->length_unit, WORDS[i][0]) == 0)
            return WORDS[i][1];
    return input->length_unit;
}
