/* Locally weighted regression: around each sample, a line (LOWESS) or a parabola (LOESS) is fitted
 * under tricube weights. A robustness pass fits again with each sample's weight lowered by the
 * bisquare of its residual over six median residuals.
 *
 * The velocity is the parabola's slope in both. In a symmetric window that is the line's slope too;
 * at an edge or on uneven times the line's slope belongs to the window's centre of weight, not to
 * the sample.
 *
 * On an even clock all inner windows have the same weights, so there the fit is a convolution. */
#include "filters/regression.h"

#include "core/memory.h"
#include "core/order.h"
#include "filters/convolution_kernels.h"
#include "filters/derivative.h"
#include "filters/grid.h"
#include "filters/regression_kernels.h"

#include <math.h>
#include <string.h>

/* A window that must hold a sample reaches this far past it, which gives it a weight of 0.07. */
static const double REACH_PAST = 1.2;

/* Of a step: no more than the rounding of an hour's times. */
static const double EVEN_ENOUGH = 1e-9;

enum {
    MOST_FOLDED_STEPS = 512, /* to each side; wider windows have their own short cut */
    FEWEST_FOLDED_WINDOWS = 20,
};

/* At an edge the window keeps its length and slides inwards. */
static void radii_by_time(const double *time, size_t count, double window_seconds, double *radius) {
    for (size_t i = 0; i < count; i++) {
        double to_edge = MIN(time[i] - time[0], time[count - 1] - time[i]);
        radius[i] = MAX(window_seconds / 2, window_seconds - to_edge);
    }
}

/* The distance to the farthest of the nearest samples. */
static void radii_by_fraction(const double *time, size_t count, double fraction, double *radius) {
    size_t size = MAX((size_t)(fraction * (double)count + 1e-10), 2), first = 0;
    for (size_t i = 0; i < count; i++) {
        while (first + size < count && time[i] - time[first] > time[first + size] - time[i])
            first++;
        radius[i] = MAX(time[i] - time[first], time[first + size - 1] - time[i]);
    }
}

/* A parabola needs three distinct times. A window that is given as a time also takes in a
 * neighbour on each side; one given as a fraction is left alone wherever it can be. */
static void widen_sparse_windows(const double *time, size_t count, bool by_time, double *radius) {
    double previous = -INFINITY, before_previous = -INFINITY;
    for (size_t first = 0, next; first < count; first = next) {
        next = ht_next_time(time, count, first);
        size_t after = next < count ? ht_next_time(time, count, next) : count;
        double now = time[first], ahead = next < count ? time[next] - now : INFINITY;
        double two_ahead = after < count ? time[after] - now : INFINITY;
        double both_sides = MAX(now - previous, ahead);
        double one_side = MIN(now - before_previous, two_ahead);
        double needed = isfinite(both_sides) ? both_sides
                        : isfinite(one_side) ? one_side
                                             : MIN(now - previous, ahead);
        for (size_t i = first; i < next; i++)
            if (by_time || radius[i] <= MIN(both_sides, one_side) * (1 + 1e-6))
                radius[i] = MAX(radius[i], REACH_PAST * needed);
        before_previous = previous;
        previous = now;
    }
}

/* False if the fit is exact. A point at rest on one pixel makes the median residual zero, and every
 * moving sample an outlier; the scale then comes from the residuals that are not zero. */
static bool weigh_residuals(const double *measured, const double *fitted, size_t count,
                            double *weight) {
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = MAX(largest, fabs(measured[i]));
    size_t inexact = 0;
    for (size_t i = 0; i < count; i++) {
        weight[inexact] = fabs(measured[i] - fitted[i]);
        inexact += weight[inexact] > 1e-12 * largest;
    }
    if (inexact == 0)
        return false;
    size_t exact = count - inexact;
    double share = inexact > exact + 1
                       ? ((double)(count - 1) / 2 - (double)exact) / (double)(inexact - 1)
                       : 0.5;
    double per_limit = 1 / (6 * ht_quantile(weight, inexact, share));
    for (size_t i = 0; i < count; i++) {
        double ratio = (measured[i] - fitted[i]) * per_limit, root = MAX(1 - ratio * ratio, 0);
        weight[i] = root * root;
    }
    return true;
}

static void refit_axis(const ht_regression_kernels *kernels, ht_regression regression, int axis,
                       int passes) {
    ht_stretch *fitted = &regression.fitted;
    g_autofree double *weight = ht_doubles_new(fitted->count);
    fitted->axes = 1;
    fitted->position[0] = fitted->position[axis];
    fitted->velocity[0] = fitted->velocity[axis];
    regression.measured[0] = regression.measured[axis];
    regression.robustness = weight;
    for (int pass = 0; pass < passes; pass++) {
        if (!weigh_residuals(regression.measured[0], fitted->position[0], fitted->count, weight))
            return;
        kernels->fit(&regression);
    }
}

static void fit_each(const ht_stretch *stretch, const ht_smooth_settings *settings, int degree) {
    size_t count = stretch->count;
    g_autofree double *radius = ht_doubles_new(count);
    bool by_time = isnan(settings->window_fraction);
    if (by_time)
        radii_by_time(stretch->time_seconds, count, settings->window_ms / 1000, radius);
    else
        radii_by_fraction(stretch->time_seconds, count, settings->window_fraction, radius);
    widen_sparse_windows(stretch->time_seconds, count, by_time, radius);

    ht_regression regression = {.fitted = *stretch, .radius_seconds = radius, .degree = degree};
    g_autofree double *measured = ht_doubles_new(count * stretch->axes);
    for (int axis = 0; axis < stretch->axes; axis++)
        regression.measured[axis] =
            memcpy(measured + axis * count, stretch->position[axis], count * sizeof *measured);
    const ht_regression_kernels *kernels =
        HT_SELECT_KERNELS(ht_regression_kernel_table, ht_cpu_best_isa());
    kernels->fit(&regression);
    for (int axis = 0; settings->robust_passes > 0 && axis < stretch->axes; axis++)
        refit_axis(kernels, regression, axis, settings->robust_passes);
}

/* As the kernel `fold` takes them, for a window that reaches `radius` steps. */
static void weigh_evenly(double radius, double step_seconds, int degree, double *levels,
                         double *slopes) {
    size_t half = (size_t)radius;
    double mass = 1, second = 0, fourth = 0;
    for (size_t k = 0; k < half; k++) {
        double steps = (double)k + 1;
        levels[k] = pow(1 - pow(steps / radius, 3), 3);
        mass += 2 * levels[k];
        second += 2 * levels[k] * steps * steps;
        fourth += 2 * levels[k] * pow(steps, 4);
    }
    double bend = degree == 2 ? second / fourth : 0;
    for (size_t k = 0; k < half; k++) {
        double steps = (double)k + 1;
        slopes[k] = levels[k] * steps / (second * step_seconds);
        levels[k] *= (1 - bend * steps * steps) / (mass - bend * second);
    }
}

/* Fits a copy of `count` samples from `first` on. The caller frees it. */
static ht_motion *fit_copy(const ht_stretch *stretch, size_t first, size_t count,
                           const ht_smooth_settings *settings, int degree) {
    ht_motion *copy = ht_motion_new(count, stretch->axes);
    ht_stretch part = {count, stretch->axes, .time_seconds = stretch->time_seconds + first};
    for (int axis = 0; axis < stretch->axes; axis++) {
        part.position[axis] =
            memcpy(copy->position[axis], stretch->position[axis] + first, count * sizeof(double));
        part.velocity[axis] = copy->velocity[axis];
    }
    fit_each(&part, settings, degree);
    return copy;
}

static void fit_evenly(const ht_stretch *stretch, const ht_smooth_settings *settings, int degree,
                       double radius, double step_seconds) {
    double levels[MOST_FOLDED_STEPS], slopes[MOST_FOLDED_STEPS];
    weigh_evenly(radius, step_seconds, degree, levels, slopes);
    size_t count = stretch->count, edge = (size_t)radius + 1, bytes = edge * sizeof(double);
    g_autoptr(ht_motion) start = fit_copy(stretch, 0, 3 * edge, settings, degree);
    g_autoptr(ht_motion) end = fit_copy(stretch, count - 3 * edge, 3 * edge, settings, degree);
    g_autofree double *measured = ht_doubles_new(count);
    for (int axis = 0; axis < stretch->axes; axis++) {
        double *position = stretch->position[axis], *velocity = stretch->velocity[axis];
        memcpy(measured, position, count * sizeof *measured);
        HT_SELECT_KERNELS(ht_convolution_kernel_table, ht_cpu_best_isa())
            ->fold(levels, slopes, edge - 1, measured + edge, count - 2 * edge, position + edge,
                   velocity + edge);
        memcpy(position, start->position[axis], bytes);
        memcpy(velocity, start->velocity[axis], bytes);
        memcpy(position + count - edge, end->position[axis] + 2 * edge, bytes);
        memcpy(velocity + count - edge, end->velocity[axis] + 2 * edge, bytes);
    }
}

static void regress(const ht_stretch *stretch, const ht_smooth_settings *settings, int degree) {
    const double *time = stretch->time_seconds;
    double step = (time[stretch->count - 1] - time[0]) / (double)(stretch->count - 1);
    double radius = settings->window_ms / 2000 / step;
    if (isnan(settings->window_fraction) && settings->robust_passes == 0 && radius > REACH_PAST &&
        radius < MOST_FOLDED_STEPS && (double)stretch->count > FEWEST_FOLDED_WINDOWS * 2 * radius &&
        ht_stretch_is_even(stretch, EVEN_ENOUGH))
        fit_evenly(stretch, settings, degree, radius, step);
    else
        fit_each(stretch, settings, degree);
}

void ht_lowess(const ht_stretch *stretch, const ht_smooth_settings *settings) {
    regress(stretch, settings, 1);
}

void ht_loess(const ht_stretch *stretch, const ht_smooth_settings *settings) {
    regress(stretch, settings, 2);
}
