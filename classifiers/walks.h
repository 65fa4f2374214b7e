/* Sequences of displacements under a hidden Markov model with Gaussian states.
 *
 * A table of chances has a row for each state, of the next state, and a last row for the first
 * state. No chance is 0. */
#ifndef HT_CLASSIFIERS_WALKS_H
#define HT_CLASSIFIERS_WALKS_H

#include "classifiers/walk_kernels.h"
#include "core/matrix.h"

static inline size_t ht_chance_count(int states) {
    return (size_t)(states + 1) * states;
}

/* The displacements that a state has emitted, each weighted by the belief in that. */
typedef struct {
    double weight, sums[HT_MAX_WALK_AXES], products[HT_MAX_WALK_AXES][HT_MAX_WALK_AXES];
} ht_state_tally;

void ht_state_tally_add(ht_state_tally *tally, const double *step, int axes, double weight);

/* The best fit, with `least_variance` (above 0) added on each axis. */
ht_gaussian ht_gaussian_fit(const ht_state_tally *tally, int axes, double least_variance);

typedef struct ht_walks ht_walks;

/* Copies the sequences, of a row a step and the same 1 to HT_MAX_WALK_AXES columns. They may be
 * empty. */
ht_walks *ht_walks_new(const ht_matrix *const *sequences, size_t count, int states);
void ht_walks_free(ht_walks *walks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_walks, ht_walks_free)

/* Sets the states, one Gaussian each. After it, threads may share `walks` for what follows. */
void ht_walks_emit(ht_walks *walks, const ht_gaussian *gaussians);

/* The log density of each sequence, by the forward recursion. */
void ht_walks_score(const ht_walks *walks, const double *chances, double *log_densities);

/* The expectation step of Baum and Welch. Sequence i follows table `classes[i]` of `chances`, and
 * adds to the same table of `counts`; with NULL `classes`, all follow the first. Adds to `tallies`,
 * one a state, unless that is NULL. */
void ht_walks_expect(const ht_walks *walks, const int *classes, const double *chances,
                     double *counts, ht_state_tally *tallies);

#endif
