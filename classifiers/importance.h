#ifndef HT_CLASSIFIERS_IMPORTANCE_H
#define HT_CLASSIFIERS_IMPORTANCE_H

#include "classifiers/validation.h"

/* One per feature, most important to the list's `model` first. Free it with g_free. */
ht_feature_importance *ht_importance_measure(const ht_validation *validation, size_t model);

#endif
