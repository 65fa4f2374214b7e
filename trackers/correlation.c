/* KCF (Henriques, Caseiro, Martins and Batista 2015): ridge regression from every cyclic shift of a
 * window to a Gaussian bump. The shifts make the kernel matrix circulant, so both training and
 * detection are element-wise between Fourier transforms. Windows are scaled to unit energy, which
 * makes the response independent of lighting and comparable between frames. */
#include "trackers/correlation.h"

#include <fftw3.h>
#include <math.h>
#include <string.h>

enum {
    CELLS = HT_CELL_SIDE
};

static const float GAUSSIAN_WIDTH_SQUARED = 2, RIDGE = 0.02F;

struct ht_correlator {
    const ht_spectrum_kernel_table *kernels;
    fftwf_plan forward, backward;
    ht_cells window, bump_spectrum;
    ht_cell_pairs sample[HT_MOST_PAIRS], space, frequency;
};

/* FFTW allows only one thread at a time to make or destroy plans. */
G_LOCK_DEFINE_STATIC(planner);

static int signed_shift(int index) {
    return index < CELLS / 2 ? index : index - CELLS;
}

static void fill_window_and_bump(ht_correlator *correlator) {
    float hann[CELLS], bump[CELLS];
    for (int i = 0; i < CELLS; i++) {
        float shift = (float)signed_shift(i) / HT_BUMP_WIDTH_CELLS;
        hann[i] = (1 - cosf(2 * (float)M_PI * ((float)i + 0.5F) / CELLS)) / 2;
        bump[i] = expf(-shift * shift / 2);
    }
    for (int i = 0; i < HT_CELL_AREA; i++) {
        correlator->window.at[i] = hann[i / CELLS] * hann[i % CELLS];
        correlator->space.at[i][0] = bump[i / CELLS] * bump[i % CELLS];
    }
    fftwf_execute(correlator->forward);
    for (int i = 0; i < HT_CELL_AREA; i++)
        correlator->bump_spectrum.at[i] = correlator->frequency.at[i][0];
}

ht_correlator *ht_correlator_new(void) {
    ht_correlator *correlator = g_aligned_alloc0(1, sizeof *correlator, alignof(ht_correlator));
    correlator->kernels = HT_SELECT_KERNELS(ht_spectrum_kernels, ht_cpu_best_isa());
    fftwf_complex *space = correlator->space.at, *frequency = correlator->frequency.at;
    G_LOCK(planner);
    correlator->forward =
        fftwf_plan_dft_2d(CELLS, CELLS, space, frequency, FFTW_FORWARD, FFTW_ESTIMATE);
    correlator->backward =
        fftwf_plan_dft_2d(CELLS, CELLS, frequency, space, FFTW_BACKWARD, FFTW_ESTIMATE);
    G_UNLOCK(planner);
    fill_window_and_bump(correlator);
    return correlator;
}

void ht_correlator_free(ht_correlator *correlator) {
    if (!correlator)
        return;
    G_LOCK(planner);
    fftwf_destroy_plan(correlator->forward);
    fftwf_destroy_plan(correlator->backward);
    G_UNLOCK(planner);
    g_aligned_free(correlator);
}

/* Puts the windowed channels' spectra in `sample`. Gives the factor that makes their energy 1. */
static float transform(ht_correlator *correlator, const ht_correlation_filter *filter,
                       const ht_channels *channels, const ht_cells *window) {
    float energy = 1e-3F; /* a blank window stays near zero */
    for (int pair = 0; pair < filter->pair_count; pair++) {
        energy += correlator->kernels->taper(&channels->pair[filter->first_pair + pair], window,
                                             &correlator->space);
        fftwf_execute_dft(correlator->forward, correlator->space.at, correlator->sample[pair].at);
    }
    return 1 / sqrtf(energy);
}

/* Puts in `frequency` the spectrum of the kernel between the model and every shift of `other`. */
static void compare(ht_correlator *correlator, const ht_correlation_filter *filter,
                    const ht_cell_pairs *other, float other_gain, float other_energy) {
    const ht_spectrum_kernel_table *kernels = correlator->kernels;
    kernels->cross(other, filter->model, filter->pair_count, &correlator->frequency);
    fftwf_execute(correlator->backward);
    float gain = other_gain / HT_CELL_AREA;
    if (filter->kernel == HT_KERNEL_GAUSSIAN)
        kernels->kernel_values(&correlator->space, 2 * gain / GAUSSIAN_WIDTH_SQUARED,
                               -(filter->model_energy + other_energy) / GAUSSIAN_WIDTH_SQUARED,
                               true);
    else
        kernels->kernel_values(&correlator->space, gain, 0, false);
    fftwf_execute(correlator->forward);
}

void ht_correlation_learn(ht_correlator *correlator, ht_correlation_filter *filter,
                          const ht_channels *channels, const ht_cells *attention, float rate) {
    ht_cells window = correlator->window;
    for (int i = 0; attention && i < HT_CELL_AREA; i++)
        window.at[i] *= attention->at[i];
    float gain = transform(correlator, filter, channels, &window);
    float squares = 0;
    for (int pair = 0; pair < filter->pair_count; pair++)
        squares += correlator->kernels->blend(&filter->model[pair], 1 - rate,
                                              &correlator->sample[pair], rate * gain);
    filter->model_energy = squares / HT_CELL_AREA;

    compare(correlator, filter, filter->model, 1, filter->model_energy);
    float ridge = RIDGE;
    for (int i = 0; i < HT_CELL_AREA; i++)
        filter->weights.at[i][0] = correlator->bump_spectrum.at[i] /
                                   (fabsf(correlator->frequency.at[i][0]) + ridge) / HT_CELL_AREA;
}

void ht_correlation_respond(ht_correlator *correlator, const ht_correlation_filter *filter,
                            const ht_channels *channels, ht_cells *response) {
    float gain = transform(correlator, filter, channels, &correlator->window);
    compare(correlator, filter, correlator->sample, gain, 1);
    correlator->kernels->cross(&correlator->frequency, &filter->weights, 1, correlator->sample);
    fftwf_execute_dft(correlator->backward, correlator->sample->at, correlator->space.at);
    for (int i = 0; i < HT_CELL_AREA; i++)
        response->at[i] = correlator->space.at[i][0];
}

/* The top of a Gaussian through three values, which is the shape that the filter was taught. */
static double refine(double before, double top, double after, double *height) {
    if (top <= 0)
        return 0;
    before = log(MAX(before / top, 0.01));
    after = log(MAX(after / top, 0.01));
    double offset = before + after < 0 ? (before - after) / (2 * (before + after)) : 0;
    *height *= exp((after - before) * offset / 4);
    return offset;
}

/* Taking each column's top first lets the compiler use vectors. */
static int highest(const float *value) {
    float tops[CELLS];
    memcpy(tops, value, sizeof tops);
    for (int row = 1; row < CELLS; row++)
        for (int column = 0; column < CELLS; column++)
            tops[column] = MAX(tops[column], value[row * CELLS + column]);
    int best = 0;
    for (int column = 1; column < CELLS; column++)
        best = tops[column] > tops[best] ? column : best;
    for (int i = best; i < HT_CELL_AREA; i += CELLS)
        if (value[i] == tops[best])
            return i;
    return best;
}

ht_peak ht_response_peak(const ht_cells *response) {
    const float *value = response->at;
    int best = highest(value);
    float top = value[best];
    int row = best / CELLS, column = best % CELLS;
    ht_peak peak = {.height = top};
    double across = refine(value[row * CELLS + (column + CELLS - 1) % CELLS], top,
                           value[row * CELLS + (column + 1) % CELLS], &peak.height);
    double down = refine(value[(best + HT_CELL_AREA - CELLS) % HT_CELL_AREA], top,
                         value[(best + CELLS) % HT_CELL_AREA], &peak.height);
    peak.across = 2 * (signed_shift(column) + across);
    peak.down = 2 * (signed_shift(row) + down);
    return peak;
}
