#include "classifiers/checks.h"

#include "classifiers/scaling.h"

#include <math.h>

enum {
    MAX_ROWS = 1000000, /* the trees count rows exactly in single precision */
    MAX_COLUMNS = 5000,
};

/* Differences between values must stay finite. */
static const double largest_value = 1e300;

static bool check_values(const ht_labelled_rows *table, ht_error *error) {
    const ht_matrix *features = table->features;
    for (size_t i = 0; i < features->rows * features->columns; i++)
        if (fabs(features->values[i]) > largest_value)
            return ht_fail(error,
                           "feature '%s' is infinite or too large in trial row %zu; correct the "
                           "value or leave it empty",
                           table->feature_names[i % features->columns], i / features->columns + 1);
    g_autofree ht_column_scale *scales = ht_scales_fit(features, NULL, features->rows);
    for (size_t column = 0; column < features->columns; column++)
        if (scales[column].deviation > 0)
            return true;
    return ht_fail(error, "every feature is constant or empty; give at least one that varies");
}

static bool check_classes(const ht_labelled_rows *table, ht_error *error) {
    size_t rows = table->features->rows;
    if (table->class_count > HT_MAX_CLASSES)
        return ht_fail(error,
                       "label '%s' has %d classes, and the limit is %d; choose a column that names "
                       "conditions, or sort its values into a few classes",
                       table->label_name, table->class_count, HT_MAX_CLASSES);
    size_t sizes[HT_MAX_CLASSES] = {0}, present = 0;
    for (size_t row = 0; row < rows; row++)
        present += sizes[table->classes[row]]++ == 0;
    if (present == 1)
        return ht_fail(error,
                       "label '%s' has only one class, '%s'; choose a column with two or more",
                       table->label_name, table->class_names[table->classes[0]]);
    if (2 * present > rows)
        return ht_fail(error,
                       "label '%s' has %zu classes in only %zu trials; add trials, choose a column "
                       "that names conditions, or sort its values into a few classes",
                       table->label_name, present, rows);
    return true;
}

bool ht_check_table(const ht_labelled_rows *table, ht_error *error) {
    size_t rows = table->features->rows, columns = table->features->columns;
    if (rows == 0)
        return ht_fail(error, "no trial has a value for label '%s'; fill it in or choose another",
                       table->label_name);
    if (rows > MAX_ROWS || columns > MAX_COLUMNS)
        return ht_fail(error,
                       "%zu trials of %zu features are past the limits of %d trials and %d "
                       "features; classify a part of the table",
                       rows, columns, MAX_ROWS, MAX_COLUMNS);
    return check_classes(table, error) && check_values(table, error);
}

bool ht_check_layout(const ht_layout *layout, const ht_progress *progress, ht_error *error) {
    const ht_labelled_rows *table = layout->table;
    const char *unit = layout->design == HT_DESIGN_ONE_GROUP ? "trial" : "participant";
    int learnable = 0;
    for (int label = 0; label < table->class_count; label++)
        learnable += layout->class_units[label] > 1;
    if (learnable < 2)
        return ht_fail(error,
                       "label '%s' needs two classes that each occur in more than one %s, or a "
                       "held-out %s's class cannot be learned from the others; add %ss or choose "
                       "another label",
                       table->label_name, unit, unit, unit);
    for (int label = 0; label < table->class_count; label++)
        if (layout->class_units[label] == 1)
            ht_progress_note(progress,
                             "class '%s' occurs in only one %s, so it can never be recognised when "
                             "held out, and lowers every score",
                             table->class_names[label], unit);
    return true;
}
