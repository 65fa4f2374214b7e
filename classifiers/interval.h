/* How far a score might move with other participants. */
#ifndef HT_CLASSIFIERS_INTERVAL_H
#define HT_CLASSIFIERS_INTERVAL_H

#include "classifiers/design.h"

/* The 95% interval of the balanced accuracy of held-out `predictions`, or of their accuracy. */
ht_bounds ht_interval_of_score(const ht_layout *layout, const int *predictions, bool balanced);

#endif
