/* Every filter, on series with all that can be wrong with a clock or a track. */
#include "core/random.h"
#include "filters/window.h"
#include "tests/support/check.h"

#include <math.h>

/* Steady motion at 50 units a second, with repeated, early, missing and empty samples. */
static ht_series *untidy_line(ht_random *random) {
    static const double steps[] = {0, 1e-5, 0.002, 0.004, 0.004, 0.004, 0.004, 0.004, 0.012, 0.3};
    ht_series *series = ht_series_new(ht_random_below(random, 90), 2);
    double time = 1000;
    for (size_t i = 0; i < series->count; i++) {
        time += steps[ht_random_below(random, G_N_ELEMENTS(steps))];
        series->time_seconds[i] = time;
        series->position[0][i] = ht_random_below(random, 12) ? 30 * (time - 1000) : NAN;
        series->position[1][i] = 40 * (time - 1000);
    }
    return series;
}

static void a_steady_motion_stays_steady(G_GNUC_UNUSED void **state) {
    static const double windows_ms[] = {10, 80, 900, HT_OPTION_AUTO};
    ht_random random = ht_random_stream(3, 0);
    size_t checked = 0;
    for (size_t round = 0; round < 120; round++) {
        g_autoptr(ht_series) series = untidy_line(&random);
        for (size_t filter = 0; ht_filter_choice(filter); filter++) {
            ht_smooth_settings settings = ht_smooth_defaults();
            settings.filter = ht_filter_choice(filter)->name;
            settings.window_ms = windows_ms[round % G_N_ELEMENTS(windows_ms)];
            ht_window_choose(&settings, (const ht_series *[]){series}, 1, 1, NULL);
            g_autoptr(ht_motion) motion = ht_smooth(series, &settings);
            for (size_t i = 0; i < motion->count; i++)
                if (!isnan(motion->speed[i])) {
                    assert_close(motion->position[1][i], 40 * (motion->time_seconds[i] - 1000),
                                 0.01);
                    assert_close(motion->speed[i], 50, 0.5);
                    checked++;
                }
        }
    }
    assert_true(checked > 20000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_steady_motion_stays_steady)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
