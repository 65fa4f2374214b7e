#include "classifiers/xgboost/booster.h"

#include <math.h>
#include <xgboost/c_api.h>

static bool set_parameters(BoosterHandle booster, const char *const *parameters) {
    for (; *parameters; parameters += 2)
        if (XGBoosterSetParam(booster, parameters[0], parameters[1]) != 0)
            return false;
    return true;
}

/* The caller frees the handles, whatever happens. */
static char *run(const ht_boosting *boosting, DMatrixHandle *table, BoosterHandle *booster) {
    size_t rows = boosting->rows;
    if (XGBSetGlobalConfig("{\"verbosity\": 0}") != 0 ||
        XGDMatrixCreateFromMat_omp(boosting->values, rows, boosting->columns, NAN, table, 1) != 0 ||
        XGDMatrixSetFloatInfo(*table, "label", boosting->targets, rows) != 0 ||
        XGDMatrixSetFloatInfo(*table, "weight", boosting->weights, rows) != 0 ||
        XGBoosterCreate(table, 1, booster) != 0 ||
        XGBoosterSetParam(*booster, "nthread", "1") != 0 ||
        !set_parameters(*booster, boosting->parameters))
        return NULL;
    for (int round = 0; round < boosting->rounds; round++)
        if (XGBoosterUpdateOneIter(*booster, round, *table) != 0)
            return NULL;
    bst_ulong length = 0;
    const char *text = NULL;
    if (XGBoosterSaveModelToBuffer(*booster, "{\"format\": \"json\"}", &length, &text) != 0)
        return NULL;
    return g_strndup(text, length);
}

static char *train(const ht_boosting *boosting, ht_error *error) {
    DMatrixHandle table = NULL;
    BoosterHandle booster = NULL;
    char *model = run(boosting, &table, &booster);
    if (!model)
        ht_error_set(error, HT_ERROR_INPUT, "XGBoost failed: %s", XGBGetLastError());
    g_clear_pointer(&booster, XGBoosterFree);
    g_clear_pointer(&table, XGDMatrixFree);
    return model;
}

const ht_booster_plugin ht_plugin = {train};
