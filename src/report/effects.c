/* Each factor's effects: the strongest as an interval plot, the rest folded. */
#include "report/sections.h"
#include "report/table.h"
#include "report/wording.h"

enum {
    EFFECTS_SHOWN = 8
};

static bool survives(const ht_effect *effect) {
    return effect->q_value <= HT_FALSE_DISCOVERY_RATE;
}

static size_t count_survivors(const ht_effects *effects, int factor) {
    size_t count = 0;
    for (size_t rank = 0; rank < effects->feature_count; rank++)
        count += survives(&effects->factors[factor].effects[rank]);
    return count;
}

static size_t count_tested(const ht_effects *effects, int factor) {
    size_t count = 0;
    for (size_t rank = 0; rank < effects->feature_count; rank++)
        count += effects->factors[factor].effects[rank].test.status == HT_TESTED;
    return count;
}

char *ht_effects_finding(const ht_overview *overview) {
    const ht_effects *effects = overview->input->effects;
    if (effects->test_count == 0)
        return g_strdup("No effect could be tested.");
    GString *text = g_string_new(NULL);
    for (int factor = 0; factor < effects->crossing.factor_count; factor++) {
        size_t count = count_survivors(effects, factor);
        g_autofree char *name = ht_quoted(effects->crossing.factors[factor].name);
        if (count > 0)
            g_string_append_printf(text, "%s%s%s with %s", text->len ? ", " : "",
                                   ht_counted(count, "feature").text,
                                   text->len    ? ""
                                   : count == 1 ? " differs"
                                                : " differ",
                                   name);
    }
    if (text->len == 0)
        g_string_append(text, "No effect survives the correction for false discoveries");
    g_string_append(text, effects->crossing.participant_count == 1 ? ", in this one person." : ".");
    return g_string_free(text, false);
}

/* Enough to show two digits of the difference. */
static int digits_for(double from, double to) {
    double needed = 2 + ceil(log10(fmax(fabs(from), fabs(to)) / fabs(to - from)));
    return isfinite(needed) ? (int)CLAMP(needed, 3, 6) : 3;
}

static void append_means(GString *page, const ht_overview *overview, const ht_factor *factor,
                         const ht_effect *effect, const char *name) {
    const double *means = effect->level_means;
    bool rises = means[effect->to] >= means[effect->from];
    int higher = rises ? effect->to : effect->from, lower = rises ? effect->from : effect->to;
    int digits = digits_for(means[lower], means[higher]);
    ht_numeral unit = ht_unit_of_feature(overview, name);
    ht_markup(page, "<td><bdi>%s</bdi>: <b>%s</b>%s<br/><bdi>%s</bdi>: %s%s</td>",
              factor->level_names[higher], ht_significant(means[higher], digits).text, unit.text,
              factor->level_names[lower], ht_significant(means[lower], digits).text, unit.text);
}

static void append_effect(GString *page, const ht_overview *overview, int factor,
                          const ht_effect *effect, ht_bar bar) {
    const ht_effects *effects = overview->input->effects;
    const char *name = effects->feature_names[effect->feature];
    const ht_feature *feature = ht_measured_feature(overview->input, name);
    const char *caution = ht_caution(overview->input, feature);
    const char *obstacle = ht_effect_obstacle(effects, factor, effect);
    ht_markup(page, "<tr><th scope=\"row\"><bdi>%s</bdi><small>%s</small>", name,
              feature ? feature->help : "a column of the table");
    if (caution && !obstacle)
        ht_markup(page, "<small class=\"caution\">Caution: %s</small>", caution);
    ht_markup(page, "</th>");
    if (obstacle) {
        ht_markup(page, "<td class=\"note\" colspan=\"4\">not tested: %s</td></tr>\n", obstacle);
        return;
    }
    append_means(page, overview, &effects->crossing.factors[factor], effect, name);
    bar.value = effect->test.size;
    bar.low = effect->test.size_bounds.low;
    bar.high = effect->test.size_bounds.high;
    bar.colour = survives(effect) ? "#0072b2" : "#aab3be";
    ht_html_bar_cell(page, &bar);
    ht_html_interval_cell(page, effect->test.size, effect->test.size_bounds, 2);
    ht_html_number_cell(page,
                        effect->q_value < 0.001 ? "<0.001" : ht_p_value(effect->q_value).text);
    ht_markup(page, "</tr>\n");
}

static void append_table(GString *page, const ht_overview *overview, int factor, size_t shown) {
    const ht_effects *effects = overview->input->effects;
    const ht_effect *ranked = effects->factors[factor].effects;
    bool is_pair = effects->crossing.factors[factor].level_count == 2;
    ht_bar bar = {.maximum = !is_pair, .reference = 0, .as_dot = true};
    for (size_t rank = 0; rank < effects->feature_count; rank++) {
        bar.minimum = fmin(bar.minimum, ranked[rank].test.size_bounds.low);
        bar.maximum = fmax(bar.maximum, ranked[rank].test.size_bounds.high);
    }
    g_autofree char *headings = g_strdup_printf(
        "<th>Feature</th><th>%s</th><th class=\"plot\">Effect size, with its 95%% interval</th>"
        "<th class=\"number\">%s</th><th class=\"number\">q</th>",
        is_pair ? "Means" : "Highest and lowest mean",
        !is_pair                                                   ? "partial η²"
        : effects->factors[factor].means->kind == HT_FACTOR_WITHIN ? "d<sub>z</sub>"
                                                                   : "d");
    ht_long_table table = {"effects", headings,
                           effects->feature_count - shown > 1 ? "features" : "feature",
                           effects->feature_count, shown};
    for (size_t rank = 0; ht_html_next_row(page, &table, rank); rank++)
        append_effect(page, overview, factor, &ranked[rank], bar);
}

static void append_method(GString *page, const ht_effects *effects, int factor) {
    static const char *const methods[][2] = {
        [HT_FACTOR_WITHIN] = {"Paired t-tests on the means of",
                              "Repeated-measures ANOVAs, with Greenhouse-Geisser correction, on "
                              "the means of"},
        [HT_FACTOR_BETWEEN] = {"Welch's t-tests between groups, on the means of",
                               "Welch's ANOVAs between groups, on the means of"},
        [HT_FACTOR_ONE_PERSON] = {"Welch's t-tests on", "Welch's ANOVAs on"},
    };
    const ht_factor *own = &effects->crossing.factors[factor];
    ht_factor_kind kind = effects->factors[factor].means->kind;
    bool lacks_some;
    ht_numeral units = ht_tested_units(effects, factor, &lacks_some);
    ht_markup(page, "<p class=\"note\">%s %s", methods[kind][own->level_count > 2], units.text);
    if (lacks_some)
        ht_markup(page, " out of %d; the others %s", effects->crossing.participant_count,
                  kind == HT_FACTOR_WITHIN ? "lack a level"
                                           : "met several levels, or cannot be compared");
    ht_markup(page, ".");
    if (own->level_count == 2)
        ht_markup(page, " Right of the line, <bdi>%s</bdi> has the higher mean.",
                  own->level_names[1]);
    ht_markup(page, "</p>\n");
}

static void append_factor(GString *page, const ht_overview *overview, int factor) {
    const ht_effects *effects = overview->input->effects;
    size_t tested = count_tested(effects, factor), survivors = count_survivors(effects, factor);
    ht_markup(page, "<h3><bdi>%s</bdi></h3>", effects->crossing.factors[factor].name);
    if (tested == 0) {
        ht_markup(page, "<p class=\"warning\">Nothing could be tested: %s.</p>\n",
                  ht_effect_obstacle(effects, factor, effects->factors[factor].effects));
        return;
    }
    if (survivors == 0)
        ht_markup(page,
                  "<p>No feature differs clearly between its levels, of %zu tested. That does not "
                  "prove that there is no effect: the intervals show how large one could be.</p>\n",
                  tested);
    else
        ht_markup(page, "<p>%zu of %s tested %s between its levels.</p>\n", survivors,
                  ht_counted(tested, "feature").text, survivors == 1 ? "differs" : "differ");
    append_method(page, effects, factor);
    append_table(page, overview, factor, MIN(survivors, EFFECTS_SHOWN));
}

void ht_section_effects(GString *page, const void *subject) {
    const ht_overview *overview = subject;
    const ht_effects *effects = overview->input->effects;
    if (effects->crossing.participant_count == 1)
        ht_markup(page,
                  "<p class=\"warning\">%s The tests compare that person's trials, taken as "
                  "independent, and speak of that person only, not of people in general.</p>\n",
                  overview->participant_count
                      ? "There is one participant."
                      : "No participants are named, so all trials are taken for one person's.");
    if (effects->test_count > 0)
        ht_markup(page,
                  "<p class=\"note\">q is the p-value after Benjamini-Hochberg correction over "
                  "%s; a feature differs if q is at most 0.05. Many features measure much the same "
                  "thing, so they are not separate findings. The intervals are not corrected, and "
                  "the largest of many effects tends to be overstated.%s</p>\n",
                  ht_counted(effects->test_count, "test").text,
                  effects->crossing.factor_count > 1
                      ? " Each factor's means are balanced over the other factors; interactions "
                        "are not tested."
                      : "");
    for (int factor = 0; factor < effects->crossing.factor_count; factor++)
        append_factor(page, overview, factor);
}
