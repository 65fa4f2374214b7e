/* What a filter is. To add one, write its function and give it a row in smooth.c. */
#ifndef HT_FILTERS_FILTER_H
#define HT_FILTERS_FILTER_H

#include "filters/smooth.h"

/* A part of a motion with no position missing and at least two distinct times. */
typedef struct {
    size_t count;
    int axes;
    const double *time_seconds;
    double *position[HT_MAX_AXES];
    double *velocity[HT_MAX_AXES];
} ht_stretch;

enum {
    HT_MAX_FIR_ORDER = 10000
};

/* As a share of the sampling rate: a half, less what rounded times may hide. */
#define HT_HIGHEST_CUTOFF 0.499

typedef struct {
    ht_choice choice;
    /* Replaces the positions and fills the velocities. */
    void (*apply)(const ht_stretch *stretch, const ht_smooth_settings *settings);
    bool smooths, is_regression, has_cutoff, is_causal;
    int highest_order; /* 0 if it takes none */
} ht_filter;

const ht_filter *ht_filter_of(const ht_smooth_settings *settings);

#endif
