/* Savitzky-Golay: an unweighted polynomial fit in a sliding window, and its slope. The fit is a sum
 * of Gram's polynomials, which are orthonormal on the window's samples, so nothing is solved. Near
 * an edge, the first or last window's polynomial gives the values. */
#include "filters/savgol.h"

#include "core/memory.h"
#include "filters/convolution_kernels.h"
#include "filters/grid.h"

typedef struct {
    size_t size;
    int terms;
    double *value, *slope; /* a row of `size` for each term; slopes are per second */
} basis;

static void fill_basis(const basis *gram, double step_seconds) {
    size_t size = gram->size;
    double n = (double)size, earlier_link = 0;
    for (size_t i = 0; i < size; i++)
        gram->value[i] = 1 / sqrt(n);
    for (int k = 1; k < gram->terms; k++) {
        double link = k / 2.0 * sqrt((n * n - k * k) / (4 * k * k - 1));
        for (size_t i = 0; i < size; i++) {
            size_t at = k * size + i, last = at - size, earlier = k > 1 ? last - size : last;
            double x = (double)i - (n - 1) / 2;
            gram->value[at] = (x * gram->value[last] - earlier_link * gram->value[earlier]) / link;
            gram->slope[at] = (gram->value[last] / step_seconds + x * gram->slope[last] -
                               earlier_link * gram->slope[earlier]) /
                              link;
        }
        earlier_link = link;
    }
}

/* The fit of one window, or its slope, for its samples from `first` to before `end`. */
static void fit_edge(const basis *gram, const double *rows, const double *window, size_t first,
                     size_t end, double *result) {
    for (size_t i = first; i < end; i++)
        result[i] = 0;
    for (int k = 0; k < gram->terms; k++) {
        double amount = 0;
        for (size_t i = 0; i < gram->size; i++)
            amount += gram->value[k * gram->size + i] * window[i];
        for (size_t i = first; i < end; i++)
            result[i] += amount * rows[k * gram->size + i];
    }
}

static void fit(const basis *gram, const double *rows, const double *values, size_t count,
                double *result) {
    size_t size = gram->size, half = size / 2, last = count - size;
    g_autofree double *weights = g_new0(double, size);
    for (int k = 0; k < gram->terms; k++)
        for (size_t i = 0; i < size; i++)
            weights[i] += rows[k * size + half] * gram->value[k * size + i];
    HT_SELECT_KERNELS(ht_convolution_kernel_table, ht_cpu_best_isa())
        ->slide(weights, size, values, last + 1, result + half);
    fit_edge(gram, rows, values, 0, half, result);
    fit_edge(gram, rows, values + last, half + 1, size, result + last);
}

static void savgol(const ht_grid *grid, const ht_smooth_settings *settings) {
    size_t count = grid->count;
    size_t size =
        (size_t)fmin(ht_smooth_savgol_samples(settings, grid->step_seconds), (double)count);
    int terms = (int)MIN((size_t)ht_smooth_order(settings) + 1, size);
    g_autofree double *rows = g_new0(double, 2 * size * terms);
    g_autofree double *values = ht_doubles_new(count);
    basis gram = {size, terms, rows, rows + size * terms};
    fill_basis(&gram, grid->step_seconds);
    for (int axis = 0; axis < grid->axes; axis++) {
        double *position = grid->position[axis], start = position[0];
        for (size_t i = 0; i < count; i++)
            values[i] = position[i] - start;
        fit(&gram, gram.value, values, count, position);
        fit(&gram, gram.slope, values, count, grid->velocity[axis]);
        for (size_t i = 0; i < count; i++)
            position[i] += start;
    }
}

void ht_savgol(const ht_stretch *stretch, const ht_smooth_settings *settings) {
    ht_grid_apply(stretch, savgol, settings);
}
