/* The plugin that trains with XGBoost. */
#ifndef HT_CLASSIFIERS_XGBOOST_BOOSTER_H
#define HT_CLASSIFIERS_XGBOOST_BOOSTER_H

#include "core/error.h"

typedef struct {
    size_t rows, columns;
    const float *values;            /* row after row */
    const float *targets, *weights; /* per row */
    const char *const *parameters;  /* XGBoost's: name, value, name, value, ..., NULL */
    int rounds;
} ht_boosting;

typedef struct {
    /* On the calling thread alone, and silently. Gives XGBoost's JSON model; free it with g_free.
     */
    char *(*train)(const ht_boosting *boosting, ht_error *error);
} ht_booster_plugin;

#endif
