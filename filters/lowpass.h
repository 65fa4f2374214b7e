#ifndef HT_FILTERS_LOWPASS_H
#define HT_FILTERS_LOWPASS_H

#include "filters/filter.h"

void ht_butterworth(const ht_stretch *stretch, const ht_smooth_settings *settings);
void ht_fir(const ht_stretch *stretch, const ht_smooth_settings *settings);

#endif
