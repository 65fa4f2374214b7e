/* The means that Fitts's law is fitted to. */
#ifndef HT_KINEMATICS_FITTS_MEANS_H
#define HT_KINEMATICS_FITTS_MEANS_H

#include "kinematics/fitts.h"

ht_fitts_mean ht_fitts_mean_of(const ht_fitts_trial *trials, size_t count);

/* For sorting means, and structs that begin with one. */
int ht_fitts_compare_participants(const void *first, const void *second);

typedef struct {
    GArray *conditions; /* borrowed */
    GArray *own;        /* each participant's means, one participant after the other */
    /* By participant: how far they lie above the average one. Zeros if all have every condition. */
    ht_fitts_mean *offsets;
    size_t people;
} ht_fitts_means;

/* Fills the empty `conditions` from trials that are sorted by all their classes. */
ht_fitts_means ht_fitts_average(const ht_fitts_trial *trials, size_t count, GArray *conditions);
void ht_fitts_means_clear(ht_fitts_means *means);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ht_fitts_means, ht_fitts_means_clear)

/* The conditions' means without one participant's `own`, a part of all->own. The caller frees
 * them. */
ht_fitts_mean *ht_fitts_means_without(const ht_fitts_means *all, const ht_fitts_mean *own,
                                      size_t count);

#endif
