#include "filters/smooth.h"
#include "tests/filters/reaches.h"
#include "tests/support/check.h"

static ht_motion *smooth_by_default(const ht_series *series) {
    ht_smooth_settings settings = ht_smooth_defaults();
    return ht_smooth(series, &settings);
}

static double greatest(const double *values, size_t count) {
    double result = -INFINITY;
    for (size_t i = 0; i < count; i++)
        result = fmax(result, values[i]);
    return result;
}

/* Against a stroke of length 500, as a share of its peak speed. */
static void check_speeds(const ht_motion *motion, double start, double seconds, double share) {
    for (size_t i = 0; i < motion->count; i++)
        assert_close(motion->speed[i] * seconds / 500,
                     minimum_jerk((motion->time_seconds[i] - start) / seconds, 1), 1.875 * share);
}

static void the_default_window_keeps_the_peaks(G_GNUC_UNUSED void **state) {
    for (int ms = 300; ms <= 600; ms += 100) {
        double seconds = ms / 1000.0;
        g_autoptr(ht_series) series = resting_series(1, 500);
        add_stroke(series, 0.2, seconds, 300, 400);
        g_autoptr(ht_motion) motion = smooth_by_default(series);
        assert_close(greatest(motion->speed, motion->count) * seconds / 500 / 1.875, 1, 0.02);
        assert_close(greatest(motion->acceleration, motion->count) * seconds * seconds / 500 /
                         (10 / sqrt(3)),
                     1, 0.04);
        assert_int_equal(motion->spike_count + motion->bridged_count, 0);
    }
}

static void derivatives_hold_on_uneven_times_and_at_edges(G_GNUC_UNUSED void **state) {
    ht_random random = ht_random_stream(1, 0);
    g_autoptr(ht_series) series = resting_series(0.3, 200);
    for (size_t i = 1; i < series->count; i++)
        series->time_seconds[i] =
            series->time_seconds[i - 1] + (i % 9 ? ht_random_uniform(&random, 0.001, 0.01) : 0);
    add_stroke(series, -0.1, 0.5, 300, 400);
    g_autoptr(ht_motion) motion = smooth_by_default(series);
    check_speeds(motion, -0.1, 0.5, 0.012);
    for (size_t i = 8; i + 8 < motion->count; i++)
        assert_close(motion->acceleration[i] * 0.25 / 500,
                     minimum_jerk((motion->time_seconds[i] + 0.1) / 0.5, 2), 0.4);
}

static void low_frame_rates_always_give_a_slope(G_GNUC_UNUSED void **state) {
    static const double rates[] = {1, 10, 24, 25, 30, 60};
    for (size_t r = 0; r < G_N_ELEMENTS(rates); r++)
        for (size_t count = 2; count < 9; count++) {
            g_autoptr(ht_series) series = resting_series((double)(count - 1) / rates[r], rates[r]);
            for (size_t i = 0; i < count; i++)
                series->position[0][i] += 70 * series->time_seconds[i];
            g_autoptr(ht_motion) motion = smooth_by_default(series);
            for (size_t i = 0; i < count; i++) {
                assert_close(motion->position[0][i], series->position[0][i], 1e-9);
                assert_close(motion->speed[i], 70, 1e-8);
            }
        }
}

static void robustness_passes_survive_rest_on_one_pixel(G_GNUC_UNUSED void **state) {
    g_autoptr(ht_series) series = resting_series(2, 500);
    add_stroke(series, 1, 0.5, 300, 400);
    for (int axis = 0; axis < 2; axis++)
        for (size_t i = 0; i < series->count; i++)
            series->position[axis][i] = round(series->position[axis][i]);
    ht_smooth_settings settings = ht_smooth_defaults();
    settings.robust_passes = 3;
    g_autoptr(ht_motion) motion = ht_smooth(series, &settings);
    check_speeds(motion, 1, 0.5, 0.03);
    assert_close(motion->speed[100], 0, 1e-9);
    assert_true(motion->position[0][600] != series->position[0][600]);
    assert_int_equal(motion->spike_count, 0);
}

static void short_gaps_are_bridged_whether_cells_or_rows(G_GNUC_UNUSED void **state) {
    for (int rows = 0; rows < 2; rows++) {
        g_autoptr(ht_series) series = resting_series(1, 500);
        add_stroke(series, 0.2, 0.4, 300, 400);
        (rows ? drop_rows : blank_cells)(series, 0.37, 0.42);
        g_autoptr(ht_motion) motion = smooth_by_default(series);
        assert_int_equal(motion->count, 501);
        assert_int_equal(motion->bridged_count, 25);
        assert_int_equal(motion->status[200], HT_SAMPLE_BRIDGED);
        assert_int_equal(motion->added[200], rows);
        check_speeds(motion, 0.2, 0.4, 0.016);
    }
}

static void two_samples_are_bridged_at_any_rate(G_GNUC_UNUSED void **state) {
    for (int missing = 2; missing <= 3; missing++) {
        g_autoptr(ht_series) series = resting_series(2, 10);
        blank_cells(series, 1, 1 + missing / 10.0);
        g_autoptr(ht_motion) motion = smooth_by_default(series);
        assert_int_equal(motion->bridged_count, missing == 2 ? 2 : 0);
    }
}

static void nothing_crosses_a_long_gap(G_GNUC_UNUSED void **state) {
    for (int rows = 0; rows < 2; rows++) {
        g_autoptr(ht_series) series = resting_series(1, 500);
        add_stroke(series, 0.41, 0.02, 300, 400);
        (rows ? drop_rows : blank_cells)(series, 0.4, 0.452);
        ht_smooth_settings settings = ht_smooth_defaults();
        settings.window_ms = 400;
        g_autoptr(ht_motion) motion = ht_smooth(series, &settings);
        assert_int_equal(motion->bridged_count, 0);
        assert_int_equal(motion->status[200], HT_SAMPLE_LOST);
        assert_true(isnan(motion->position[0][200]));
        assert_close(greatest(motion->speed, motion->count), 0, 1e-8);
    }
}

static void spikes_go_wherever_they_are(G_GNUC_UNUSED void **state) {
    static const size_t places[] = {0, 50, 150, 200, 201, 400, 500};
    ht_random random = ht_random_stream(2, 0);
    g_autoptr(ht_series) series = resting_series(1, 500);
    add_stroke(series, 0.2, 0.5, 300, 400);
    add_noise(series, 0.2, &random);
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        series->position[i % 2][places[i]] += 40;
    g_autoptr(ht_motion) motion = smooth_by_default(series);
    assert_int_equal(motion->spike_count, G_N_ELEMENTS(places));
    check_speeds(motion, 0.2, 0.5, 0.03);
}

static void turns_steps_and_pixel_flicker_are_no_spikes(G_GNUC_UNUSED void **state) {
    g_autoptr(ht_series) series = resting_series(3, 100);
    for (int i = 0; i < (int)series->count; i++)
        series->position[0][i] += MAX(200 - 40 * ABS(i - 50), 0) + 90 * (i > 100) + (i == 200);
    g_autoptr(ht_motion) motion = smooth_by_default(series);
    assert_int_equal(motion->spike_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_window_keeps_the_peaks),
        cmocka_unit_test(derivatives_hold_on_uneven_times_and_at_edges),
        cmocka_unit_test(low_frame_rates_always_give_a_slope),
        cmocka_unit_test(robustness_passes_survive_rest_on_one_pixel),
        cmocka_unit_test(short_gaps_are_bridged_whether_cells_or_rows),
        cmocka_unit_test(two_samples_are_bridged_at_any_rate),
        cmocka_unit_test(nothing_crosses_a_long_gap),
        cmocka_unit_test(spikes_go_wherever_they_are),
        cmocka_unit_test(turns_steps_and_pixel_flicker_are_no_spikes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
