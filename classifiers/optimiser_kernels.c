#include "classifiers/optimiser.h"
#include "core/vector.h"

#include <math.h>

static const float momentum = 0.9F, square_memory = 0.999F, least_spread = 1e-8F;

/* The weights of dead units decay for ever, and subnormal numbers are slow. */
static inline float flushed(float value) {
    return fabsf(value) < 1e-18F ? 0 : value;
}

static void adam(const ht_optimiser *optimiser, const float *gradients, float *parameters) {
    float *means = optimiser->means, *squares = optimiser->squares;
    float rate = (float)(optimiser->rate * sqrt(1 - pow(square_memory, optimiser->steps_taken)) /
                         (1 - pow(momentum, optimiser->steps_taken)));
#pragma omp simd
    for (size_t i = 0; i < optimiser->count; i++) {
        float gradient = flushed(gradients[i]);
        means[i] = flushed(momentum * means[i] + (1 - momentum) * gradient);
        squares[i] =
            square_memory * squares[i] + (1 - square_memory) * (gradient * gradient + 1e-30F);
        parameters[i] =
            flushed(parameters[i] - rate * means[i] / (sqrtf(squares[i]) + least_spread));
    }
}

static void nesterov(const ht_optimiser *optimiser, const float *gradients, float *parameters) {
    float *velocities = optimiser->means, rate = (float)optimiser->rate;
#pragma omp simd
    for (size_t i = 0; i < optimiser->count; i++) {
        velocities[i] = flushed(momentum * velocities[i] - rate * gradients[i]);
        parameters[i] = flushed(parameters[i] + momentum * velocities[i] - rate * gradients[i]);
    }
}

static void step(ht_optimiser *optimiser, const float *gradients, float *parameters) {
    optimiser->steps_taken++;
    (optimiser->kind == HT_OPTIMISER_ADAM ? adam : nesterov)(optimiser, gradients, parameters);
}

const ht_optimiser_kernel HT_KERNEL_TABLE(ht_optimiser_step) = step;
