/* The options for checking a study and for spreading it over machines. None changes a result. */
#ifndef HT_PIPELINE_BATCH_BATCH_H
#define HT_PIPELINE_BATCH_BATCH_H

#include "core/options.h"

typedef struct {
    int number, count; /* from 1; both 0 for the whole study */
} ht_shard;

typedef struct {
    bool is_dry_run;
    ht_shard shard;
    const char *shard_logs;
    int after_shards;
    /* For Slurm. NULL leaves it to the cluster, and 0 shards to the study's size. */
    int shards, cpus;
    const char *partition, *time, *analysis_time, *memory, *sbatch;
} ht_batch_settings;

ht_batch_settings ht_batch_defaults(void);
extern const ht_option ht_dry_run_options[], ht_shard_options[], ht_slurm_options[];

#endif
