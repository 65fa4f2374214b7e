/* The files of `target evaluate`, other than the page. */
#ifndef HT_PIPELINE_TARGET_TABLES_H
#define HT_PIPELINE_TARGET_TABLES_H

#include "datasets/trials.h"
#include "predict/aim_assessment.h"

typedef struct {
    const char *name;
    /* `rows` are the study's trials. The caller frees the text. */
    GString *(*make)(const ht_aim_assessment *assessment, const ht_trial *rows);
} ht_aim_table;

/* Ends in a NULL name. */
extern const ht_aim_table ht_aim_tables[];

#endif
