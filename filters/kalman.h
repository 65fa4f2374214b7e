#ifndef HT_FILTERS_KALMAN_H
#define HT_FILTERS_KALMAN_H

#include "filters/filter.h"

void ht_kalman(const ht_stretch *stretch, const ht_smooth_settings *settings);

#endif
