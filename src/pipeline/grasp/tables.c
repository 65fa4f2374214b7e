#include "pipeline/grasp/tables.h"

#include "datasets/writer.h"

static const char *score_name(const ht_measure *measure) {
    return measure->is_label ? "accuracy" : "mae";
}

static const char *unit_name(const ht_measure *measure) {
    const char *length = g_str_equal(measure->length_unit, "units") ? "data" : measure->length_unit;
    return measure->is_label ? "share" : measure->in_seconds ? "s" : length;
}

/* The columns of append_tally, between others. */
static GString *heading(const ht_grasp_assessment *assessment, const char *before,
                        const char *after) {
    GString *csv = g_string_new(NULL);
    g_string_printf(csv, "model,split,%s%s,baseline,windows,trials,coverage,interval_width%s",
                    before, score_name(HT_MEASURE(assessment, 0)), after);
    return csv;
}

static void append_joined(GString *csv, const char *first, const char *second) {
    g_autofree char *name = g_strconcat(first, "_", second, NULL);
    ht_csv_text(csv, name);
}

static void append_run(GString *csv, const ht_grasp_run *run) {
    ht_csv_text(csv, run->model);
    ht_csv_text(csv, run->split.held == HT_HOLD_WINDOW ? "window_leaky"
                                                       : ht_hold_out_name(run->split.held));
}

/* The score and baseline of `tally`, and the intervals of `all`. */
static void append_tally(GString *csv, const ht_grasp_run *run, const ht_tally *tally,
                         const ht_tally *all) {
    bool has_intervals = run->held_out.examples->settings->calibration_folds > 0;
    const double numbers[] = {tally->score,
                              tally->baseline,
                              (double)tally->windows,
                              (double)tally->trials,
                              has_intervals ? all->coverage : NAN,
                              has_intervals ? all->width : NAN};
    ht_csv_numbers(csv, numbers, G_N_ELEMENTS(numbers));
}

static void append_scores(GString *csv, const ht_grasp_assessment *assessment,
                          const ht_grasp_run *run) {
    const ht_grasp_score *score = run->scores;
    const double spread[] = {run->held_out.examples->settings->coverage,
                             score->gain.low,
                             score->gain.high,
                             score->user_deviation,
                             score->user_least,
                             score->user_most,
                             score->all.answered,
                             run->held_out.examples->unready_share,
                             run->split.fold_count};
    const double of_labels[] = {score->chance, score->all.score, score->all.baseline};
    append_run(csv, run);
    append_tally(csv, run, &score->headline, &score->all);
    ht_csv_numbers(csv, spread, G_N_ELEMENTS(spread));
    ht_csv_text(csv, unit_name(HT_MEASURE(assessment, 0)));
    if (HT_MEASURE(assessment, 0)->is_label)
        ht_csv_numbers(csv, of_labels, G_N_ELEMENTS(of_labels));
    for (guint i = 1; i < assessment->measures->len; i++) {
        ht_csv_number(csv, run->scores[i].headline.score);
        ht_csv_number(csv, run->scores[i].headline.baseline);
    }
    ht_csv_end_row(csv);
}

static GString *scores_table(const ht_grasp_assessment *assessment) {
    GString *csv = heading(assessment, "",
                           ",coverage_asked,gain_low,gain_high,user_sd,user_min,"
                           "user_max,answered,unscored,folds,unit,");
    if (HT_MEASURE(assessment, 0)->is_label)
        g_string_append(csv, "chance,all_windows_accuracy,all_windows_baseline,");
    for (guint i = 1; i < assessment->measures->len; i++) {
        const ht_measure *measure = HT_MEASURE(assessment, i);
        append_joined(csv, score_name(measure), measure->name);
        append_joined(csv, "baseline", measure->name);
    }
    ht_csv_end_row(csv);
    for (size_t i = 0; i < assessment->run_count; i++)
        append_scores(csv, assessment, &assessment->runs[i]);
    return csv;
}

static GString *users_table(const ht_grasp_assessment *assessment) {
    GString *csv = heading(assessment, "participant,", "\n");
    const ht_grasp_reaches *reaches = assessment->runs[0].held_out.examples->reaches;
    g_autofree const char **names = ht_grasp_user_names(reaches);
    for (size_t i = 0; i < assessment->run_count; i++)
        for (int user = 0; user < reaches->user_count; user++) {
            const ht_grasp_run *run = &assessment->runs[i];
            append_run(csv, run);
            ht_csv_text(csv, names[user]);
            append_tally(csv, run, &run->scores[0].users[user], &run->scores[0].users[user]);
            ht_csv_end_row(csv);
        }
    return csv;
}

static void append_curve(GString *csv, const ht_grasp_run *run, const char *name,
                         const ht_tally *tallies, ht_bins_to_go bins) {
    for (int bin = 0; tallies && bin < bins.count; bin++) {
        if (tallies[bin].windows == 0)
            continue;
        append_run(csv, run);
        ht_csv_text(csv, name);
        ht_csv_number(csv, bin * bins.width);
        ht_csv_number(csv, (bin + 1) * bins.width);
        append_tally(csv, run, &tallies[bin], &tallies[bin]);
        ht_csv_end_row(csv);
    }
}

static GString *curves_table(const ht_grasp_assessment *assessment) {
    GString *csv = heading(assessment, "curve,from,to,", "\n");
    const ht_bins_to_go *bins = assessment->bins;
    for (size_t i = 0; i < assessment->run_count; i++) {
        const ht_grasp_run *run = &assessment->runs[i];
        append_curve(csv, run, "time_to_go", run->curves[HT_BY_TIME], bins[HT_BY_TIME]);
        append_curve(csv, run, "distance_to_go", run->curves[HT_BY_DISTANCE], bins[HT_BY_DISTANCE]);
        for (size_t label = 0; label < HT_MAX_GRASP_LABELS && run->label_curves[label]; label++) {
            g_autofree char *name =
                g_strconcat("time_to_go_", HT_MEASURE(assessment, label + 1)->name, NULL);
            append_curve(csv, run, name, run->label_curves[label], bins[HT_BY_TIME]);
        }
        append_curve(csv, run, "spheres", run->spheres, bins[HT_BY_TIME]);
    }
    return csv;
}

static GString *adaptation_table(const ht_grasp_assessment *assessment) {
    const ht_adaptation *adaptation = assessment->adaptation;
    if (!adaptation)
        return NULL;
    GString *csv = heading(assessment, "adapt_windows,",
                           ",unadapted,gain_low,gain_high,windows_learned,"
                           "trials_learned,users\n");
    for (int i = 0; i < adaptation->step_count; i++) {
        const ht_adaptation_step *step = &adaptation->steps[i];
        const double numbers[] = {adaptation->steps[0].score.headline.score,
                                  step->gain.low,
                                  step->gain.high,
                                  step->windows_learned,
                                  step->trials_learned,
                                  adaptation->user_count};
        append_run(csv, assessment->runs);
        ht_csv_number(csv, step->windows);
        append_tally(csv, assessment->runs, &step->score.headline, &step->score.all);
        ht_csv_numbers(csv, numbers, G_N_ELEMENTS(numbers));
        ht_csv_end_row(csv);
    }
    return csv;
}

static void append_output(GString *csv, const ht_held_out *held_out, size_t row, size_t index) {
    const ht_grasp_target *target = held_out->examples->target;
    const ht_grasp_predictions *predictions = held_out->predictions;
    const ht_grasp_output *output = &target->outputs[index];
    const double numbers[] = {
        HT_AT(held_out->examples->truth, row, index), HT_AT(predictions->values, row, index),
        HT_AT(held_out->baseline, row, index), HT_AT(predictions->lows, row, index),
        HT_AT(predictions->highs, row, index)};
    if (output->class_count == 0) {
        ht_csv_numbers(csv, numbers, G_N_ELEMENTS(numbers));
        return;
    }
    for (size_t i = 0; i < 3; i++)
        ht_csv_text(csv, output->class_names[(int)numbers[i]]);
    size_t first = row * target->class_total + ht_grasp_first_class(target, index);
    ht_csv_number(csv, predictions->probabilities->values[first + (size_t)numbers[1]]);
    ht_csv_number(csv, predictions->plausible[first + (size_t)numbers[0]]);
}

static void append_window(GString *csv, const ht_grasp_run *run, const ht_adaptation *adaptation,
                          size_t row) {
    const ht_grasp_examples *examples = run->held_out.examples;
    const ht_grasp_example *example = &examples->list[row];
    const ht_grasp_reach *reach = &examples->reaches->list[example->reach];
    const double numbers[] = {run->split.folds[row] + 1,
                              example->time_seconds,
                              example->seconds_to_go,
                              example->distance_to_go,
                              ht_grasp_example_counts(examples, row),
                              ht_grasp_example_ends(examples, row)};
    append_run(csv, run);
    ht_csv_text(csv, reach->participant);
    ht_csv_text(csv, reach->trial);
    ht_csv_numbers(csv, numbers, G_N_ELEMENTS(numbers));
    ht_csv_text(csv, ht_grasp_status_name(run->held_out.predictions->statuses[row]));
    ht_csv_text(csv, !adaptation                  ? ""
                     : adaptation->is_lesson[row] ? "learned"
                     : adaptation->is_scored[row] ? "scored"
                                                  : "");
    for (size_t output = 0; output < examples->target->output_count; output++)
        append_output(csv, &run->held_out, row, output);
    ht_csv_end_row(csv);
}

static GString *predictions_table(const ht_grasp_assessment *assessment) {
    static const char *const prefixes[2][5] = {
        {"true", "predicted", "baseline", "low", "high"},
        {"true", "predicted", "baseline", "probability", "covered"}};
    const ht_grasp_target *target = assessment->runs[0].held_out.examples->target;
    GString *csv = g_string_new("model,split,participant,trial,fold,t,time_to_go,distance_to_go,"
                                "in_reach,is_last,status,adaptation,");
    for (size_t output = 0; output < target->output_count; output++)
        for (size_t i = 0; i < G_N_ELEMENTS(prefixes[0]); i++)
            append_joined(csv, prefixes[target->kind == HT_TARGET_LABELS][i],
                          target->outputs[output].name);
    ht_csv_end_row(csv);
    for (size_t i = 0; i < assessment->run_count; i++)
        for (size_t row = 0; row < assessment->runs[i].held_out.examples->count; row++)
            append_window(csv, &assessment->runs[i], i ? NULL : assessment->adaptation, row);
    return csv;
}

static GString *map_table(const ht_grasp_assessment *assessment) {
    const ht_reach_map *map = &assessment->map;
    if (!map->places)
        return NULL;
    const ht_grasp_reach *reaches = assessment->runs[0].held_out.examples->reaches->list;
    GString *csv = g_string_new("participant,trial,tsne_1,tsne_2\n");
    for (size_t i = 0; i < map->places->rows; i++) {
        ht_csv_text(csv, reaches[map->reaches[i]].participant);
        ht_csv_text(csv, reaches[map->reaches[i]].trial);
        ht_csv_numbers(csv, &HT_AT(map->places, i, 0), 2);
        ht_csv_end_row(csv);
    }
    return csv;
}

const ht_grasp_table ht_grasp_tables[] = {
    {"scores.csv", scores_table},
    {"users.csv", users_table},
    {"curves.csv", curves_table},
    {"adaptation.csv", adaptation_table},
    {"embedding.csv", map_table},
    {HT_GRASP_PREDICTIONS_NAME, predictions_table},
    {0},
};
