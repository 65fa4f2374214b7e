#include "report/fitts.h"
#include "report/wording.h"
#include "stats/moments.h"

enum {
    STEADY_END_POINTS = 15
};

static void describe_line(GString *text, const ht_fitts_group *group) {
    const ht_fitts_fit *fit = &group->fits[HT_FORM_SHANNON];
    if (!fit->is_fitted) {
        g_string_append_printf(text,
                               "No line is fitted: that needs %d distinct indices of difficulty, "
                               "and these trials have %zu.",
                               HT_FEWEST_DIFFICULTIES, group->difficulties);
        return;
    }
    ht_bounds slope = ht_fitts_bounds(fit, 1);
    const double *coefficients = fit->line.coefficients;
    g_string_append_printf(
        text,
        "Time is %s ms %s %s ms a bit in Shannon's form (95%% interval of the slope %s to %s; "
        "R² %s on the means of %s).",
        ht_fixed(1000 * coefficients[0], 0).text, coefficients[1] < 0 ? "−" : "+",
        ht_fixed(1000 * fabs(coefficients[1]), 1).text, ht_fixed(1000 * slope.low, 1).text,
        ht_fixed(1000 * slope.high, 1).text, ht_fixed(fit->line.r_squared, 3).text,
        ht_counted(group->conditions->len, "condition").text);
    if (!isnan(fit->held_out_error))
        g_string_append_printf(text,
                               " For a new participant the line is off by %s ms, against %s ms for "
                               "the mean time alone.",
                               ht_fixed(1000 * fit->held_out_error, 0).text,
                               ht_fixed(1000 * group->baseline_error, 0).text);
}

/* Offsets do not allow for people's own slopes, nor for groups that share no condition. */
static void describe_imbalance(GString *text, const ht_fitts_group *group) {
    bool is_complete = true;
    for (guint i = 0; i < group->conditions->len; i++)
        is_complete &=
            g_array_index(group->conditions, ht_fitts_mean, i).participants == group->people->len;
    ht_moments slopes = {0};
    for (guint i = 0; i < group->people->len; i++)
        ht_moments_add(&slopes, g_array_index(group->people, ht_fitts_person, i).slope);
    double own = ht_moments_mean(&slopes);
    if (!is_complete && fabs(group->fits[HT_FORM_SHANNON].line.coefficients[1] - own) >
                            fmax(0.05 * fabs(own), 0.002))
        g_string_append_printf(
            text,
            " Not every participant has every condition, and an offset for each does not remove "
            "all their differences: their own slopes average %s ms a bit.",
            ht_fixed(1000 * own, 1).text);
}

static void describe_forms(GString *text, const ht_fitts_group *group) {
    int rivals = 0;
    for (int form = 0; form < HT_FORMS; form++)
        rivals += form != (int)group->best && group->fits[form].is_fitted &&
                  group->fits[form].line.aic < group->fits[group->best].line.aic + 2;
    g_string_append_printf(text, " The %s form fits best", HT_FORM_NAMES[group->best].title);
    if (rivals)
        g_string_append_printf(text, ", but not clearly: its AIC is within 2 of that of %s",
                               ht_counted((size_t)rivals, "other").text);
    g_string_append_c(text, '.');
}

static void describe_throughput(GString *text, const ht_fitts_group *group) {
    if (!isnan(group->throughput)) {
        g_string_append_printf(text, " Throughput is %s bits/s",
                               ht_fixed(group->throughput, 2).text);
        if (!isnan(group->throughput_bounds.low))
            g_string_append_printf(text, " (%s to %s)",
                                   ht_fixed(group->throughput_bounds.low, 2).text,
                                   ht_fixed(group->throughput_bounds.high, 2).text);
        g_string_append_c(text, '.');
    }
    if (!isnan(group->miss_share))
        g_string_append_printf(text, " Misses, which are kept, make up %s of the trials.",
                               ht_percent(group->miss_share).text);
}

static void state_group(GArray *answer, const ht_fitts_report *report, guint index) {
    const ht_fitts_group *group = &report->fitts->groups[index];
    g_autoptr(GString) text = g_string_new(NULL);
    if (report->by)
        g_string_printf(text, "%s: ", (const char *)report->fitts->group_names->pdata[index]);
    size_t subject_bytes = text->len;
    describe_line(text, group);
    if (group->is_slight)
        g_string_append(text,
                        " That is a rise of under 10% in all, which finding onset and offset in "
                        "noise can cause by itself; give onset_time and offset_time to test it.");
    describe_imbalance(text, group);
    if (ht_fitts_holds(group))
        describe_forms(text, group);
    describe_throughput(text, group);
    ht_state(answer, report->by ? HT_SAY_ITEM : HT_SAY_PARAGRAPH, "%s", text->str);
    g_array_index(answer, ht_statement, answer->len - 1).subject_bytes = subject_bytes;
}

static void state_headline(GArray *answer, const ht_fitts_report *report) {
    guint count = report->fitts->group_names->len, holding = 0, fitted = 0;
    for (guint i = 0; i < count; i++) {
        holding += ht_fitts_holds(&report->fitts->groups[i]);
        fitted += report->fitts->groups[i].fits[HT_FORM_SHANNON].is_fitted;
    }
    if (holding == count)
        ht_state(answer, HT_SAY_HEADLINE, "Movement time rises with the index of difficulty.");
    else if (holding)
        ht_state(answer, HT_SAY_HEADLINE,
                 "Movement time rises with the index of difficulty for %u of %u values of '%s'.",
                 holding, count, report->by);
    else
        ht_state(answer, HT_SAY_HEADLINE, "%s",
                 fitted ? "No clear rise of movement time with the index of difficulty was found."
                        : "There are too few indices of difficulty to test Fitts's law.");
}

static void warn_of_end_points(GArray *answer, const ht_fitts_report *report) {
    size_t cells = 0, lacking = 0, few = 0;
    bool mostly_misses = false;
    for (guint index = 0; index < report->fitts->group_names->len; index++) {
        const ht_fitts_group *group = &report->fitts->groups[index];
        mostly_misses |= group->miss_share > 0.5;
        for (guint i = 0; i < group->cells->len; i++, cells++) {
            const ht_fitts_cell *cell = &g_array_index(group->cells, ht_fitts_cell, i);
            lacking += isnan(cell->throughput) != 0;
            few += !isnan(cell->throughput) && cell->end_points < STEADY_END_POINTS;
        }
    }
    if (report->why_no_ends)
        ht_state(answer, HT_SAY_PARAGRAPH, "There is no throughput: %s.", report->why_no_ends);
    else if (lacking)
        ht_state(
            answer, HT_SAY_WARNING,
            "Of %zu pairs of participant and target, %zu have no throughput and are not in the "
            "mean: it needs %d end points that are not all the same.",
            cells, lacking, HT_FEWEST_END_POINTS);
    if (few)
        ht_state(answer, HT_SAY_WARNING,
                 "Of %zu effective widths, %zu rest on fewer than %d end points, which makes "
                 "throughput a little too high.",
                 cells - lacking, few, STEADY_END_POINTS);
    if (mostly_misses)
        ht_state(answer, HT_SAY_WARNING,
                 "Most trials miss their target. Check the unit of the width, and that the target "
                 "and the end points are in one frame.");
}

static void warn_of_trials(GArray *answer, const ht_fitts_report *report) {
    const ht_fitts *fitts = report->fitts;
    size_t left_out = fitts->trials->len;
    for (guint i = 0; i < fitts->group_names->len; i++)
        left_out -= fitts->groups[i].trials;
    if (left_out)
        ht_state(answer, HT_SAY_PARAGRAPH, "Left out: %zu of %s, with %s; left-out.csv lists them.",
                 left_out, ht_counted(fitts->trials->len, "trial").text,
                 ht_counted(report->keeps_outliers ? 0 : fitts->outliers, "outlier").text);
    if (report->keeps_outliers && fitts->outliers)
        ht_state(answer, HT_SAY_WARNING, "The figures include %s.",
                 ht_counted(fitts->outliers, "outlier").text);
    for (int part = 0; part < HT_TASK_PARTS; part++)
        if (fitts->is_continuous[part])
            ht_state(answer, HT_SAY_PARAGRAPH,
                     "The %s varies from trial to trial, so conditions are classes of it, each %s "
                     "wide.",
                     HT_TASK_NAMES[part], part <= HT_TASK_WIDTH ? "a factor of √2" : "45°");
    if (report->pooled)
        ht_state(answer, HT_SAY_WARNING, "The values of '%s' are pooled; --by keeps them apart.",
                 report->pooled);
    if (!report->has_participants)
        ht_state(answer, HT_SAY_WARNING,
                 "There is no column 'participant', so all trials count as one person's.");
}

GArray *ht_fitts_answer(const ht_fitts_report *report) {
    GArray *answer = ht_statements_new();
    state_headline(answer, report);
    for (guint i = 0; i < report->fitts->group_names->len; i++)
        state_group(answer, report, i);
    warn_of_trials(answer, report);
    warn_of_end_points(answer, report);
    if (report->simulated)
        ht_state(answer, HT_SAY_WARNING, HT_SIMULATED_WARNING);
    return answer;
}

char *ht_fitts_methods(const ht_fitts_report *report) {
    GString *text = g_string_new(report->simulated ? HT_SIMULATED_WARNING " " : "");
    g_string_append_printf(text,
                           "Movement time was read from the column '%s' (%s), width W from '%s'",
                           report->time_column, report->time_unit, report->width_column);
    if (report->distance_column)
        g_string_append_printf(text, ", and distance A from '%s'.", report->distance_column);
    else
        g_string_append(text, ", and distance A was measured from each start to its target.");
    g_string_append_printf(
        text,
        " Outliers were %s: trials over three times or under a third of the participant's median "
        "time for that target, and those that ended over half the distance and two widths from it "
        "along the task axis. Misses were kept. Trials were averaged within each participant and "
        "condition, and then over participants, with an offset for each if any lacked a condition. "
        "Each form was fitted to these means by ordinary "
        "least squares, with 95%% intervals, and compared by AIC and by its error on participants "
        "who were held out one at a time.",
        report->keeps_outliers ? "kept" : "left out");
    if (report->fitts->has_directions)
        g_string_append(text, " The 3D form adds the direction's inclination, and the sine and "
                              "cosine of its azimuth, to Shannon's.");
    if (report->up)
        g_string_append_printf(text, " Directions ran from start to target, with %s up.",
                               report->up);
    if (!report->why_no_ends)
        g_string_append(
            text, " As in ISO 9241-9, for each participant, distance and width, the effective "
                  "width We was 4.133 standard deviations of the end points along the task axis, "
                  "the effective distance De the mean movement along it, and throughput "
                  "log2(De/We + 1) over the mean time. It was averaged over targets, and then over "
                  "participants.");
    return g_string_free(text, FALSE);
}
