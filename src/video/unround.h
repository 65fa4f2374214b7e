#ifndef HT_VIDEO_UNROUND_H
#define HT_VIDEO_UNROUND_H

#include <stdbool.h>

/* Takes the rounding out of sorted times that start at 0 and are multiples of `resolution_seconds`,
 * wherever a steady camera explains them. `likely_rate` is preferred where it fits; 0 for none.
 * Returns whether any time changed. */
bool ht_unround_times(double *seconds, int count, double resolution_seconds, double likely_rate);

#endif
