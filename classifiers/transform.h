/* Transforms of a table's columns, learned from training rows alone, and chains of them such as
 * "minmax+poly" or "pca:10". docs/models.md gives the methods.
 *
 * Every chain starts with a scaling (none, standard or minmax), which also fills missing values
 * with the training rows' medians. Text that names none gets `standard`. */
#ifndef HT_CLASSIFIERS_TRANSFORM_H
#define HT_CLASSIFIERS_TRANSFORM_H

#include "core/matrix.h"
#include "core/options.h"

#include <jansson.h>
#include <stdint.h>

enum {
    HT_MAX_CHAIN_STEPS = 8,
    HT_MAX_STEP_PARAMETERS = 2,
};

typedef struct ht_transform ht_transform;

/* The transform at `index`, or NULL past the last. */
const ht_choice *ht_transform_choice(size_t index);

typedef struct {
    const ht_transform *transform;
    double parameters[HT_MAX_STEP_PARAMETERS];
} ht_chain_step;

/* Holds no other memory, so it may be copied. */
typedef struct {
    char name[128];  /* as it was written, without spaces; parses to the same chain */
    char title[512]; /* for readers: "standardised, PCA (7 components)" */
    size_t count;
    ht_chain_step steps[HT_MAX_CHAIN_STEPS];
} ht_chain;

/* Reads one chain. Fails with a usage error. */
bool ht_chain_parse(const char *text, ht_chain *chain, ht_error *error);

/* Whether both do the same, as "pca" and "standard+pca" do. */
bool ht_chain_equal(const ht_chain *first, const ht_chain *second);

/* If not, one fit serves every shuffle of the labels. */
bool ht_chain_needs_labels(const ht_chain *chain);

/* Whether each column of the result is the same column of the input, rescaled. */
bool ht_chain_keeps_columns(const ht_chain *chain);

/* For that many training rows and columns: the most columns that the result can have, and about
 * how much memory fitting takes. */
size_t ht_chain_columns(const ht_chain *chain, size_t rows, size_t columns);
size_t ht_chain_bytes(const ht_chain *chain, size_t rows, size_t columns);

/* Refuses sizes past a transform's limit, at once, and loads what fitting needs. After it, fitting
 * that many rows or fewer cannot fail. The message leaves it to the caller to name the file. */
bool ht_chain_check(const ht_chain *chain, size_t rows, size_t columns, ht_error *error);

/* All borrowed, for the time of the fit. */
typedef struct {
    const ht_matrix *table; /* NaN for missing */
    const int *rows;        /* NULL for the first `count` */
    size_t count;           /* at least 1 */
    /* Read only if the chain needs labels. `classes` has one for each row of `table`. */
    const int *classes;
    int class_count;
    uint64_t seed;
} ht_training_rows;

/* Never changes, so threads may share it. */
typedef struct ht_fitted_chain ht_fitted_chain;

/* `transformed`, if not NULL, receives the training rows as a model should learn from them. */
ht_fitted_chain *ht_chain_fit(const ht_chain *chain, const ht_training_rows *training,
                              ht_matrix **transformed);
void ht_fitted_chain_free(ht_fitted_chain *fitted);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_fitted_chain, ht_fitted_chain_free)

/* The listed rows (NULL: the first `count`), transformed: at least one column, and all values
 * finite even in single precision. */
ht_matrix *ht_chain_apply(const ht_fitted_chain *fitted, const ht_matrix *table, const int *rows,
                          size_t count);

size_t ht_fitted_chain_inputs(const ht_fitted_chain *fitted);
size_t ht_fitted_chain_outputs(const ht_fitted_chain *fitted);

/* A new reference. It loads to a chain that gives exactly the same numbers. */
json_t *ht_chain_save(const ht_fitted_chain *fitted);

/* Takes any value, or NULL. The message leaves it to the caller to name the file. */
ht_fitted_chain *ht_chain_load(const json_t *saved, ht_error *error);

#endif
