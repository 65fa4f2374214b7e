/* What ht_run and the program that works for it, src/runner/, say to each other. */
#ifndef HT_PIPELINE_LIBRARY_H
#define HT_PIPELINE_LIBRARY_H

#include <stddef.h>

enum {
    /* The study, the folder, and each option's name and value, all ending in a zero byte. */
    HT_RUNNER_REQUEST,
    HT_RUNNER_STEP,
    HT_RUNNER_NOTE,
    HT_RUNNER_END, /* an ht_error, of the kind HT_ERROR_NONE if all is done */
};

typedef struct {
    size_t done, total;
    char stage[128];
} ht_runner_step;

#endif
