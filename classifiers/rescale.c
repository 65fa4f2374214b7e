/* The transforms that rescale: each column (none, standard, minmax), or each row (unit). */
#include "classifiers/scaling.h"
#include "classifiers/transform_step.h"

#include <math.h>

/* The rows of the one part that is learned. A divisor of 0 marks a constant column. */
enum {
    MEDIAN,
    OFFSET,
    DIVISOR,
    SCALE_ROWS
};

/* Of the column with its gaps filled. But if one wild value has drawn the mean so far off that
 * subtracting it would round the others together, the median. */
static double centre_of(const ht_training_rows *training, size_t column, double median) {
    const double most_digits_lost = 1e12;
    double offset = 0, nearest = INFINITY;
    for (size_t row = 0; row < training->count; row++) {
        double difference = HT_AT(training->table, row, column) - median;
        if (isnan(difference) || difference == 0)
            continue;
        offset += difference / (double)training->count;
        nearest = fmin(nearest, fmax(fabs(difference), 1e-6 * fabs(median)));
    }
    return fabs(offset) < most_digits_lost * nearest ? median + offset : median;
}

static ht_matrix *fit_standard(ht_learned *learned, const ht_training_rows *training) {
    g_autofree ht_column_scale *scales = ht_scales_fit(training->table, NULL, training->count);
    ht_matrix *scale = learned->parts[0] = ht_matrix_new(SCALE_ROWS, learned->inputs);
    for (size_t column = 0; column < learned->inputs; column++) {
        HT_AT(scale, MEDIAN, column) = scales[column].median;
        HT_AT(scale, OFFSET, column) = centre_of(training, column, scales[column].median);
        HT_AT(scale, DIVISOR, column) = scales[column].deviation;
    }
    return NULL;
}

static ht_matrix *fit_minmax(ht_learned *learned, const ht_training_rows *training) {
    fit_standard(learned, training);
    ht_matrix *scale = learned->parts[0];
    for (size_t column = 0; column < learned->inputs; column++) {
        if (HT_AT(scale, DIVISOR, column) == 0)
            continue;
        double low = INFINITY, high = -INFINITY;
        for (size_t row = 0; row < training->count; row++) {
            double value = HT_AT(training->table, row, column);
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        HT_AT(scale, OFFSET, column) = low;
        HT_AT(scale, DIVISOR, column) = high - low;
    }
    return NULL;
}

static size_t scaled_columns(const ht_learned *learned) {
    return ht_has_shape(learned->parts[0], SCALE_ROWS, learned->inputs) ? learned->inputs : 0;
}

static ht_matrix *fill_missing(const ht_learned *learned, const ht_matrix *rows) {
    ht_matrix *filled = ht_matrix_rows(rows, NULL, rows->rows);
    for (size_t row = 0; row < rows->rows; row++)
        for (size_t column = 0; column < rows->columns; column++)
            if (isnan(HT_AT(rows, row, column)))
                HT_AT(filled, row, column) = HT_AT(learned->parts[0], MEDIAN, column);
    return filled;
}

static ht_matrix *scale_columns(const ht_learned *learned, const ht_matrix *rows) {
    const ht_matrix *scale = learned->parts[0];
    ht_matrix *scaled = fill_missing(learned, rows);
    for (size_t row = 0; row < rows->rows; row++)
        for (size_t column = 0; column < rows->columns; column++)
            HT_AT(scaled, row, column) =
                ht_scaled(HT_AT(scaled, row, column), HT_AT(scale, OFFSET, column),
                          HT_AT(scale, DIVISOR, column));
    return scaled;
}

static size_t same_columns(const ht_learned *learned) {
    return learned->inputs;
}

static ht_matrix *scale_rows(G_GNUC_UNUSED const ht_learned *learned, const ht_matrix *rows) {
    ht_matrix *scaled = ht_matrix_new(rows->rows, rows->columns);
    for (size_t row = 0; row < rows->rows; row++) {
        double squares = 0;
        for (size_t column = 0; column < rows->columns; column++)
            squares += HT_AT(rows, row, column) * HT_AT(rows, row, column);
        double factor = squares > 0 ? 1 / sqrt(squares) : 1;
        for (size_t column = 0; column < rows->columns; column++)
            HT_AT(scaled, row, column) = HT_AT(rows, row, column) * factor;
    }
    return scaled;
}

const ht_transform ht_none_transform = {
    .choice = {"none", "features in their own units"},
    .title = "unscaled",
    .scales = true,
    .fit = fit_standard,
    .outputs = scaled_columns,
    .apply = fill_missing,
};

const ht_transform ht_standard_transform = {
    .choice = {"standard", "each feature in standard deviations from its mean"},
    .title = "standardised",
    .scales = true,
    .fit = fit_standard,
    .outputs = scaled_columns,
    .apply = scale_columns,
};

const ht_transform ht_minmax_transform = {
    .choice = {"minmax", "each feature from 0 at its least to 1 at its greatest"},
    .title = "min-max scaled",
    .scales = true,
    .fit = fit_minmax,
    .outputs = scaled_columns,
    .apply = scale_columns,
};

const ht_transform ht_unit_transform = {
    .choice = {"unit", "each trial's features divided by their Euclidean norm"},
    .title = "unit norm",
    .tiny_results = true,
    .outputs = same_columns,
    .apply = scale_rows,
};
