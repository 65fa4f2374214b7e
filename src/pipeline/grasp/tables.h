/* The tables of `grasp evaluate`. docs/grasp-evaluation.md describes their columns. */
#ifndef HT_PIPELINE_GRASP_TABLES_H
#define HT_PIPELINE_GRASP_TABLES_H

#include "predict/assessment.h"

#define HT_GRASP_PREDICTIONS_NAME "predictions.csv"

/* The list ends in a NULL name. */
typedef struct {
    const char *name;
    GString *(*make)(const ht_grasp_assessment *assessment); /* may give NULL, for no file */
} ht_grasp_table;
extern const ht_grasp_table ht_grasp_tables[];

#endif
