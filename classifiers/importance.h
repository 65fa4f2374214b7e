#ifndef HT_CLASSIFIERS_IMPORTANCE_H
#define HT_CLASSIFIERS_IMPORTANCE_H

#include "classifiers/validation.h"

/* One per feature, most important to `candidate` first. `round` is that of the true labels. Free it
 * with g_free. */
ht_feature_importance *ht_importance_measure(const ht_validation *validation, const ht_round *round,
                                             size_t candidate);

#endif
