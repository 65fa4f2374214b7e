#ifndef HT_FILTERS_REGRESSION_H
#define HT_FILTERS_REGRESSION_H

#include "filters/filter.h"

void ht_lowess(const ht_stretch *stretch, const ht_smooth_settings *settings);
void ht_loess(const ht_stretch *stretch, const ht_smooth_settings *settings);

#endif
