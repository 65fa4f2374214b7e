#include "tests/plot/element.h"
#include "tests/report/made_up_study.h"
#include "tests/support/check.h"

#include <math.h>
#include <string.h>

/* Not in display order, so that a mix-up of the two orders shows. */
static const char *const depths[] = {"10", "2", "6", NULL};

static element *render(const made_up_study *study) {
    g_autoptr(GString) page = ht_report_page(&study->input);
    const char *never[] = {"nan", "(null)", "=\"–", ",–", "<script", " src=", "url(", "http"};
    for (size_t i = 0; i < G_N_ELEMENTS(never); i++)
        if (strstr(page->str, never[i]))
            fail_msg("the page holds %s", never[i]);
    return element_parse(page->str);
}

static const char *cell(const element *page, const char *table, size_t row, size_t column) {
    const element *body = element_at(element_at(page, table, 0), "tbody", 0);
    const element *found = element_at(body, "tr", row)->children->pdata[column];
    return found->text->str;
}

static void a_summary_samples_the_movement_evenly_in_time(G_GNUC_UNUSED void **state) {
    const double times[] = {0, 1, 1, 1.1, 1.7, 1.7, 3, 9};
    g_autoptr(ht_motion) motion = ht_motion_new(G_N_ELEMENTS(times), 3);
    for (size_t i = 0; i < motion->count; i++) {
        motion->time_seconds[i] = 1e9 + times[i];
        for (int axis = 0; axis < 3; axis++)
            motion->position[axis][i] = (axis + 1) * times[i];
        motion->speed[i] = 10 - times[i];
        motion->status[i] = i % 3 ? HT_SAMPLE_MEASURED : HT_SAMPLE_BRIDGED;
    }
    ht_movement_summary summary = ht_movement_summarise(motion, &(ht_segment){1, 6, 1, 3});
    for (int point = 0; point < HT_CURVE_POINTS; point++) {
        double time = 1 + 2.0 * point / (HT_CURVE_POINTS - 1);
        assert_close(summary.position[2][point], 3 * time, 1e-5);
        assert_close(summary.speed[point], 10 - time, 1e-5);
    }
    assert_int_equal(summary.sample_count, 6);
    assert_int_equal(summary.bridged_count, 2);
    assert_close(summary.duration_seconds, 2, 0);
}

static void bold_curves_are_the_means_of_the_used_trials(G_GNUC_UNUSED void **state) {
    g_autoptr(made_up_study) study = made_up_study_new(depths, 4);
    study->trials[1].left_out = "excluded"; /* condition "2", spread -6 */
    g_autoptr(element) page = render(study);
    const element *paths = element_at(page, ".chart", 0), *speeds = element_at(page, ".chart", 2);
    const double end_y[] = {282, 260, 300}, peaks[] = {1102, 1200, 1000};
    for (size_t i = 0; i < 3; i++) {
        const element *path = element_at(paths, ".bold", i),
                      *speed = element_at(speeds, ".bold", i);
        assert_string_equal(path->text->str, depths[(i + 1) % 3]);
        assert_close(chart_reading(paths, path, HT_CURVE_POINTS - 1, ".x-tick"), 500, 0.3);
        assert_close(chart_reading(paths, path, HT_CURVE_POINTS - 1, ".y-tick"), end_y[i], 0.3);
        assert_close(chart_reading(speeds, speed, HT_CURVE_POINTS / 2, ".x-tick"), 50, 0.1);
        assert_close(chart_reading(speeds, speed, HT_CURVE_POINTS / 2, ".y-tick"), peaks[i], 0.8);
        assert_string_equal(
            element_attribute(path, "stroke"),
            element_attribute(element_at(element_at(page, ".legend", 0), "path", i), "stroke"));
    }
    assert_int_equal(element_count(paths, ".faint"), 11);
    assert_close(chart_scale(paths, ".y-tick") / chart_scale(paths, ".x-tick"), 1, 0.002);
    assert_contains(speeds->text->str, "px/s");
}

static void bands_are_intervals_over_participants(G_GNUC_UNUSED void **state) {
    g_autoptr(made_up_study) study = made_up_study_new(depths, 40);
    g_autoptr(element) page = render(study);
    const element *speeds = element_at(page, ".chart", 2), *band = element_at(speeds, ".band", 0);
    /* Four participants peak at 1100 - 6, - 2, + 2 and + 6, and t(3) is 3.182. */
    double margin = 3.182 * sqrt(80.0 / 3 / 4);
    assert_close(chart_reading(speeds, band, HT_CURVE_POINTS / 2, ".y-tick"), 1100 + margin, 0.8);
    assert_close(chart_reading(speeds, band, 3 * HT_CURVE_POINTS / 2, ".y-tick"), 1100 - margin,
                 0.8);
    assert_contains(element_text(page, "figcaption", 2), "over participants");
}

static void mirrored_detours_do_not_cancel_and_durations_show(G_GNUC_UNUSED void **state) {
    g_autoptr(made_up_study) study = made_up_study_new(depths, 4);
    for (size_t i = 0; i < study->input.trial_count; i++)
        for (int point = 0; point < HT_CURVE_POINTS; point++)
            study->movements[i].position[1][point] = point != 20 ? 7 : i % 2 ? 37 : -23;
    g_autoptr(element) page = render(study);
    const element *detours = element_at(page, ".chart", 1), *timed = element_at(page, ".chart", 3);
    assert_close(chart_reading(detours, element_at(detours, ".bold", 0), 20, ".y-tick"), 30, 0.1);
    assert_close(chart_reading(detours, element_at(detours, ".bold", 0), 21, ".y-tick"), 0, 0.1);
    assert_close(
        chart_reading(timed, element_at(timed, ".bold", 0), HT_CURVE_POINTS - 1, ".x-tick"), 0.5,
        0.001);
}

static void samples_have_no_unit_y_up_and_perhaps_depth(G_GNUC_UNUSED void **state) {
    g_autoptr(made_up_study) study = made_up_study_new(depths, 4);
    study->input.in_video_pixels = false;
    for (size_t i = 0; i < study->input.trial_count; i++)
        study->movements[i].axes = 3;
    g_autoptr(element) page = render(study);
    assert_int_equal(element_count(page, ".chart"), 6);
    assert_true(chart_scale(element_at(page, ".chart", 0), ".y-tick") < 0);
    const element *side = element_at(page, ".chart", 1);
    assert_close(chart_reading(side, element_at(side, ".bold", 0), HT_CURVE_POINTS - 1, ".y-tick"),
                 50, 0.3);
    assert_null(strstr(element_text(page, "body", 0), "px"));
}

static void one_wild_trial_does_not_flatten_the_speeds(G_GNUC_UNUSED void **state) {
    g_autoptr(made_up_study) study = made_up_study_new(depths, 30);
    study->movements[0].speed[3] = 20000;
    g_autoptr(element) page = render(study);
    assert_true(-chart_scale(element_at(page, ".chart", 2), ".y-tick") * 1200 > 100);
    assert_contains(element_text(page, "figcaption", 2), "run off");
}

static void tables_hold_the_evaluation(G_GNUC_UNUSED void **state) {
    g_autoptr(made_up_study) study = made_up_study_new(depths, 4);
    study->models[1].accuracy = 0.9;
    study->evaluation.majority = 0.4;
    g_autoptr(element) page = render(study);
    assert_contains(cell(page, ".scores", 0, 0), "only one class");
    assert_string_equal(cell(page, ".scores", 1, 1),
                        "100.0% 80.0%\u00a0to\u00a0100.0% · chance\u00a033.3%");
    assert_string_equal(cell(page, ".scores", 1, 2),
                        "90.0% 70.0%\u00a0to\u00a095.0% · majority\u00a040.0%");
    assert_string_equal(cell(page, ".scores", 1, 3), "0.0050");
    assert_string_equal(cell(page, ".scores", 1, 4), "0.010");
    const element *accuracy = element_at(page, ".score", 3);
    assert_close(element_number(element_at(accuracy, ".value", 0), "width"), 90, 0);
    assert_close(element_number(element_at(accuracy, ".reference", 0), "x1"), 40, 0);

    assert_contains(cell(page, ".importance", 0, 0), "correlated with minVel");
    assert_string_equal(cell(page, ".importance", 0, 2), "0.300 ± 0.100");
    assert_contains(cell(page, ".importance", 1, 0), "Caution");
    assert_contains(cell(page, ".importance", 2, 1), "unused");
    const element *ranking = element_at(page, ".importance", 0);
    assert_close(element_number(element_at(ranking, ".value", 1), "width"), 25, 0);
    assert_close(element_number(element_at(ranking, ".interval", 0), "x"), 50, 0);
    assert_string_equal(cell(page, ".contrast", 1, 2), "0.300");

    /* The SVM always says "10", which is shown last. */
    assert_string_equal(cell(page, ".confusion", 0, 0), "2");
    assert_string_equal(cell(page, ".confusion", 0, 1), "00.0%");
    assert_string_equal(cell(page, ".confusion", 0, 3), "4100.0%");

    assert_string_equal(cell(page, ".quality", 1, 1), "644.0%");
    assert_string_equal(cell(page, ".quality", 1, 2), "404.0%");
    assert_string_equal(cell(page, ".quality", 1, 4), "0.5000.440 to 0.560");
    assert_string_equal(cell(page, ".clocks", 0, 0), "--fps");
    assert_string_equal(cell(page, ".clocks", 0, 2), "3");
    assert_string_equal(cell(page, ".clocks", 1, 2), "9");
    assert_string_equal(cell(page, ".clocks", 1, 4), "3600");
    assert_contains(element_text(page, "#quality", 0), "at 500 Hz");
}

static void many_clocks_fold_only_their_own_rows(G_GNUC_UNUSED void **state) {
    g_autoptr(made_up_study) study = made_up_study_new(depths, 4);
    for (size_t i = 0; i < study->input.trial_count; i++)
        study->trials[i].frames_per_second = 100 + (double)i;
    g_autoptr(element) page = render(study);
    const element *folded = element_at(element_at(page, "#quality", 0), "details", 0);
    assert_string_equal(element_text(folded, "summary", 0), "The other 4 clocks");
    assert_string_equal(cell(folded, ".clocks", 3, 1), "111");
    assert_null(strstr(folded->text->str, "slow playback"));
}

static void at_chance_the_ranking_is_disowned(G_GNUC_UNUSED void **state) {
    g_autoptr(made_up_study) study = made_up_study_new(depths, 4);
    study->evaluation.verdict = HT_VERDICT_NOTHING_FOUND;
    g_autoptr(element) page = render(study);
    assert_contains(element_text(page, "#importance", 0), "ranking means nothing");
    assert_int_equal(element_count(page, ".contrast"), 0);
}

static void every_left_out_trial_is_listed(G_GNUC_UNUSED void **state) {
    g_autoptr(made_up_study) study = made_up_study_new(depths, 20);
    study->input.evaluation = NULL;
    for (size_t left_out = 1; left_out <= 60; left_out++) {
        study->trials[left_out - 1].left_out = "lost for too long";
        g_autoptr(element) page = render(study);
        const element *trials = element_at(page, "#trials", 0);
        g_auto(GStrv) pieces = g_strsplit(trials->text->str, "lost for too long", -1);
        assert_int_equal(g_strv_length(pieces), left_out + 1);
        assert_int_equal(g_ascii_strtoll(cell(page, ".counts", 2, 3), NULL, 10),
                         (left_out + 2) / 3);
        assert_int_equal(element_count(page, ".chart"), left_out < 60 ? 4 : 0);
    }
}

static void users_text_stays_text(G_GNUC_UNUSED void **state) {
    static const char text[] = "<u>\"&amp;'%s</title> 手 يد";
    static const char *const names[] = {text, "\xff<u>", NULL};
    g_autoptr(made_up_study) study = made_up_study_new(names, 4);
    study->input.title = study->input.label_name = text;
    study->trials[0] = (ht_report_trial){text, text, text, text, text, .clock = text};
    g_autoptr(element) page = render(study);
    assert_int_equal(element_count(page, "u") + element_count(page, "i"), 0);
    assert_string_equal(element_text(page, "h1", 0), text);
    assert_string_equal(element_text(page, ".bold", 0), text);
    assert_string_equal(cell(page, ".left-out", 0, 2), text);
    assert_contains(element_text(page, "#answer", 0), text);
}

static void a_large_study_makes_a_small_page_and_the_same_one(G_GNUC_UNUSED void **state) {
    static const char *const pair[] = {"a", "b", NULL};
    g_autoptr(made_up_study) study = made_up_study_new(pair, 5000);
    g_autoptr(GString) first = ht_report_page(&study->input);
    g_autoptr(GString) second = ht_report_page(&study->input);
    assert_true(g_string_equal(first, second));
    assert_in_range(first->len, 1, 400000);
    g_autoptr(element) page = element_parse(first->str);
    assert_int_equal(element_count(element_at(page, ".chart", 0), ".faint"), 100);
    assert_contains(element_text(page, "#movements", 0), "100 of 10000");
}

static void missing_numbers_and_missing_parts_are_survived(G_GNUC_UNUSED void **state) {
    g_autoptr(made_up_study) study = made_up_study_new(depths, 4);
    study->movements[0].speed[5] = study->movements[1].position[0][0] = NAN;
    study->importance[0].spread = study->models[0].p_value = NAN;
    study->trials[2].condition = NULL;
    element_free(render(study));

    for (size_t i = 0; i < study->input.trial_count; i++)
        study->trials[i] = (ht_report_trial){.condition = depths[i % 3]};
    study->input.in_video_pixels = false;
    study->input.smoothing = NULL;
    g_autoptr(element) table_only = render(study);
    assert_int_equal(element_count(table_only, ".chart") + element_count(table_only, "#quality"),
                     0);
    assert_int_equal(element_count(table_only, ".confusion"), 2);

    study->input = (ht_report_input){0};
    g_autoptr(element) empty = render(study);
    assert_contains(element_text(empty, "#answer", 0), "No trial");
}

static void the_method_follows_the_settings(G_GNUC_UNUSED void **state) {
    g_autoptr(made_up_study) study = made_up_study_new(depths, 4);
    study->smoothing.window_ms = 62.5;
    study->segmenting.threshold_percent = 10;
    ht_work_settings work = {.threads = 3, .seed = 42};
    study->input.settings = (ht_option_group[]){{ht_work_options, &work}, {0}};
    g_autoptr(element) page = render(study);
    const char *method = element_text(page, "#method", 0);
    assert_contains(method, "window of 62.5 ms");
    assert_contains(method, "crossed 10% of its peak.");
    assert_contains(method, "4 folds with whole participants");
    assert_contains(method, "seed = 42");
    assert_null(strstr(method, "threads"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_summary_samples_the_movement_evenly_in_time),
        cmocka_unit_test(bold_curves_are_the_means_of_the_used_trials),
        cmocka_unit_test(many_clocks_fold_only_their_own_rows),
        cmocka_unit_test(bands_are_intervals_over_participants),
        cmocka_unit_test(mirrored_detours_do_not_cancel_and_durations_show),
        cmocka_unit_test(samples_have_no_unit_y_up_and_perhaps_depth),
        cmocka_unit_test(one_wild_trial_does_not_flatten_the_speeds),
        cmocka_unit_test(tables_hold_the_evaluation),
        cmocka_unit_test(at_chance_the_ranking_is_disowned),
        cmocka_unit_test(every_left_out_trial_is_listed),
        cmocka_unit_test(users_text_stays_text),
        cmocka_unit_test(a_large_study_makes_a_small_page_and_the_same_one),
        cmocka_unit_test(missing_numbers_and_missing_parts_are_survived),
        cmocka_unit_test(the_method_follows_the_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
