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

typedef struct {
    ht_choice choice;
    bool smooths;
    /* Replaces the positions and fills the velocities. */
    void (*apply)(const ht_stretch *stretch, const ht_smooth_settings *settings);
} ht_filter;

#endif
