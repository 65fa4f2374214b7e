#include "kinematics/extended.h"
#include "tests/filters/reaches.h"
#include "tests/support/check.h"

/* A minimum-jerk stroke passes 5% of its peak speed at this share of its duration. */
static const double ONSET_PHASE = 0.0594;

typedef struct {
    ht_series *series;
    ht_trial_events events;
    ht_smooth_settings smoothing;
    ht_segment_settings segmenting;
} trial;

static void trial_clear(trial *subject) {
    ht_series_free(subject->series);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(trial, trial_clear)

static trial trial_of(ht_series *series) {
    return (trial){series, {NAN, NAN, NAN, false}, ht_smooth_defaults(), ht_segment_defaults()};
}

/* Three seconds, with a reach of 500 pixels from 0.5 s to 1 s. */
static trial plain_reach(double noise, uint64_t seed) {
    ht_series *series = resting_series(3, 500);
    ht_random random = ht_random_stream(seed, 0);
    add_stroke(series, 0.5, 0.5, 300, 400);
    add_noise(series, noise, &random);
    return trial_of(series);
}

static ht_movement *measure(const trial *subject, ht_error *error) {
    return ht_movement_measure(subject->series, &subject->events, &subject->smoothing,
                               &subject->segmenting, error);
}

static void check_times(const trial *subject, double onset, double offset, double offset_slack) {
    ht_error error = {0};
    g_autoptr(ht_movement) movement = measure(subject, &error);
    assert_string_equal(error.message, "");
    assert_close(movement->segment.onset_seconds, onset, 0.008);
    assert_close(movement->segment.offset_seconds, offset, offset_slack);
}

static void check_reach(const trial *subject, double offset) {
    check_times(subject, 0.5 + 0.5 * ONSET_PHASE, offset - 0.01, 0.04);
}

static void check_left_out(const trial *subject, const char *reason) {
    ht_error error = {0};
    assert_null(measure(subject, &error));
    assert_contains(error.message, reason);
}

static void jitter_moves_neither_end(G_GNUC_UNUSED void **state) {
    for (int seed = 0; seed < 60; seed++) {
        g_auto(trial) subject = plain_reach(0.1 * (seed % 6), seed);
        check_reach(&subject, 1);
    }
}

static void a_correction_below_five_percent_is_kept(G_GNUC_UNUSED void **state) {
    for (int seed = 0; seed < 30; seed++) {
        g_auto(trial) subject = plain_reach(0.1 * (seed % 3), seed);
        double start = 0.9 + 0.05 * (seed % 5);
        add_stroke(subject.series, start, 0.2, seed % 2 ? 5 : -5, 0);
        check_reach(&subject, start + 0.19);
    }
}

static void a_pause_is_spanned(G_GNUC_UNUSED void **state) {
    g_auto(trial) subject = plain_reach(0.2, 1);
    add_stroke(subject.series, 2, 0.4, 100, 100);
    check_reach(&subject, 2.4);
}

static void a_return_is_left_off_even_if_faster_or_unfinished(G_GNUC_UNUSED void **state) {
    static const double starts[] = {1, 1.3, 2, 2.8, 2.9};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        g_auto(trial) subject = plain_reach(0.2, i);
        add_stroke(subject.series, starts[i], 0.3, -290, -405);
        check_reach(&subject, 1);
    }
}

/* Bows the stroke that starts at `start_seconds` by half a sine wave, at a right angle to (3, 4).
 */
static void add_bow(ht_series *series, double start_seconds, double height) {
    for (size_t i = 0; i < series->count; i++) {
        double phase = CLAMP((series->time_seconds[i] - start_seconds) / 0.5, 0, 1);
        double share = pow(phase, 3) * (10 - 15 * phase + 6 * phase * phase);
        series->position[0][i] += 0.8 * height * sin(G_PI * share);
        series->position[1][i] -= 0.6 * height * sin(G_PI * share);
    }
}

static void a_reach_over_an_obstacle_ends_at_its_goal(G_GNUC_UNUSED void **state) {
    for (int height = 0; height <= 1000; height += 100)
        for (int way_back = 0; way_back < 3; way_back++) {
            g_auto(trial) subject = plain_reach(0.2, height);
            add_bow(subject.series, 0.5, height);
            if (way_back > 0)
                add_stroke(subject.series, 2, 0.5, -300, -400);
            if (way_back > 1)
                add_bow(subject.series, 2, height + 150);
            ht_error error;
            g_autoptr(ht_movement) movement = measure(&subject, &error);
            assert_non_null(movement);
            assert_close(movement->segment.offset_seconds, 0.99, 0.04);
        }
}

static void a_swipe_is_cut_where_it_turns_round(G_GNUC_UNUSED void **state) {
    for (int kind = 0; kind < 8; kind++) {
        bool hesitates = kind % 2;
        int back = 4 + kind / 2 * 2;
        g_auto(trial) subject = trial_of(resting_series(3, 240));
        add_stroke(subject.series, 0.4, 0.4, 330 * hesitates, 440 * hesitates);
        add_stroke(subject.series, 0.9, 0.5, hesitates ? 120 : 450, hesitates ? 160 : 600);
        add_bow(subject.series, 0.9, 60);
        add_stroke(subject.series, 1.25, 0.5, -45 * back, -60 * back);
        add_bow(subject.series, 1.25, -60);
        ht_error error;
        g_autoptr(ht_movement) movement = measure(&subject, &error);
        assert_non_null(movement);
        assert_close(movement->segment.offset_seconds, 1.32, 0.06);
    }
}

static void a_tap_is_cut_at_any_rate_wherever_the_hand_then_rests(G_GNUC_UNUSED void **state) {
    for (int rate = 25; rate <= 500; rate += 25)
        for (int back = 4; back <= 10; back += 2) {
            g_auto(trial) subject = trial_of(resting_series(2, rate));
            add_stroke(subject.series, 0.5, 0.5, 300, 400);
            add_stroke(subject.series, 0.85, 0.5, -30 * back, -40 * back);
            ht_error error;
            g_autoptr(ht_movement) movement = measure(&subject, &error);
            assert_non_null(movement);
            assert_close(movement->segment.offset_seconds, 0.92, 0.06);
        }
}

static void
drawing_back_is_a_return_after_a_hold_and_else_a_correction(G_GNUC_UNUSED void **state) {
    for (int percent = 10; percent < 30; percent += 3)
        for (int is_held = 0; is_held < 2; is_held++) {
            g_auto(trial) subject = plain_reach(0.2, percent);
            add_stroke(subject.series, is_held ? 2 : 1.2, 0.4, -3 * percent, -4 * percent);
            check_reach(&subject, is_held ? 1 : 1.6);
        }
}

static void many_reaches_are_no_movement(G_GNUC_UNUSED void **state) {
    g_auto(trial) subject = trial_of(resting_series(11, 200));
    for (int reach = 0; reach < 5; reach++) {
        add_stroke(subject.series, 0.5 + 2 * reach, 0.5, 300, 400);
        add_stroke(subject.series, 1.5 + 2 * reach, 0.5, -300, -400);
        if (reach == 3)
            check_times(&subject, 0.5 + 0.5 * ONSET_PHASE, 7, 0.05);
    }
    check_left_out(&subject, "leaves its start 5 times");
    subject.events.offset_seconds = 9;
    check_times(&subject, 0.5 + 0.5 * ONSET_PHASE, 9, 0);
}

static void a_change_of_mind_is_no_return(G_GNUC_UNUSED void **state) {
    g_auto(trial) subject = plain_reach(0.2, 1);
    add_stroke(subject.series, 1.2, 0.5, -250, -300);
    add_stroke(subject.series, 1.8, 0.5, -340, 280);
    check_reach(&subject, 2.3);
}

static void twitches_and_stale_samples_are_ignored(G_GNUC_UNUSED void **state) {
    for (size_t stale = 0; stale < 8; stale++) {
        g_auto(trial) subject = plain_reach(0.1, stale);
        add_stroke(subject.series, 0.2, 0.08, 15, 0);
        add_stroke(subject.series, 0.28, 0.08, stale % 2 ? -15 : 0, 0);
        for (size_t i = 0; i < stale; i++)
            subject.series->position[1][i] += 600;
        check_reach(&subject, 1);
    }
}

static void stillness_is_a_reason(G_GNUC_UNUSED void **state) {
    for (int seed = 0; seed < 60; seed++) {
        ht_random random = ht_random_stream(seed, 0);
        g_auto(trial) subject = trial_of(resting_series(2, seed % 2 ? 500 : 30));
        add_noise(subject.series, 0.2 * (seed % 5), &random);
        subject.smoothing.filter = ht_filter_choice(seed % 3)->name;
        check_left_out(&subject, "no movement");
    }
}

static void long_gaps_matter_only_near_the_movement(G_GNUC_UNUSED void **state) {
    static const struct {
        double from, to;
        const char *reason;
    } cases[] = {
        {0.7, 0.8, "inside"},
        {0.4, 0.6, "a gap"},
        {0.9, 1.2, "hides the end"},
        {0.75, 2.9, "a gap"},
        {0.4, 1.2, "a gap"},
        {0.1, 0.3, NULL},
        {1.5, 2, NULL},
        {0.7, 0.74, NULL},
        {0, 0.7, "hides the start"},
        {0.75, 9, "hides the end"},
        {0, 0.2, NULL},
        {1.5, 9, NULL},
        {0.3, 9, "the point was lost"},
        {0, 1.5, "the point was lost"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        for (int rows = 0; rows <= (cases[i].from > 0 && cases[i].to < 3); rows++) {
            g_auto(trial) subject = plain_reach(0.1, i);
            (rows ? drop_rows : blank_cells)(subject.series, cases[i].from, cases[i].to);
            if (cases[i].reason)
                check_left_out(&subject, cases[i].reason);
            else
                check_reach(&subject, 1);
        }
}

static void given_times_override_the_rule(G_GNUC_UNUSED void **state) {
    g_auto(trial) subject = plain_reach(0.1, 1);
    subject.events.offset_seconds = 0.9;
    check_times(&subject, 0.53, 0.9, 0);
    subject.events.onset_seconds = 0.3;
    check_times(&subject, 0.3, 0.9, 0);
    subject.events.offset_seconds = NAN;
    check_times(&subject, 0.3, 1, 0.03);
    subject.events.offset_seconds = 0.2;
    check_left_out(&subject, "not after");
    subject.events.offset_seconds = 900;
    check_left_out(&subject, "outside");
    subject.events.offset_seconds = 1.55;
    drop_rows(subject.series, 1.5, 2);
    check_left_out(&subject, "hides the end");
}

static void plain_thresholds_cut_where_asked(G_GNUC_UNUSED void **state) {
    g_auto(trial) subject = plain_reach(0, 1);
    double phase = (1 - sqrt(0.5)) / 2; /* where the speed is a quarter of its peak of 1875 */
    subject.segmenting.threshold_percent = 25;
    check_times(&subject, 0.5 + phase / 2, 1 - phase / 2, 0.004);
    subject.segmenting.threshold_percent = NAN;
    subject.segmenting.threshold_speed = 1875 / 4.0;
    check_times(&subject, 0.5 + phase / 2, 1 - phase / 2, 0.004);
    subject.segmenting.threshold_speed = 2000;
    check_left_out(&subject, "never passes");
}

static ht_series *ragged_series(ht_random *random) {
    static const double steps[] = {0, 0, 1e-9, 0.002, 0.01, 0.01, 0.01, 0.01, 0.01, 0.03, 0.2};
    ht_series *series = ht_series_new(ht_random_below(random, 60), 2 + ht_random_below(random, 2));
    double now = 0, place[HT_MAX_AXES] = {0};
    for (size_t i = 0; i < series->count; i++) {
        series->time_seconds[i] = now += steps[ht_random_below(random, G_N_ELEMENTS(steps))];
        for (int axis = 0; axis < series->axes; axis++) {
            place[axis] += ht_random_below(random, 3) ? 0 : round(9 * ht_random_normal(random)) + 4;
            series->position[axis][i] = ht_random_below(random, 30) ? place[axis] : NAN;
        }
    }
    return series;
}

static void check_extended(ht_movement *movement, const ht_series *series) {
    g_autofree ht_submovements *found =
        ht_submovements_find(series, movement->motion, &movement->segment);
    ht_movement_extend(movement, found, &(ht_target){0});
    for (size_t i = HT_FEATURE_COUNT; i < HT_MAX_FEATURES; i++)
        assert_false(isinf(movement->features[i]));
    if (!found)
        return;
    assert_in_range(found->corrective_count, 0, found->count - 1);
    assert_true(found->primary_end_seconds <= movement->segment.offset_seconds);
    for (int i = 0; i < found->count; i++)
        assert_true(isfinite(found->each[i].peak_speed + found->each[i].distance_to_end +
                             found->fit_error));
}

static void any_series_gives_numbers_or_a_reason(G_GNUC_UNUSED void **state) {
    int measured = 0;
    for (int seed = 0; seed < 20000; seed++) {
        ht_random random = ht_random_stream(seed, 0);
        g_auto(trial) subject = trial_of(ragged_series(&random));
        subject.smoothing.filter = ht_filter_choice(seed % 3)->name;
        subject.smoothing.robust_passes = seed % 2;
        subject.smoothing.window_fraction = seed % 5 ? NAN : 0.2;
        subject.smoothing.max_gap_ms = seed % 7 < 3 ? NAN : 100 * (seed % 7 - 3);
        subject.segmenting.segment = seed % 11 ? "auto" : "none";
        subject.segmenting.threshold_percent = seed % 13 ? NAN : seed % 90;
        subject.events.onset_seconds = seed % 17 > 2 ? NAN : ht_random_uniform(&random, 0, 0.5);
        subject.events.offset_seconds = seed % 19 > 2 ? NAN : ht_random_uniform(&random, 0, 1);
        ht_error error = {0};
        g_autoptr(ht_movement) movement = measure(&subject, &error);
        assert_true(movement || error.message[0]);
        for (size_t i = 0; movement && i < HT_FEATURE_COUNT; i++)
            assert_true(isfinite(movement->features[i]) || (i >= 14 && i <= 17));
        measured += movement != NULL;
        if (movement && seed % 16 == 0)
            check_extended(movement, subject.series);
    }
    assert_true(measured > 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jitter_moves_neither_end),
        cmocka_unit_test(a_correction_below_five_percent_is_kept),
        cmocka_unit_test(a_pause_is_spanned),
        cmocka_unit_test(a_return_is_left_off_even_if_faster_or_unfinished),
        cmocka_unit_test(a_reach_over_an_obstacle_ends_at_its_goal),
        cmocka_unit_test(a_swipe_is_cut_where_it_turns_round),
        cmocka_unit_test(a_tap_is_cut_at_any_rate_wherever_the_hand_then_rests),
        cmocka_unit_test(drawing_back_is_a_return_after_a_hold_and_else_a_correction),
        cmocka_unit_test(many_reaches_are_no_movement),
        cmocka_unit_test(a_change_of_mind_is_no_return),
        cmocka_unit_test(twitches_and_stale_samples_are_ignored),
        cmocka_unit_test(stillness_is_a_reason),
        cmocka_unit_test(long_gaps_matter_only_near_the_movement),
        cmocka_unit_test(given_times_override_the_rule),
        cmocka_unit_test(plain_thresholds_cut_where_asked),
        cmocka_unit_test(any_series_gives_numbers_or_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
