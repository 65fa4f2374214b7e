/* The part of the switched-displacement model that all classes share, learned without labels. */
#ifndef HT_CLASSIFIERS_DISPLACEMENTS_H
#define HT_CLASSIFIERS_DISPLACEMENTS_H

#include "classifiers/walks.h"

typedef struct {
    int states, axes;
    ht_gaussian gaussians[HT_MAX_STATES];
} ht_displacement_models;

/* Also gives the table of `chances` that suits all the sequences together. There is at least one
 * sequence. */
ht_displacement_models ht_displacements_learn(const ht_matrix *const *sequences, size_t count,
                                              int states, double *chances);

/* Turns a table of expected counts into `chances`. Each row gets one more count, spread as in
 * `prior`, or evenly if that is NULL. Returns the largest change of a chance. */
double ht_chances_update(const double *counts, const double *prior, int states, double *chances);

#endif
