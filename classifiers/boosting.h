/* XGBoost's histogram method with its default penalties. */
#ifndef HT_CLASSIFIERS_BOOSTING_H
#define HT_CLASSIFIERS_BOOSTING_H

#include "classifiers/bins.h"
#include "classifiers/census.h"
#include "classifiers/model.h"

/* Gives trees that add to each score in turn. For classes, those of `census`, the scores start at
 * 0. For regression there is a score for each output, which starts at `starts`. Of `examples` it
 * reads the answers alone. */
GPtrArray *ht_boost(const ht_bins *bins, const ht_examples *examples, const ht_census *census,
                    const ht_matrix *starts, const ht_training *training);

#endif
