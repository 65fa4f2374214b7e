/* Times ht_smooth for bench_smoothing.py.
 *
 * usage: smoothing FILE [OPTION VALUE]...
 * FILE holds all times, then all x, then all y, as native doubles. The smoothed x and y replace it.
 * Prints the least CPU seconds of a call, and of the filter's own part of it. */
#include "filters/filter.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

static double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static void smooth_whole(const ht_series *series, const ht_smooth_settings *settings) {
    ht_motion_free(ht_smooth(series, settings));
}

static void filter_alone(const ht_series *series, const ht_smooth_settings *settings) {
    g_autoptr(ht_motion) motion = ht_motion_new(series->count, 2);
    ht_stretch stretch = {series->count, 2, .time_seconds = series->time_seconds};
    for (int axis = 0; axis < 2; axis++) {
        stretch.position[axis] =
            memcpy(motion->position[axis], series->position[axis], series->count * sizeof(double));
        stretch.velocity[axis] = motion->velocity[axis];
    }
    ht_filter_of(settings)->apply(&stretch, settings);
}

static double time_calls(void (*work)(const ht_series *, const ht_smooth_settings *),
                         const ht_series *series, const ht_smooth_settings *settings) {
    size_t calls = 1 + 20000 / series->count;
    double least = INFINITY;
    for (int repeat = 0; repeat < 5; repeat++) {
        double start = cpu_seconds();
        for (size_t call = 0; call < calls; call++)
            work(series, settings);
        least = fmin(least, (cpu_seconds() - start) / (double)calls);
    }
    return least;
}

int main(int argc, char **argv) {
    ht_smooth_settings settings = ht_smooth_defaults();
    const ht_option_group groups[] = {{ht_smooth_options, &settings}, {0}};
    ht_error error;
    for (int i = 2; i + 1 < argc; i += 2)
        if (!ht_options_set(groups, argv[i], argv[i + 1], &error)) {
            fprintf(stderr, "%s\n", error.message);
            return 2;
        }
    g_autofree char *bytes = NULL;
    size_t size = 0;
    if (argc < 2 || !g_file_get_contents(argv[1], &bytes, &size, NULL) ||
        size < 3 * sizeof(double)) {
        fprintf(stderr, "usage: smoothing FILE [OPTION VALUE]...\n");
        return 2;
    }
    g_autoptr(ht_series) series = ht_series_new(size / 3 / sizeof(double), 2);
    size_t column = series->count * sizeof(double);
    memcpy(series->time_seconds, bytes, column);
    for (int axis = 0; axis < 2; axis++)
        memcpy(series->position[axis], bytes + (1 + axis) * column, column);
    printf("%g %g\n", time_calls(smooth_whole, series, &settings),
           time_calls(filter_alone, series, &settings));

    g_autoptr(ht_motion) motion = ht_smooth(series, &settings);
    for (int axis = 0; axis < 2; axis++)
        memcpy(bytes + axis * column, motion->position[axis], column);
    return g_file_set_contents(argv[1], bytes, (gssize)(2 * column), NULL) ? 0 : 1;
}
