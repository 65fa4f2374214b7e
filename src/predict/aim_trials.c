#include "predict/aim_trials.h"

#include "core/order.h"
#include "predict/dealing.h"

enum {
    INNER_FOLDS = 3,
    MOST_TIMES = 12,
    TRIALS_AHEAD = 4,
};

static const double EARLY_QUANTILE = 0.05;
static const double LAST_QUANTILE = 0.5; /* later, only the slow trials are left to learn from */
/* Candidates end at these shares of the latest time allowed, and last these shares of their end. */
static const double END_SHARES[] = {0.5, 0.75, 1}, LENGTH_SHARES[] = {2.0 / 3, 1.0 / 3, 1.0 / 6};

/* A large study's bins outgrow the cache, and each trial's lie apart. */
static void prefetch_window(const ht_aim_history *history, ht_aim_window window) {
    for (int bin = window.first; bin < MIN(window.end, history->rows); bin++)
        __builtin_prefetch(ht_aim_row(history, bin));
}

ht_aim_contest *ht_aim_contests(const ht_aim_trials *trials, ht_aim_window window) {
    size_t room = trials->count * (trials->skeleton->count - 2);
    ht_aim_contest *contests =
        g_malloc(trials->count * sizeof(ht_aim_contest) + room * sizeof(ht_aim_cues));
    ht_aim_cues *cues = (ht_aim_cues *)(contests + trials->count);
    for (size_t i = 0; i < trials->count; i++) {
        const ht_aim_trial *trial = &trials->list[i];
        prefetch_window(&trials->list[MIN(i + TRIALS_AHEAD, trials->count - 1)].history, window);
        int count =
            window.end <= trial->history.rows ? ht_aim_cues_over(&trial->history, window, cues) : 0;
        contests[i] = (ht_aim_contest){cues, count > 1 ? count : 0, -1};
        for (int place = 0; place < contests[i].count; place++)
            if (cues[place].target == trial->chosen)
                contests[i].chosen = place;
        cues += count;
    }
    return contests;
}

int ht_aim_deal(const ht_aim_trials *trials, const bool *is_used, int most, int *folds) {
    g_autofree int *users = g_new(int, trials->count), *own = g_new(int, trials->count);
    int some_user = -1;
    bool are_several = false;
    for (size_t i = 0; i < trials->count; i++) {
        users[i] = is_used[i] ? trials->list[i].user : -1;
        own[i] = is_used[i] ? (int)i : -1;
        are_several |= is_used[i] && some_user >= 0 && users[i] != some_user;
        some_user = MAX(some_user, users[i]);
    }
    ht_random random = ht_random_stream((uint64_t)trials->work.seed, 0);
    return ht_folds_between(are_several ? users : own, trials->count, most, &random, folds);
}

ht_aim_guess ht_aim_guess_by(const ht_c45 *tree, unsigned set, const ht_aim_contest *contest) {
    double probabilities[HT_MOST_TARGETS];
    ht_duel_rank(tree, set, contest->cues, contest->count, probabilities);
    return ht_aim_guess_from(probabilities, contest->count, contest->chosen);
}

/* The hits beyond chance; a trial that the window cannot serve adds none. */
static double merit_of(const ht_aim_trials *trials, ht_aim_window window, const int *folds,
                       int fold_count) {
    g_autofree ht_aim_contest *contests = ht_aim_contests(trials, window);
    g_autofree bool *trains = g_new(bool, trials->count);
    double merit = 0;
    for (int fold = 0; fold < fold_count; fold++) {
        for (size_t i = 0; i < trials->count; i++)
            trains[i] = folds[i] >= 0 && folds[i] != fold;
        g_autoptr(ht_c45) tree =
            ht_duel_fit(contests, trains, trials->count, trials->settings.cues);
        for (size_t i = 0; tree && i < trials->count; i++)
            if (folds[i] == fold && contests[i].count)
                merit += ht_aim_guess_by(tree, trials->settings.cues, &contests[i]).credit -
                         1.0 / contests[i].count;
    }
    return merit;
}

static double selection_quantile(const ht_aim_trials *trials, const bool *is_used, double share) {
    g_autofree double *times = g_new(double, trials->count);
    size_t count = 0;
    for (size_t i = 0; i < trials->count; i++)
        if (!is_used || is_used[i])
            times[count++] = trials->list[i].selection_seconds;
    return ht_quantile(times, count, share);
}

ht_aim_window ht_aim_choose_window(const ht_aim_trials *trials, const bool *is_used) {
    const ht_aim_settings *settings = &trials->settings;
    if (!isnan(settings->window_seconds[0]))
        return (ht_aim_window){ht_aim_bin_at(settings->window_seconds[0]),
                               ht_aim_bin_at(settings->window_seconds[1])};
    double early = selection_quantile(trials, is_used, EARLY_QUANTILE), best_merit = -INFINITY;
    int latest =
        ht_aim_bin_at(MIN(settings->latest_share * early, early - settings->margin_seconds));
    g_autofree int *folds = g_new(int, trials->count);
    int fold_count = ht_aim_deal(trials, is_used, INNER_FOLDS, folds);
    ht_aim_window best = {0, 1};
    /* Of equal merits the later wins, so that finding nothing is no matter of looking too early. */
    for (size_t i = 0; i < G_N_ELEMENTS(END_SHARES); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(LENGTH_SHARES); j++) {
            int end = MAX((int)lround(END_SHARES[i] * latest), 1);
            ht_aim_window window =
                ht_aim_window_to(end, MAX((int)lround(LENGTH_SHARES[j] * end), 2));
            double merit = merit_of(trials, window, folds, fold_count);
            if (merit > best_merit + (end > best.end ? -1e-6 : 1e-6)) {
                best_merit = merit;
                best = window;
            }
        }
    return best;
}

ht_aim_timeline ht_aim_timeline_of(const ht_aim_trials *trials) {
    int last = ht_aim_bin_at(selection_quantile(trials, NULL, LAST_QUANTILE) -
                             trials->settings.margin_seconds);
    return (ht_aim_timeline){MAX((last + MOST_TIMES - 1) / MOST_TIMES, 1), MAX(last, 1)};
}
