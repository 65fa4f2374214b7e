#ifndef HT_FILTERS_SAVGOL_H
#define HT_FILTERS_SAVGOL_H

#include "filters/filter.h"

enum {
    HT_MAX_SAVGOL_ORDER = 8
};

void ht_savgol(const ht_stretch *stretch, const ht_smooth_settings *settings);

#endif
