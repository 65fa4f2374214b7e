#include "core/work.h"

#include "core/parallel.h"

enum {
    MAX_THREADS = 1024
};

ht_work_settings ht_work_defaults(void) {
    return (ht_work_settings){.threads = MIN(ht_available_threads(), MAX_THREADS), .seed = 1};
}

const ht_option ht_work_options[] = {
    {"threads", "N", "cores to use; the results are the same for any number", HT_OPTION_INTEGER,
     offsetof(ht_work_settings, threads), .minimum = 1, .maximum = MAX_THREADS},
    {"seed", "N", "start of all random choices", HT_OPTION_INTEGER,
     offsetof(ht_work_settings, seed), .minimum = 0, .maximum = G_MAXINT},
    {0},
};
