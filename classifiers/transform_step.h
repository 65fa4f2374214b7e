/* What a transform must provide. Adding one is a descriptor and a row in chain.c's table. */
#ifndef HT_CLASSIFIERS_TRANSFORM_STEP_H
#define HT_CLASSIFIERS_TRANSFORM_STEP_H

#include "classifiers/transform.h"

enum {
    HT_MAX_LEARNED_PARTS = 3
};

/* All that a step learns is matrices, so that one piece of code saves and loads every transform. */
typedef struct {
    const double *parameters;
    size_t inputs;
    ht_matrix *parts[HT_MAX_LEARNED_PARTS];
} ht_learned;

typedef struct {
    const char *meaning; /* for messages; NULL if there is no such parameter */
    double preset;
    int most_count; /* whole numbers from 1 to this are allowed */
    bool share;     /* numbers between 0 and 1 are allowed */
} ht_step_parameter;

typedef struct {
    size_t columns; /* the most that the result can have */
    size_t bytes;   /* beyond the input and the result */
    /* If the input is too large: the limit and the remedy, to follow the transform's name. */
    const char *refusal;
} ht_step_size;

struct ht_transform {
    ht_choice choice;
    const char *title;
    ht_step_parameter parameters[HT_MAX_STEP_PARAMETERS];
    bool scales;       /* can start a chain: takes missing values, and keeps the columns */
    bool tiny_results; /* standardised afterwards, unless the user chose the scaling */
    bool needs_labels, needs_linalg;
    /* What the parameters mean, for the title. NULL if there are none. */
    char *(*describe)(const double *parameters);
    /* NULL when the columns stay and there is no limit. */
    ht_step_size (*size)(const double *parameters, size_t rows, size_t columns);
    /* Fills `learned->parts` from all rows of `training->table`. May return those rows transformed,
     * where `apply` would give others; else NULL. NULL when there is nothing to learn. */
    ht_matrix *(*fit)(ht_learned *learned, const ht_training_rows *training);
    /* The columns of the result, or 0 if `apply` could not use these parts: a file may hold any. */
    size_t (*outputs)(const ht_learned *learned);
    ht_matrix *(*apply)(const ht_learned *learned, const ht_matrix *rows);
};

extern const ht_transform ht_none_transform, ht_standard_transform, ht_minmax_transform,
    ht_unit_transform, ht_pca_transform, ht_lle_transform, ht_poly_transform,
    ht_decorrelate_transform, ht_select_transform;

static inline bool ht_has_shape(const ht_matrix *part, size_t rows, size_t columns) {
    return part && part->rows == rows && part->columns == columns;
}

#endif
