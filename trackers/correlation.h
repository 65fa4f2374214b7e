/* A kernelized correlation filter: learns a target's channels, and says where they reappear. */
#ifndef HT_TRACKERS_CORRELATION_H
#define HT_TRACKERS_CORRELATION_H

#include "trackers/spectrum.h"

typedef enum {
    HT_KERNEL_GAUSSIAN,
    HT_KERNEL_LINEAR
} ht_kernel_type;

/* The standard deviation of the response that a filter is taught. */
#define HT_BUMP_WIDTH_CELLS 1.2F

/* Transform plans and scratch memory, which any number of filters on one thread can share. */
typedef struct ht_correlator ht_correlator;

ht_correlator *ht_correlator_new(void);
void ht_correlator_free(ht_correlator *correlator);

/* A plain value: set the first three fields, zero the rest, and copy it freely. */
typedef struct {
    ht_kernel_type kernel;
    int first_pair, pair_count; /* the channels that it uses */
    float model_energy;
    ht_cell_pairs model[HT_MOST_PAIRS], weights; /* both as spectra */
} ht_correlation_filter;

/* Moves the filter toward channels centred on the target, by `rate` (1 at first). `attention`, if
 * not NULL, says how far each cell belongs to the target, 0 to 1. */
void ht_correlation_learn(ht_correlator *correlator, ht_correlation_filter *filter,
                          const ht_channels *channels, const ht_cells *attention, float rate);

/* The response to every cyclic shift, no shift first. Near 1 where the learned look is found. */
void ht_correlation_respond(ht_correlator *correlator, const ht_correlation_filter *filter,
                            const ht_channels *channels, ht_cells *response);

typedef struct {
    double across, down; /* from the patch's centre, in samples, to a fraction */
    double height;
} ht_peak;

ht_peak ht_response_peak(const ht_cells *response);

#endif
