/* The separate movements of a long recording. */
#ifndef HT_KINEMATICS_STROKES_H
#define HT_KINEMATICS_STROKES_H

#include "filters/motion.h"

/* From one rest or turn to the next, in samples of the motion. */
typedef struct {
    size_t first, last;
    double extent; /* the greatest distance from where it starts */
    double peak_speed;
    bool is_whole; /* none of it is lost, or lies outside the recording */
} ht_stroke;

typedef struct {
    double rest_seconds; /* a shorter pause does not end a movement, unless the hand turns back */
    double least_size;   /* NaN to go by the usual size of the recording's movements */
    double noise_size;   /* nothing smaller counts, however small the usual size */
} ht_stroke_rules;

/* An ht_stroke for each movement, its corrections included, in order; the caller frees the array.
 * `motion` should be smoothed enough to calm tremor; its gaps are filled with straight lines. Adds
 * to `smaller` the lone movements that only just fail to count. */
GArray *ht_strokes_find(ht_motion *motion, ht_stroke_rules rules, size_t *smaller);

#endif
