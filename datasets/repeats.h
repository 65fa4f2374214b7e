/* Trials that are numbered anew in each condition. */
#ifndef HT_DATASETS_REPEATS_H
#define HT_DATASETS_REPEATS_H

#include "core/progress.h"

typedef struct {
    const char *participant;
    char **trial; /* the place of its name, which may be freed and replaced */
    char *const *labels;
    size_t label_count;
} ht_named_trial;

/* The same for two trials only if all their fields are. The caller frees it. */
char *ht_trial_fields_key(const ht_named_trial *trial);

/* If a participant has two trials of one name, puts the labels before the names of all. */
void ht_name_trials_apart(const ht_named_trial *trials, size_t count, const ht_progress *progress);

#endif
