/* Locally linear embedding (Roweis and Saul, 2000). Each row is rebuilt as a weighted mean of its
 * neighbours, and the embedding is the coordinates that the same weights rebuild best. A new row is
 * placed by its own weights on the training rows. */
#include "classifiers/pca.h"
#include "classifiers/spectrum.h"
#include "classifiers/transform_step.h"
#include "core/linalg.h"

enum {
    MOST_ROWS = 5000,
    MOST_COMPONENTS = 50,
    MOST_NEIGHBOURS = 100,
};

enum {
    COMPONENTS,
    NEIGHBOURS
};

enum {
    TRAINING_ROWS,
    EMBEDDING
};

/* Of the trace. Without it, more neighbours than columns could be weighted in many ways. */
static const double ridge_share = 1e-3;

static void weigh(const double *point, const ht_matrix *rows, const ht_neighbour *neighbours,
                  ht_matrix *offsets, double *weights) {
    size_t count = offsets->rows;
    double trace = 0, sum = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t column = 0; column < rows->columns; column++)
            HT_AT(offsets, i, column) = HT_AT(rows, neighbours[i].row, column) - point[column];
        trace += neighbours[i].squared_distance;
        weights[i] = 1;
    }
    g_autoptr(ht_matrix) gram = ht_matrix_gram(offsets, true);
    for (size_t i = 0; i < count * count; i++)
        gram->values[i] = (trace > 0 ? gram->values[i] / trace : 0);
    for (size_t i = 0; i < count; i++)
        HT_AT(gram, i, i) += ridge_share;
    if (ht_cholesky(gram))
        ht_cholesky_solve(gram, weights, 1);
    for (size_t i = 0; i < count; i++)
        sum += weights[i];
    for (size_t i = 0; i < count; i++)
        weights[i] /= sum;
}

static ht_matrix *weigh_all(const ht_matrix *points, const ht_matrix *rows,
                            const ht_neighbour *neighbours, size_t count) {
    ht_matrix *weights = ht_matrix_new(points->rows, count);
    g_autoptr(ht_matrix) offsets = ht_matrix_new(count, rows->columns);
    for (size_t row = 0; row < points->rows; row++)
        weigh(&HT_AT(points, row, 0), rows, neighbours + row * count, offsets,
              &HT_AT(weights, row, 0));
    return weights;
}

/* No more than there are other rows, but at least 1. */
static size_t at_most_others(double wanted, size_t rows) {
    return MIN((size_t)wanted, MAX(rows, 2) - 1);
}

static char *describe(const double *parameters) {
    return g_strdup_printf("%g component%s, %g neighbour%s", parameters[COMPONENTS],
                           parameters[COMPONENTS] == 1 ? "" : "s", parameters[NEIGHBOURS],
                           parameters[NEIGHBOURS] == 1 ? "" : "s");
}

static ht_step_size size(const double *parameters, size_t rows, size_t columns) {
    return (ht_step_size){
        .columns = MIN(at_most_others(parameters[COMPONENTS], rows), columns),
        .bytes = rows * (rows + 2 * columns) * sizeof(double),
        .refusal = rows > MOST_ROWS ? "takes at most 5000 training rows; use pca instead" : NULL,
    };
}

static ht_matrix *fit(ht_learned *learned, const ht_training_rows *training) {
    const ht_matrix *rows = training->table;
    size_t components = size(learned->parameters, rows->rows, rows->columns).columns;
    learned->parts[TRAINING_ROWS] = ht_matrix_rows(rows, NULL, rows->rows);
    ht_matrix *embedding = learned->parts[EMBEDDING] = ht_matrix_new(rows->rows, components);
    if (rows->rows < 2)
        return NULL;
    size_t count = at_most_others(learned->parameters[NEIGHBOURS], rows->rows);
    g_autofree ht_neighbour *neighbours = ht_nearest_rows(rows, NULL, count, 1);
    g_autoptr(ht_matrix) weights = weigh_all(rows, rows, neighbours, count);
    g_auto(ht_rebuilding) rebuilding = ht_rebuilding_make(neighbours, weights);
    g_autoptr(ht_matrix) vectors = ht_best_rebuilt_vectors(&rebuilding, components);
    ht_settle_signs(vectors);
    for (size_t row = 0; row < rows->rows; row++)
        for (size_t component = 0; component < components; component++)
            HT_AT(embedding, row, component) = HT_AT(vectors, component, rebuilding.place_of[row]);
    return ht_matrix_rows(embedding, NULL, rows->rows);
}

static size_t outputs(const ht_learned *learned) {
    const ht_matrix *embedding = learned->parts[EMBEDDING];
    return embedding &&
                   ht_has_shape(learned->parts[TRAINING_ROWS], embedding->rows, learned->inputs)
               ? embedding->columns
               : 0;
}

static ht_matrix *apply(const ht_learned *learned, const ht_matrix *rows) {
    const ht_matrix *known = learned->parts[TRAINING_ROWS], *embedding = learned->parts[EMBEDDING];
    size_t count = at_most_others(learned->parameters[NEIGHBOURS], known->rows);
    g_autofree ht_neighbour *neighbours = ht_nearest_rows(known, rows, count, 1);
    g_autoptr(ht_matrix) weights = weigh_all(rows, known, neighbours, count);
    ht_matrix *placed = ht_matrix_new(rows->rows, embedding->columns);
    for (size_t i = 0; i < rows->rows * count; i++)
        for (size_t component = 0; component < embedding->columns; component++)
            HT_AT(placed, i / count, component) +=
                weights->values[i] * HT_AT(embedding, neighbours[i].row, component);
    return placed;
}

const ht_transform ht_lle_transform = {
    .choice = {"lle", "locally linear embedding: lle:7:12 for 7 components, 12 neighbours"},
    .title = "LLE",
    .parameters = {{"a number of components up to 50", 7, MOST_COMPONENTS, .share = false},
                   {"a number of neighbours up to 100", 12, MOST_NEIGHBOURS, .share = false}},
    .tiny_results = true,
    .needs_linalg = true,
    .describe = describe,
    .size = size,
    .fit = fit,
    .outputs = outputs,
    .apply = apply,
};
