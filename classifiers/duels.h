/* A trained support vector machine: a duel for each pair of classes, and a vote. For regression
 * it has no classes, and a row of coefficients and an offset for each output. */
#ifndef HT_CLASSIFIERS_DUELS_H
#define HT_CLASSIFIERS_DUELS_H

#include "classifiers/census.h"
#include "classifiers/examples.h"
#include "classifiers/points.h"

/* As LIBSVM arranges it. */
typedef struct {
    ht_likeness likeness;
    size_t outputs; /* the targets, or all classes */
    ht_class_list classes;
    ht_points *vectors;   /* class after class */
    int *vector_counts;   /* per class in the list */
    double *coefficients; /* for each of a vector's opponents, a row with one for every vector */
    double *offsets;      /* per pair */
} ht_duels;

/* As in ht_model. */
void ht_duels_predict(const void *fitted, const ht_matrix *rows, int *classes, ht_matrix *support);
size_t ht_duels_scratch_bytes(const void *fitted);
void ht_duels_predict_one(const void *fitted, const ht_example *example, void *scratch,
                          double *outputs);
void ht_duels_predict_many(const void *fitted, const ht_examples *examples, size_t first,
                           size_t count, double *outputs);
json_t *ht_duels_save(const void *fitted);
void *ht_duels_load(const json_t *saved, const ht_model_shape *shape, ht_error *error);
void ht_duels_free(void *fitted);

#endif
