/* From a table to what the classifiers take: which rows, their classes and their inputs. */
#ifndef HT_PIPELINE_ANALYSIS_LABELLED_H
#define HT_PIPELINE_ANALYSIS_LABELLED_H

#include "classifiers/evaluate.h"
#include "datasets/table.h"
#include "kinematics/features.h"

/* Names of columns; NULL where not given. */
typedef struct {
    const char *label, *group, *features, *factors;
} ht_column_settings;

extern const ht_option ht_column_options[];

/* Its text belongs to the table. */
typedef struct {
    ht_labelled_rows rows;
    int label_column, group_column, exclude_column;
    GArray *table_rows; /* size_t: for each of `rows`, its row of the table */
    GArray *feature_columns, *classes, *groups, *recordings;
    GPtrArray *feature_names, *class_names;
    ht_matrix *features;
    const ht_matrix **sequences; /* the caller may set this list, and `rows.sequences` */
} ht_labelled;

/* Takes the rows that have a label and a group and are not excluded. Says which columns it took.
 * With no label in `settings`, it takes all that are not excluded. */
ht_labelled *ht_labelled_new(const ht_table *table, const ht_column_settings *settings,
                             const ht_progress *progress, ht_error *error);
void ht_labelled_free(ht_labelled *labelled);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_labelled, ht_labelled_free)

/* Finds in a table of trials, before any feature is measured, what would fail ht_labelled_new. */
bool ht_labelled_check(const ht_table *trials, const ht_column_settings *settings,
                       const ht_feature_settings *features, ht_error *error);

#endif
