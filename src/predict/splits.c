#include "predict/splits.h"

#include "predict/dealing.h"
#include "predict/levels.h"

bool ht_grasp_example_counts(const ht_grasp_examples *examples, size_t example) {
    const ht_grasp_example *window = &examples->list[example];
    const ht_grasp_reach *reach = &examples->reaches->list[window->reach];
    return window->time_seconds >= reach->onset_seconds &&
           window->time_seconds <= reach->grasp_seconds;
}

bool ht_grasp_example_ends(const ht_grasp_examples *examples, size_t example) {
    size_t next = example + 1;
    return ht_grasp_example_counts(examples, example) &&
           (next == examples->count ||
            examples->list[next].reach != examples->list[example].reach ||
            !ht_grasp_example_counts(examples, next));
}

/* The trials of each user, and of each class, are spread over the folds. */
static int deal_trials(const ht_grasp_examples *examples, int most, ht_random *random, int *folds) {
    const ht_grasp_reaches *reaches = examples->reaches;
    size_t kinds = 1 + reaches->label_count, classes = examples->target->class_total;
    g_autofree int *groups = g_new(int, reaches->count *kinds);
    for (size_t i = 0; i < reaches->count; i++) {
        groups[i * kinds] = (int)classes + reaches->list[i].user;
        for (size_t label = 0; label < reaches->label_count; label++)
            groups[i * kinds + 1 + label] = (int)ht_grasp_first_class(examples->target, label) +
                                            reaches->list[i].classes[label];
    }
    ht_memberships trials = {groups, reaches->count, kinds, classes + (size_t)reaches->user_count};
    return ht_folds_within(&trials, most, random, folds);
}

static bool check_levels(const ht_grasp_examples *examples, ht_hold_out held, const char *column,
                         const ht_reach_levels *levels, ht_error *error) {
    const ht_grasp_reaches *reaches = examples->reaches;
    const char *noun = ht_hold_out_name(held);
    if (!levels->names)
        return ht_fail(error,
                       "the trials have no column '%s' to hold out %ss by; name one with "
                       "--%s-column, or take %s from --splits",
                       column, noun, noun, noun);
    for (size_t i = 0; i < reaches->count; i++)
        if (!*(const char *)levels->names->pdata[levels->of_reach[i]])
            return ht_fail_at(error, reaches->trials->header,
                              ht_table_line(reaches->trials, reaches->list[i].row),
                              ": '%s' is empty, so the trial belongs to no %s; fill it in, or "
                              "exclude the trial",
                              column, noun);
    for (size_t i = 0; i < examples->target->output_count; i++)
        if (examples->target->outputs[i].class_count &&
            g_str_equal(examples->target->outputs[i].name, column))
            return ht_fail_usage(error,
                                 "'%s' cannot be both predicted and held out, as no model can name "
                                 "a class that it never saw; take %s from --splits",
                                 column, noun);
    return ht_reach_levels_check(reaches, column, held != HT_HOLD_USER, error);
}

static bool deal_reaches(const ht_grasp_examples *examples, const ht_grasp_protocol *protocol,
                         ht_random *random, ht_grasp_split *split, int *folds, ht_error *error) {
    if (split->held == HT_HOLD_TRIAL) {
        split->fold_count = deal_trials(examples, protocol->trial_folds, random, folds);
        return true;
    }
    const char *column = split->held == HT_HOLD_USER      ? "participant"
                         : split->held == HT_HOLD_SESSION ? protocol->session_column
                                                          : protocol->object_column;
    g_auto(ht_reach_levels) levels = ht_reach_levels_of(examples->reaches, column);
    if (!check_levels(examples, split->held, column, &levels, error))
        return false;
    split->fold_count = ht_folds_between(levels.of_reach, examples->reaches->count,
                                         protocol->group_folds, random, folds);
    return true;
}

bool ht_grasp_split_make(const ht_grasp_examples *examples, ht_hold_out held,
                         const ht_grasp_protocol *protocol, uint64_t seed, ht_grasp_split *split,
                         ht_error *error) {
    ht_random random = ht_random_stream(seed, held);
    *split = (ht_grasp_split){held, .folds = g_new0(int, examples->count)};
    if (held == HT_HOLD_WINDOW) {
        ht_memberships all = {.count = examples->count};
        split->fold_count = ht_folds_within(&all, protocol->trial_folds, &random, split->folds);
    } else {
        g_autofree int *folds = g_new(int, examples->reaches->count);
        if (!deal_reaches(examples, protocol, &random, split, folds, error))
            return false;
        for (size_t i = 0; i < examples->count; i++)
            split->folds[i] = folds[examples->list[i].reach];
    }
    for (size_t i = 1; i < examples->count; i++)
        if (split->folds[i] != split->folds[0])
            return true;
    return ht_fail(error, "fewer than two %ss give windows, so none can be held out",
                   ht_hold_out_name(held));
}
