/* Principal components, as eigenvectors of the products of the columns, or of the rows when those
 * are fewer. That is several times faster than a singular value decomposition, and differs only in
 * components with less than about 1e-14 of the first one's variance. */
#include "classifiers/pca.h"

#include "classifiers/transform_step.h"
#include "core/linalg.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    MOST_SIZE = 3000
};

enum {
    MEANS,
    AXES
};

void ht_settle_signs(ht_matrix *vectors) {
    for (size_t row = 0; row < vectors->rows; row++) {
        double *vector = &HT_AT(vectors, row, 0), largest = 0;
        /* The margin keeps rounding from choosing between entries of equal size. */
        for (size_t i = 0; i < vectors->columns; i++)
            largest = fabs(vector[i]) > fabs(largest) * (1 + 1e-9) ? vector[i] : largest;
        for (size_t i = 0; largest < 0 && i < vectors->columns; i++)
            vector[i] = -vector[i];
    }
}

static size_t count_explaining(const double *variances, size_t most, double enough) {
    size_t count = 1;
    for (double sum = variances[0]; count < most && sum <= enough && enough > 0; count++)
        sum += variances[count];
    return count;
}

/* A row for each of `wanted` axes, or if that is below 1, for the fewest that explain more than
 * that share of the variance: at least one, and at most as many as rows or columns. */
static ht_matrix *principal_axes(const ht_matrix *centred, double wanted, double *shares) {
    bool wide = centred->columns > centred->rows;
    g_autoptr(ht_matrix) gram = ht_matrix_gram(centred, wide);
    size_t count = wanted < 1 ? gram->rows : MIN((size_t)wanted, gram->rows);
    g_autofree double *variances = g_new(double, count);
    g_autoptr(ht_matrix) vectors = ht_symmetric_eigen(gram, count, variances);
    double total = 0;
    for (size_t i = 0; i < gram->rows; i++)
        total += HT_AT(gram, i, i);
    if (wanted < 1)
        vectors->rows = count = count_explaining(variances, count, wanted * total);
    ht_matrix *axes = wide ? ht_matrix_product(vectors, centred) : g_steal_pointer(&vectors);
    for (size_t axis = 0; axis < count; axis++) {
        bool varies = variances[axis] > 32 * DBL_EPSILON * variances[0];
        double factor = !varies ? 0 : wide ? 1 / sqrt(variances[axis]) : 1;
        for (size_t column = 0; column < axes->columns; column++)
            HT_AT(axes, axis, column) *= factor;
        if (shares)
            shares[axis] = varies ? variances[axis] / total : 0;
    }
    ht_settle_signs(axes);
    return axes;
}

ht_matrix *ht_principal_scores(const ht_matrix *rows, size_t count, double *shares) {
    g_autoptr(ht_matrix) means = ht_matrix_means(rows);
    g_autoptr(ht_matrix) centred = ht_matrix_centred(rows, means);
    memset(shares, 0, count * sizeof *shares);
    g_autoptr(ht_matrix) axes = principal_axes(centred, (double)count, shares);
    ht_matrix *scores = ht_matrix_new(rows->rows, count);
    ht_multiply_doubles((ht_product){rows->rows, axes->rows, rows->columns, .transpose_right = true,
                                     .result_stride = count, .scale = 1},
                        centred->values, axes->values, scores->values);
    return scores;
}

static char *describe(const double *parameters) {
    if (parameters[0] < 1)
        return g_strdup_printf("%g%% of the variance", 100 * parameters[0]);
    return g_strdup_printf("%g component%s", parameters[0], parameters[0] == 1 ? "" : "s");
}

static ht_step_size size(const double *parameters, size_t rows, size_t columns) {
    size_t least = MIN(rows, columns);
    return (ht_step_size){
        .columns = parameters[0] < 1 ? least : MIN((size_t)parameters[0], least),
        .bytes = (rows * columns + 4 * least * least) * sizeof(double),
        .refusal = least > MOST_SIZE
                       ? "takes at most 3000 of the one or the other; put select:N before it"
                       : NULL,
    };
}

static ht_matrix *fit(ht_learned *learned, const ht_training_rows *training) {
    learned->parts[MEANS] = ht_matrix_means(training->table);
    g_autoptr(ht_matrix) centred = ht_matrix_centred(training->table, learned->parts[MEANS]);
    learned->parts[AXES] = principal_axes(centred, learned->parameters[0], NULL);
    return NULL;
}

static size_t outputs(const ht_learned *learned) {
    const ht_matrix *axes = learned->parts[AXES];
    bool whole = ht_has_shape(learned->parts[MEANS], 1, learned->inputs) && axes &&
                 axes->columns == learned->inputs;
    return whole ? axes->rows : 0;
}

static ht_matrix *apply(const ht_learned *learned, const ht_matrix *rows) {
    g_autoptr(ht_matrix) centred = ht_matrix_centred(rows, learned->parts[MEANS]);
    return ht_matrix_row_products(centred, learned->parts[AXES]);
}

const ht_transform ht_pca_transform = {
    .choice = {"pca", "principal components: pca:7 for seven; by default, 95% of the variance"},
    .title = "PCA",
    .parameters = {{"a number of components up to 3000, or a share of the variance below 1", 0.95,
                    MOST_SIZE, .share = true}},
    .needs_linalg = true,
    .describe = describe,
    .size = size,
    .fit = fit,
    .outputs = outputs,
    .apply = apply,
};
