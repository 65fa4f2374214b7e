/* The settings that every command has. */
#ifndef HT_CORE_WORK_H
#define HT_CORE_WORK_H

#include "core/options.h"

typedef struct {
    int threads;
    int seed;
} ht_work_settings;

ht_work_settings ht_work_defaults(void);
extern const ht_option ht_work_options[];

#endif
