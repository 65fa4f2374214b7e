/* Steps of gradient descent on one flat array of parameters, whatever network they belong to. */
#ifndef HT_CLASSIFIERS_OPTIMISER_H
#define HT_CLASSIFIERS_OPTIMISER_H

#include "core/cpu.h"

#include <glib.h>

typedef enum {
    HT_OPTIMISER_ADAM,     /* Kingma and Ba's, with their constants */
    HT_OPTIMISER_NESTEROV, /* momentum 0.9 */
} ht_optimiser_kind;

typedef struct ht_optimiser ht_optimiser;
typedef void (*ht_optimiser_kernel)(ht_optimiser *optimiser, const float *gradients,
                                    float *parameters);
HT_DECLARE_KERNELS(ht_optimiser_kernel, ht_optimiser_step);

struct ht_optimiser {
    ht_optimiser_kind kind;
    double rate; /* may be changed between steps */
    size_t count;
    ht_optimiser_kernel step;
    double steps_taken;
    float *means, *squares; /* running, of the gradients */
};

static inline ht_optimiser ht_optimiser_make(ht_optimiser_kind kind, double rate, size_t count) {
    return (ht_optimiser){
        .kind = kind,
        .rate = rate,
        .count = count,
        .step = *HT_SELECT_KERNELS(ht_optimiser_step, ht_cpu_best_isa()),
        .means = g_new0(float, count),
        .squares = kind == HT_OPTIMISER_ADAM ? g_new0(float, count) : NULL,
    };
}

static inline void ht_optimiser_clear(ht_optimiser *optimiser) {
    g_free(optimiser->means);
    g_free(optimiser->squares);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ht_optimiser, ht_optimiser_clear)

#endif
