/* Each participant's mean at each level of one factor, freed of the other factors. */
#ifndef HT_STATS_MEANS_H
#define HT_STATS_MEANS_H

#include "core/matrix.h"
#include "stats/factors.h"

typedef struct {
    int participant, level;
    size_t trials;
} ht_mean_row;

/* A row for each level that a participant met, in the order of participants, then levels. */
typedef struct {
    ht_factor_kind kind;
    ht_mean_row *rows;
    ht_matrix *values;  /* NaN without a value, or where the other factors cannot be taken out */
    bool is_confounded; /* that is why all are NaN, but for participants who met one level */
} ht_means;

/* `values` has a row a trial. */
ht_means *ht_means_new(const ht_crossing *crossing, int factor, const ht_matrix *values);
void ht_means_free(ht_means *means);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_means, ht_means_free)

/* Whether the factor's level alone would tell the rows' `classes` clearly better than chance. */
bool ht_factor_is_uneven(const ht_factor *factor, const int *classes, int class_count, size_t rows);

#endif
