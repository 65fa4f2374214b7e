/* Polynomial features of degree 2, in scikit-learn's order: 1, the columns, then each column times
 * itself and every later one. */
#include "classifiers/transform_step.h"

#include <string.h>

enum {
    MOST_INPUTS = 150 /* gives 11,476 columns */
};

static size_t term_count(size_t columns) {
    return (columns + 1) * (columns + 2) / 2;
}

static ht_step_size size(G_GNUC_UNUSED const double *parameters, G_GNUC_UNUSED size_t rows,
                         size_t columns) {
    return (ht_step_size){
        .columns = term_count(columns),
        .refusal = columns > MOST_INPUTS
                       ? "takes at most 150 columns; put pca:N or select:N before it"
                       : NULL,
    };
}

static size_t outputs(const ht_learned *learned) {
    return learned->inputs <= MOST_INPUTS ? term_count(learned->inputs) : 0;
}

static ht_matrix *apply(G_GNUC_UNUSED const ht_learned *learned, const ht_matrix *rows) {
    ht_matrix *terms = ht_matrix_new(rows->rows, term_count(rows->columns));
    double *term = terms->values;
    for (size_t row = 0; row < rows->rows; row++) {
        const double *values = &HT_AT(rows, row, 0);
        *term++ = 1;
        memcpy(term, values, rows->columns * sizeof *term);
        term += rows->columns;
        for (size_t first = 0; first < rows->columns; first++)
            for (size_t second = first; second < rows->columns; second++)
                *term++ = values[first] * values[second];
    }
    return terms;
}

const ht_transform ht_poly_transform = {
    .choice = {"poly", "the features, their squares and their products in pairs"},
    .title = "polynomial features of degree 2",
    .size = size,
    .outputs = outputs,
    .apply = apply,
};
