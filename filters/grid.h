/* For the filters that are defined on evenly spaced samples. */
#ifndef HT_FILTERS_GRID_H
#define HT_FILTERS_GRID_H

#include "filters/filter.h"

/* As ht_stretch, with at least two samples. */
typedef struct {
    size_t count;
    int axes;
    double step_seconds;
    double *position[HT_MAX_AXES];
    double *velocity[HT_MAX_AXES];
} ht_grid;

typedef void (*ht_grid_filter)(const ht_grid *grid, const ht_smooth_settings *settings);

/* Whether no time is off an even clock by more than this share of a step. */
bool ht_stretch_is_even(const ht_stretch *stretch, double tolerance);

/* Uneven samples are interpolated onto a grid with a point for each distinct time, and the results
 * are interpolated back. Even ones are filtered where they are. */
void ht_grid_apply(const ht_stretch *stretch, ht_grid_filter filter,
                   const ht_smooth_settings *settings);

/* Fills the velocities with central differences, one-sided at the ends. */
void ht_grid_differentiate(const ht_grid *grid);

/* Fills `margin` places before and after `values` with their image through the end point, which
 * keeps the slope there. The margin may be longer than the values. */
void ht_grid_reflect(double *values, size_t count, size_t margin);

#endif
