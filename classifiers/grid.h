/* What an evaluation tries. A candidate is a chain of transforms with a model; they are numbered
 * chain after chain. */
#ifndef HT_CLASSIFIERS_GRID_H
#define HT_CLASSIFIERS_GRID_H

#include "classifiers/evaluate.h"

typedef struct {
    const ht_model *model;
    ht_model_settings settings;
} ht_learner;

typedef struct {
    size_t chain_count, learner_count;
    ht_chain *chains;
    ht_learner *learners;
    bool tunes;
    bool is_inner; /* made by ht_grid_for_tuning */
} ht_grid;

/* Fails with a usage error. Clear `grid` in either case. */
bool ht_grid_parse(const ht_evaluation_settings *settings, bool for_pairs, ht_grid *grid,
                   ht_error *error);

/* One chain of `outer`, with all the settings that tuning tries, learner after learner. */
ht_grid ht_grid_for_tuning(const ht_grid *outer, size_t chain);

void ht_grid_clear(ht_grid *grid);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ht_grid, ht_grid_clear)

static inline size_t ht_grid_size(const ht_grid *grid) {
    return grid->chain_count * grid->learner_count;
}

static inline const ht_chain *ht_grid_chain(const ht_grid *grid, size_t candidate) {
    return &grid->chains[candidate / grid->learner_count];
}

static inline const ht_learner *ht_grid_learner(const ht_grid *grid, size_t candidate) {
    return &grid->learners[candidate % grid->learner_count];
}

#endif
