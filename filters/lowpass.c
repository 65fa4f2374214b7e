/* Applies the filters of design.h to a whole stretch. Beyond its ends, the stretch is reflected for
 * as long as the filter remembers, so that no start-up transient reaches the samples. */
#include "filters/lowpass.h"

#include "filters/convolution_kernels.h"
#include "filters/design.h"
#include "filters/grid.h"

/* A transient falls to a ten-millionth in this many of its time constants. */
static const double FORGETTING = 16;
/* Bounds the work for a filter so slow that it leaves only a straight line in any case. */
static const double LONGEST_MARGIN_IN_STRETCHES = 100;

/* A step of a recursive filter waits for the one before, so two axes take no longer than one. */
typedef double axis_pair __attribute__((vector_size(2 * sizeof(double))));

static size_t bounded_margin(const ht_grid *grid, double wanted) {
    return (size_t)fmin(wanted, LONGEST_MARGIN_IN_STRETCHES * (double)grid->count);
}

static void pass(ht_section section, axis_pair *values, size_t count, ptrdiff_t direction) {
    axis_pair x1 = {0}, x2 = {0}, y1 = {0}, y2 = {0};
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++) {
        axis_pair x = values[i * direction];
        axis_pair y =
            section.b0 * x + section.b1 * x1 + section.b2 * x2 - section.a2 * y2 - section.a1 * y1;
        x2 = x1;
        x1 = x;
        y2 = y1;
        values[i * direction] = y1 = y;
    }
}

/* The filter leaves a straight line as it is. Without the chord, the reflected stretch stays near
 * zero, where each pass starts. */
static void there_and_back(const ht_grid *grid, const ht_cascade *cascade, double *first,
                           double *second) {
    size_t count = grid->count, margin = bounded_margin(grid, FORGETTING * cascade->memory + 2);
    size_t total = count + 2 * margin;
    g_autofree axis_pair *padded = g_new(axis_pair, total);
    axis_pair *values = padded + margin, start = {first[0], second[0]};
    axis_pair slope =
        ((axis_pair){first[count - 1], second[count - 1]} - start) / (double)(count - 1);
    for (size_t i = 0; i < count; i++)
        values[i] = (axis_pair){first[i], second[i]} - (start + slope * (double)i);
    for (ptrdiff_t i = 1, last = (ptrdiff_t)count - 1; i <= (ptrdiff_t)margin; i++) {
        values[-i] = -values[i];
        values[last + i] = -values[last - i];
    }
    for (int i = 0; i < cascade->count; i++)
        pass(cascade->sections[i], padded, total, 1);
    for (int i = 0; i < cascade->count; i++)
        pass(cascade->sections[i], padded + total - 1, count + margin, -1);
    for (size_t i = 0; i < count; i++) {
        axis_pair result = values[i] + (start + slope * (double)i);
        first[i] = result[0];
        second[i] = result[1];
    }
}

static void butterworth(const ht_grid *grid, const ht_smooth_settings *settings) {
    double cutoff = ht_smooth_cutoff_hz(settings) * grid->step_seconds;
    if (cutoff < HT_HIGHEST_CUTOFF) {
        ht_cascade cascade = ht_design_butterworth(ht_smooth_order(settings), cutoff);
        for (int axis = 0; axis < grid->axes; axis += 2)
            there_and_back(grid, &cascade, grid->position[axis],
                           grid->position[MIN(axis + 1, grid->axes - 1)]);
    }
    ht_grid_differentiate(grid);
}

static void convolve(const ht_grid *grid, size_t delay, double cutoff, bool is_late) {
    size_t count = grid->count, taps = 2 * delay + 1;
    g_autofree double *weights = g_new(double, taps);
    g_autofree double *padded = g_new0(double, count + 3 * delay);
    double *values = padded + 2 * delay;
    ht_design_fir(delay, cutoff, weights);
    const ht_convolution_kernels *kernels =
        HT_SELECT_KERNELS(ht_convolution_kernel_table, ht_cpu_best_isa());
    for (int axis = 0; axis < grid->axes; axis++) {
        double *position = grid->position[axis], start = position[0];
        for (size_t i = 0; i < count; i++)
            values[i] = position[i] - start;
        if (!is_late)
            ht_grid_reflect(values, count, delay);
        kernels->slide(weights, taps, is_late ? padded : values - delay, count, position);
        for (size_t i = 0; i < count; i++)
            position[i] += start;
    }
}

static void differentiate_backwards(const ht_grid *grid) {
    for (int axis = 0; axis < grid->axes; axis++) {
        const double *position = grid->position[axis];
        grid->velocity[axis][0] = 0;
        for (size_t i = 1; i < grid->count; i++)
            grid->velocity[axis][i] = (position[i] - position[i - 1]) / grid->step_seconds;
    }
}

/* Each output is put at the time that it describes, unless the delay is to be kept. */
static void fir(const ht_grid *grid, const ht_smooth_settings *settings) {
    double cutoff = ht_smooth_cutoff_hz(settings) * grid->step_seconds;
    if (cutoff < HT_HIGHEST_CUTOFF)
        convolve(grid, bounded_margin(grid, ht_smooth_fir_delay(settings, grid->step_seconds)),
                 cutoff, settings->keep_delay);
    if (settings->keep_delay)
        differentiate_backwards(grid);
    else
        ht_grid_differentiate(grid);
}

void ht_butterworth(const ht_stretch *stretch, const ht_smooth_settings *settings) {
    ht_grid_apply(stretch, butterworth, settings);
}

void ht_fir(const ht_stretch *stretch, const ht_smooth_settings *settings) {
    ht_grid_apply(stretch, fir, settings);
}
