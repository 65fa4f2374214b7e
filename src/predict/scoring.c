#include "predict/scoring.h"

#include "classifiers/strata.h"

static ht_measure single(const ht_grasp_target *target, size_t output) {
    bool is_label = target->kind == HT_TARGET_LABELS;
    return (ht_measure){target->outputs[output].name, output, 1, 1, is_label,
                        !is_label && output == 0,     NULL};
}

GArray *ht_grasp_measures(const ht_grasp_examples *examples) {
    const ht_grasp_target *target = examples->target;
    GArray *measures = g_array_new(false, false, sizeof(ht_measure));
    ht_measure asked = single(target, target->first_asked);
    asked.name = target->name;
    asked.count = target->asked_count;
    if (examples->present)
        asked.axes = (size_t)examples->reaches->skeleton->axes;
    g_array_append_val(measures, asked);
    for (size_t output = 0; output < target->output_count; output++) {
        bool is_asked = output >= asked.first && output < asked.first + asked.count;
        ht_measure other = single(target, output);
        if (!is_asked || (asked.is_label && asked.count > 1))
            g_array_append_val(measures, other);
    }
    const char *unit = examples->reaches->unit_symbol;
    for (guint i = 0; i < measures->len; i++)
        g_array_index(measures, ht_measure, i).length_unit = unit ? unit : "units";
    return measures;
}

double ht_measure_score(const ht_measure *measure, const double *predicted, const double *truth) {
    double sum = 0;
    for (size_t point = 0; point < measure->count; point += measure->axes) {
        double squares = 0;
        for (size_t i = measure->first + point; i < measure->first + point + measure->axes; i++)
            squares += (predicted[i] - truth[i]) * (predicted[i] - truth[i]);
        sum += sqrt(squares);
    }
    return measure->is_label ? sum == 0 : sum * (double)measure->axes / (double)measure->count;
}

/* Adds whether each interval or set holds the truth, and its width. */
static void add_intervals(const ht_held_out *held_out, const ht_measure *measure, size_t example,
                          ht_moments *coverage, ht_moments *width) {
    const ht_grasp_predictions *predictions = held_out->predictions;
    const ht_grasp_target *target = held_out->examples->target;
    for (size_t output = measure->first; output < measure->first + measure->count; output++) {
        double truth = HT_AT(held_out->examples->truth, example, output);
        if (measure->is_label) {
            const bool *set = predictions->plausible + example * target->class_total +
                              ht_grasp_first_class(target, output);
            int size = 0;
            for (int label = 0; label < target->outputs[output].class_count; label++)
                size += set[label];
            ht_moments_add(coverage, set[(int)truth]);
            ht_moments_add(width, size);
            continue;
        }
        double low = HT_AT(predictions->lows, example, output);
        double high = HT_AT(predictions->highs, example, output);
        ht_moments_add(coverage, isnan(low) ? NAN : (double)(low <= truth && truth <= high));
        ht_moments_add(width, high - low);
    }
}

/* `indices` rise. */
static ht_tally tally_of(const ht_held_out *held_out, const ht_measure *measure, const int *indices,
                         size_t count) {
    const ht_grasp_examples *examples = held_out->examples;
    ht_tally tally = {.windows = count};
    ht_moments coverage = {0}, width = {0};
    for (size_t i = 0; i < count; i++) {
        size_t example = (size_t)indices[i];
        const double *truth = &HT_AT(examples->truth, example, 0);
        tally.trials +=
            i == 0 || examples->list[example].reach != examples->list[indices[i - 1]].reach;
        tally.score +=
            ht_measure_score(measure, &HT_AT(held_out->predictions->values, example, 0), truth);
        tally.baseline += ht_measure_score(measure, &HT_AT(held_out->baseline, example, 0), truth);
        tally.answered += held_out->predictions->statuses[example] == HT_GRASP_OK;
        add_intervals(held_out, measure, example, &coverage, &width);
    }
    double divisor = count ? (double)count : NAN;
    tally.score /= divisor;
    tally.baseline /= divisor;
    tally.answered /= divisor;
    tally.coverage = ht_moments_mean(&coverage);
    tally.width = ht_moments_mean(&width);
    return tally;
}

ht_tally *ht_tallies_by(const ht_held_out *held_out, const ht_measure *measure, const int *keys,
                        int key_count) {
    size_t count = held_out->examples->count;
    g_autofree int *bounded = g_new(int, count);
    for (size_t i = 0; i < count; i++)
        bounded[i] = keys[i] < 0 ? key_count : MIN(keys[i], key_count);
    g_auto(ht_strata) strata = ht_strata_make(bounded, count, key_count + 1);
    ht_tally *tallies = g_new(ht_tally, key_count);
    for (int key = 0; key < key_count; key++)
        tallies[key] = tally_of(held_out, measure, ht_stratum_rows(&strata, key),
                                (size_t)ht_stratum_size(&strata, key));
    return tallies;
}

static double chance_of(const ht_grasp_target *target, const ht_measure *measure) {
    double chance = measure->is_label ? 1 : NAN;
    for (size_t i = 0; measure->is_label && i < measure->count; i++)
        chance /= target->outputs[measure->first + i].class_count;
    return chance;
}

ht_bounds ht_mean_bounds(const ht_moments *moments) {
    if (moments->count < 2)
        return (ht_bounds){NAN, NAN};
    double reach =
        ht_t_reach(moments->count - 1) * sqrt(ht_moments_variance(moments) / moments->count);
    return (ht_bounds){moments->mean - reach, moments->mean + reach};
}

static ht_bounds gain_over(const ht_tally *units, size_t count, const ht_measure *measure,
                           const ht_grasp_score *score) {
    /* The commonest class in training is a rare one among those held out when the classes are
     * balanced, which would make a guess look good. */
    double handicap = measure->is_label ? fmax(0, score->chance - score->headline.baseline) : 0;
    ht_moments gains = {0};
    for (size_t i = 0; i < count; i++)
        ht_moments_add(&gains,
                       ht_measure_gain(measure, units[i].score, units[i].baseline + handicap));
    return ht_mean_bounds(&gains);
}

static void spread_over_users(ht_grasp_score *score, int user_count) {
    ht_moments moments = {0};
    score->user_least = score->user_most = NAN;
    for (int user = 0; user < user_count; user++) {
        ht_moments_add(&moments, score->users[user].score);
        score->user_least = fmin(score->user_least, score->users[user].score);
        score->user_most = fmax(score->user_most, score->users[user].score);
    }
    score->user_deviation = sqrt(ht_moments_variance(&moments));
}

ht_grasp_score ht_grasp_score_of(const ht_held_out *held_out, const ht_measure *measure,
                                 const bool *chosen, bool over_users) {
    const ht_grasp_examples *examples = held_out->examples;
    const ht_grasp_reaches *reaches = examples->reaches;
    g_autofree int *all = g_new(int, examples->count), *headline = g_new(int, examples->count);
    g_autofree int *users = g_new(int, examples->count), *trials = g_new(int, examples->count);
    size_t all_count = 0, headline_count = 0;
    for (size_t i = 0; i < examples->count; i++) {
        users[i] = trials[i] = -1;
        if ((chosen && !chosen[i]) || !ht_grasp_example_counts(examples, i))
            continue;
        all[all_count++] = (int)i;
        if (measure->is_label && !ht_grasp_example_ends(examples, i))
            continue;
        headline[headline_count++] = (int)i;
        trials[i] = examples->list[i].reach;
        users[i] = reaches->list[trials[i]].user;
    }
    ht_grasp_score score = {
        .headline = tally_of(held_out, measure, headline, headline_count),
        .all = tally_of(held_out, measure, all, all_count),
        .users = ht_tallies_by(held_out, measure, users, reaches->user_count),
        .chance = chance_of(examples->target, measure),
    };
    spread_over_users(&score, reaches->user_count);
    g_autofree ht_tally *by_trial =
        over_users ? NULL : ht_tallies_by(held_out, measure, trials, (int)reaches->count);
    score.gain = over_users ? gain_over(score.users, (size_t)reaches->user_count, measure, &score)
                            : gain_over(by_trial, reaches->count, measure, &score);
    return score;
}
