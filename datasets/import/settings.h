#ifndef HT_DATASETS_IMPORT_SETTINGS_H
#define HT_DATASETS_IMPORT_SETTINGS_H

#include "core/options.h"

/* NULL or NaN where not given. */
typedef struct {
    const char *format, *pattern, *points, *rename, *unit, *time_unit;
    double frames_per_second, least_confidence;
    bool keeps_times;
} ht_import_settings;

ht_import_settings ht_import_defaults(void);
extern const ht_option ht_import_options[];

#endif
