/* A first trials.csv and study.ini for a folder of videos. */
#ifndef HT_DATASETS_DRAFT_H
#define HT_DATASETS_DRAFT_H

#include "core/error.h"
#include "core/progress.h"

typedef struct {
    size_t videos, left_out, trials, participants, views;
    const char *label; /* that study.ini was given, or NULL; lives as long as the process */
    /* The first trial's names; they live as long too. */
    const char *first_participant, *first_trial;
    bool kept_settings; /* there was a study.ini already */
} ht_draft;

/* Lists the videos of `folder` and its sub-folders by `pattern` (datasets/pattern.h), and tells
 * `progress` of each that is left out. Replaces no file, and writes none unless a video fits. */
bool ht_draft_study(const char *folder, const char *pattern, const ht_progress *progress,
                    ht_draft *draft, ht_error *error);

#endif
