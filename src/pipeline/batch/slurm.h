/* Hands a study to Slurm: a job array of shards, and the analysis after them. */
#ifndef HT_PIPELINE_BATCH_SLURM_H
#define HT_PIPELINE_BATCH_SLURM_H

#include "pipeline/batch/batch.h"

typedef struct {
    const char *program; /* handtrace itself, by its whole path */
    const char *input, *out_folder;
    const char *const *run_options; /* each as --name=value; ends in NULL */
    int shards;                     /* 0 if there is nothing to track */
    const ht_batch_settings *batch;
} ht_submission;

/* --shards, or else a number that suits the work. */
int ht_slurm_shards(const ht_batch_settings *batch, size_t clips, size_t videos);

/* A shell script that submits both jobs or neither, and says which they are. The jobs work in the
 * present folder. The caller frees it. */
GString *ht_slurm_script(const ht_submission *submission, ht_error *error);

/* Runs that script, and gives what it said, which the caller frees. What sbatch says goes to
 * standard error. */
char *ht_slurm_submit(const GString *script, ht_error *error);

#endif
