/* What the columns of trials.csv mean. */
#ifndef HT_DATASETS_TRIALS_H
#define HT_DATASETS_TRIALS_H

#include "core/progress.h"
#include "datasets/table.h"

/* The text belongs to the table. Numbers are NaN where the row gives none. */
typedef struct {
    const char *participant, *trial, *video_name;
    char *video_path;     /* NULL when `video_name` is empty */
    const char *excluded; /* the cell of `exclude` if it says yes, else NULL */
    double point[2], box[4];
    double frames_per_second, start_frame, end_frame;
    double stimulus_seconds, onset_seconds, offset_seconds, grasp_seconds;
} ht_trial;

/* Fails unless each row has a participant and a trial, and no two rows have the same. */
ht_table *ht_trials_read(const char *path, const ht_progress *progress, ht_error *error);

/* Fills one zeroed trial for each row. The caller frees their `video_path`, after failure too. */
bool ht_trials_parse(const ht_table *table, const char *folder, ht_trial *trials, ht_error *error);

/* Whether a cell of the column `exclude` says to leave its row out. */
bool ht_cell_excludes(const char *text);

#endif
