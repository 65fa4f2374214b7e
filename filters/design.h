/* The coefficients of low-pass filters, apart from any way of applying them. `cutoff` is a share of
 * the sampling rate, above 0 and below 0.5. */
#ifndef HT_FILTERS_DESIGN_H
#define HT_FILTERS_DESIGN_H

#include <stddef.h>

enum {
    HT_MAX_BUTTERWORTH_ORDER = 10,
    HT_MAX_SECTIONS = (HT_MAX_BUTTERWORTH_ORDER + 1) / 2,
};

/* y[n] = b0 x[n] + b1 x[n-1] + b2 x[n-2] - a1 y[n-1] - a2 y[n-2], with a gain of 1 at rest. */
typedef struct {
    double b0, b1, b2, a1, a2;
} ht_section;

typedef struct {
    int count;
    ht_section sections[HT_MAX_SECTIONS];
    double memory; /* the samples in which its slowest transient falls by a factor of e */
} ht_cascade;

/* As scipy.signal.butter: one pass halves the power at the cut-off. */
ht_cascade ht_design_butterworth(int order, double cutoff);

/* As scipy.signal.firwin: a sinc under a Hamming window, which halves the amplitude near the
 * cut-off. The 2 * delay + 1 weights are symmetric and sum to 1, so they delay every frequency by
 * `delay` samples, which must be at least 1. */
void ht_design_fir(size_t delay, double cutoff, double *weights);

#endif
