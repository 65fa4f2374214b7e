/* Locally weighted regression: around each sample, a line (LOWESS) or a parabola (LOESS) is fitted
 * under tricube weights. A robustness pass fits again with each sample's weight lowered by the
 * bisquare of its residual over six median residuals.
 *
 * The velocity is the parabola's slope in both. In a symmetric window that is the line's slope too;
 * at an edge or on uneven times the line's slope belongs to the window's centre of weight, not to
 * the sample. */
#include "filters/regression.h"

#include "core/order.h"
#include "filters/derivative.h"
#include "filters/regression_kernels.h"

#include <math.h>
#include <string.h>

/* A window that must hold a sample reaches this far past it, which gives it a weight of 0.07. */
static const double REACH_PAST = 1.2;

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
    g_autofree double *weight = g_new(double, fitted->count);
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

static void regress(const ht_stretch *stretch, const ht_smooth_settings *settings, int degree) {
    size_t count = stretch->count;
    g_autofree double *radius = g_new(double, count);
    bool by_time = isnan(settings->window_fraction);
    if (by_time)
        radii_by_time(stretch->time_seconds, count, settings->window_ms / 1000, radius);
    else
        radii_by_fraction(stretch->time_seconds, count, settings->window_fraction, radius);
    widen_sparse_windows(stretch->time_seconds, count, by_time, radius);

    ht_regression regression = {.fitted = *stretch, .radius_seconds = radius, .degree = degree};
    g_autofree double *measured = g_new(double, count * stretch->axes);
    for (int axis = 0; axis < stretch->axes; axis++)
        regression.measured[axis] =
            memcpy(measured + axis * count, stretch->position[axis], count * sizeof *measured);
    const ht_regression_kernels *kernels =
        HT_SELECT_KERNELS(ht_regression_kernel_table, ht_cpu_best_isa());
    kernels->fit(&regression);
    for (int axis = 0; settings->robust_passes > 0 && axis < stretch->axes; axis++)
        refit_axis(kernels, regression, axis, settings->robust_passes);
}

void ht_lowess(const ht_stretch *stretch, const ht_smooth_settings *settings) {
    regress(stretch, settings, 1);
}

void ht_loess(const ht_stretch *stretch, const ht_smooth_settings *settings) {
    regress(stretch, settings, 2);
}
