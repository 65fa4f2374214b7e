#include "core/vector.h"
#include "trackers/spectrum.h"

static float taper(const ht_cell_pairs *restrict source, const ht_cells *restrict window,
                   ht_cell_pairs *restrict target) {
    float squares = 0;
#pragma omp simd reduction(+ : squares)
    for (int i = 0; i < HT_CELL_AREA; i++) {
        float first = source->at[i][0] * window->at[i], second = source->at[i][1] * window->at[i];
        target->at[i][0] = first;
        target->at[i][1] = second;
        squares += first * first + second * second;
    }
    return squares;
}

static void cross(const ht_cell_pairs *first, const ht_cell_pairs *second, int count,
                  ht_cell_pairs *restrict product) {
    memset(product, 0, sizeof *product);
    for (int pair = 0; pair < count; pair++)
        for (int i = 0; i < HT_CELL_AREA; i++) {
            const float *a = first[pair].at[i], *b = second[pair].at[i];
            product->at[i][0] += a[0] * b[0] + a[1] * b[1];
            product->at[i][1] += a[1] * b[0] - a[0] * b[1];
        }
}

/* A Taylor series at a sixteenth of the power, squared four times. */
static inline float small_exp(float power) {
    float x = power / 16;
    float value = 1 + x * (1 + x * (0.5F + x * (1 / 6.0F + x * (1 / 24.0F + x * (1 / 120.0F)))));
    value *= value;
    value *= value;
    value *= value;
    return value * value;
}

static void kernel_values(ht_cell_pairs *values, float gain, float offset, bool exponential) {
    for (int i = 0; i < HT_CELL_AREA; i++) {
        float value = gain * values->at[i][0] + offset;
        values->at[i][0] = exponential ? small_exp(value) : value;
        values->at[i][1] = 0;
    }
}

static float blend(ht_cell_pairs *restrict model, float keep, const ht_cell_pairs *restrict sample,
                   float take) {
    float squares = 0;
#pragma omp simd reduction(+ : squares)
    for (int i = 0; i < HT_CELL_AREA; i++) {
        float real = keep * model->at[i][0] + take * sample->at[i][0];
        float imaginary = keep * model->at[i][1] + take * sample->at[i][1];
        model->at[i][0] = real;
        model->at[i][1] = imaginary;
        squares += real * real + imaginary * imaginary;
    }
    return squares;
}

const ht_spectrum_kernel_table HT_KERNEL_TABLE(ht_spectrum_kernels) = {taper, cross, kernel_values,
                                                                       blend};
