/* Simulated tables for the classifiers' tests. */
#ifndef HT_TESTS_TABLES_H
#define HT_TESTS_TABLES_H

#include "classifiers/evaluate.h"

typedef struct {
    int groups, trials_per_group, classes, columns;
    bool between;        /* each group has one class; else classes take turns within each */
    double group_spread; /* of each group's own offset in every column; the noise is 1 */
    double effect;       /* added to the last column, times the class number */
    int seed;
} table_recipe;

typedef struct {
    ht_labelled_rows rows;
    ht_matrix *features;
    int *classes, *groups;
    GStrv names;
} simulated_table;

simulated_table simulate_table(table_recipe recipe);
void simulated_table_clear(simulated_table *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(simulated_table, simulated_table_clear)

/* The defaults, with fewer trees and shuffles. */
ht_evaluation_settings quick_settings(int permutations);

/* Fails the test if the evaluation fails. */
ht_evaluation *evaluate_table(const simulated_table *table, ht_evaluation_settings settings,
                              int threads);

#endif
