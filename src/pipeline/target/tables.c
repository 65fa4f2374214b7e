#include "pipeline/target/tables.h"

#include "datasets/writer.h"

/* With pluses, which need no quoting. */
static void add_cues(GString *csv, unsigned cues) {
    g_autofree char *names = ht_cues_format(cues);
    ht_csv_text(csv, g_strdelimit(names, ",", '+'));
}

static GString *make_scores(const ht_aim_assessment *assessment,
                            G_GNUC_UNUSED const ht_trial *rows) {
    GString *csv = g_string_new(
        "cues,nodes,leaves,depth,trials,accuracy,chance,over_chance,over_chance_low,"
        "over_chance_high,over_chance_trial_low,over_chance_trial_high,frequency,over_frequency,"
        "over_frequency_low,over_frequency_high,over_frequency_trial_low,over_frequency_trial_"
        "high\n");
    for (size_t set = 0; set < assessment->set_count; set++) {
        const ht_aim_score *score = &assessment->scores[set];
        ht_c45_size size = ht_c45_measure(score->tree);
        add_cues(csv, score->cues);
        ht_csv_numbers(csv,
                       (double[]){size.nodes, size.leaves, size.depth, (double)assessment->scored,
                                  score->accuracy},
                       5);
        for (int baseline = 0; baseline < HT_AIM_BASELINES; baseline++) {
            const ht_aim_gain *gain = &score->gains[baseline];
            ht_csv_numbers(csv,
                           (double[]){assessment->baselines[baseline], gain->difference,
                                      gain->by_user.low, gain->by_user.high, gain->by_trial.low,
                                      gain->by_trial.high},
                           6);
        }
        ht_csv_end_row(csv);
    }
    return csv;
}

static GString *make_predictions(const ht_aim_assessment *assessment, const ht_trial *rows) {
    GString *csv =
        g_string_new("participant,trial,chosen,predicted,credit,chance,frequency,targets,"
                     "fold,window_start,window_end,selected_after\n");
    const ht_aim_trials *trials = assessment->trials;
    const ht_skeleton_joint *targets = trials->skeleton->joints + 2;
    for (size_t i = 0; i < trials->count; i++) {
        const ht_aim_trial *trial = &trials->list[i];
        const ht_aim_verdict *verdict = &assessment->verdicts[i];
        ht_aim_window window = assessment->fold_windows[verdict->fold];
        if (!verdict->target_count)
            continue;
        ht_csv_text(csv, rows[trial->row].participant);
        ht_csv_text(csv, rows[trial->row].trial);
        ht_csv_text(csv, targets[trial->chosen].name);
        ht_csv_text(csv, verdict->predicted < 0 ? "" : targets[verdict->predicted].name);
        ht_csv_number(csv, verdict->credits[0]);
        ht_csv_numbers(csv, verdict->baselines, HT_AIM_BASELINES);
        ht_csv_numbers(csv,
                       (double[]){verdict->target_count, verdict->fold + 1,
                                  window.first * HT_AIM_BIN_SECONDS,
                                  window.end * HT_AIM_BIN_SECONDS, trial->selection_seconds},
                       5);
        ht_csv_end_row(csv);
    }
    return csv;
}

static GString *make_cues(const ht_aim_assessment *assessment, const ht_trial *rows) {
    GString *csv =
        g_string_new("participant,trial,target,chosen,alignment,distance,score,radius\n");
    const ht_aim_trials *trials = assessment->trials;
    g_autofree ht_aim_contest *contests = ht_aim_contests(trials, assessment->window);
    for (size_t i = 0; i < trials->count; i++)
        for (int place = 0; place < contests[i].count; place++) {
            const ht_aim_cues *cues = &contests[i].cues[place];
            ht_csv_text(csv, rows[trials->list[i].row].participant);
            ht_csv_text(csv, rows[trials->list[i].row].trial);
            ht_csv_text(csv, trials->skeleton->joints[2 + cues->target].name);
            ht_csv_numbers(csv,
                           (double[]){place == contests[i].chosen, cues->alignment, cues->distance,
                                      cues->score, cues->radius},
                           5);
            ht_csv_end_row(csv);
        }
    return csv;
}

static GString *make_curves(const ht_aim_assessment *assessment,
                            G_GNUC_UNUSED const ht_trial *rows) {
    GString *csv = g_string_new("cues,time,trials,accuracy,chance\n");
    for (size_t curve = 0; curve < assessment->curve_count; curve++)
        for (size_t i = 0; i < assessment->moment_count; i++) {
            const ht_aim_moment *moment = &assessment->moments[i];
            add_cues(csv, assessment->curve_sets[curve]);
            ht_csv_numbers(csv,
                           (double[]){moment->seconds, moment->trials, moment->accuracies[curve],
                                      moment->chance},
                           4);
            ht_csv_end_row(csv);
        }
    return csv;
}

static GString *make_rules(const ht_aim_assessment *assessment,
                           G_GNUC_UNUSED const ht_trial *rows) {
    GString *text = g_string_new(NULL);
    for (size_t set = 0; set < assessment->set_count; set++) {
        const ht_aim_score *score = &assessment->scores[set];
        g_autofree char *names = ht_cues_format(score->cues);
        g_autofree char *rules = ht_duel_rules(score->tree, score->cues);
        g_string_append_printf(text, "%s[%s]\n%s", set ? "\n" : "", names, rules);
    }
    return text;
}

const ht_aim_table ht_aim_tables[] = {
    {"scores.csv", make_scores}, {"predictions.csv", make_predictions},
    {"cues.csv", make_cues},     {"curves.csv", make_curves},
    {"rules.txt", make_rules},   {0},
};
