/* The classes that a training set holds, which may be fewer than the table's. */
#ifndef HT_CLASSIFIERS_CENSUS_H
#define HT_CLASSIFIERS_CENSUS_H

#include "classifiers/model_settings.h"

#include <jansson.h>

typedef struct {
    int count;
    int labels[HT_MAX_CLASSES];
} ht_class_list;

typedef struct {
    ht_class_list present;          /* rising */
    int slots[HT_MAX_CLASSES];      /* per class, its place in `present` */
    double weights[HT_MAX_CLASSES]; /* per class, of each of its rows; their mean is 1 */
} ht_census;

ht_census ht_census_take(const int *classes, size_t rows, const ht_model_settings *settings);

json_t *ht_class_list_save(const ht_class_list *list);
bool ht_class_list_load(const json_t *saved, int class_count, ht_class_list *list);

/* Two classes need only one score: the log odds of the second. */
static inline int ht_score_count(const ht_class_list *list) {
    return list->count == 2 ? 1 : list->count;
}

/* The softmax of ht_score_count scores: a share for each place in the list. */
void ht_shares_of_scores(const ht_class_list *list, const float *scores, float *shares);

/* The same as support for each of `class_count` classes. Gives the winning class. */
int ht_support_of_scores(const ht_class_list *list, const float *scores, double *support,
                         int class_count);

#endif
