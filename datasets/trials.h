/* What the columns of trials.csv mean. */
#ifndef HT_DATASETS_TRIALS_H
#define HT_DATASETS_TRIALS_H

#include "core/progress.h"
#include "datasets/edit.h"
#include "datasets/table.h"

/* A row with a value here is an excerpt: it is not cut again, and its start is no stimulus. */
#define HT_SPLIT_FROM_COLUMN "split_from"

/* What a row says to follow: point_x and so on, or with a name point_NAME_x or box_NAME_x. */
typedef struct {
    const char *name; /* NULL for none; lives as long as the process */
    bool is_box;
    double place[4]; /* x and y, and of a box w and h */
} ht_trial_start;

/* What a row says of one of its views. The text belongs to the table. Numbers are NaN where the row
 * gives none. */
typedef struct {
    const char *participant, *trial, *video_name;
    char *video_path;       /* NULL when `video_name` is empty */
    char *timestamps_path;  /* NULL for none */
    const char *excluded;   /* the cell of `exclude` if it says yes, else NULL */
    ht_trial_start *starts; /* in the order of the columns */
    int start_count;
    double frames_per_second, start_frame, end_frame, point_frame;
    double stimulus_seconds, onset_seconds, offset_seconds, grasp_seconds;
    bool is_excerpt;
    int view;                    /* from 0; the columns of view 1 end in _2 */
    double clock_offset_seconds; /* of a further view */
    ht_edits edits; /* from corrections.csv; its times and exclusion already stand above */
    char *stale;    /* why its edits cannot be used, so that it has none; else NULL */
} ht_trial;

/* Fails unless each row has a participant and a trial, and no two rows have the same. */
ht_table *ht_trials_read(const char *path, const ht_progress *progress, ht_problems *problems,
                         ht_error *error);

/* Fills one zeroed trial for each row. The caller clears them, after failure too. Unless the study
 * `is_filmed`, a column such as point_NAME_x is a label. */
bool ht_trials_parse(const ht_table *table, const char *folder, bool is_filmed, ht_trial *trials,
                     ht_error *error);
/* The same for a further `view`, from the columns that end in its number. */
bool ht_trials_parse_view(const ht_table *table, const char *folder, int view, ht_trial *trials,
                          ht_error *error);

/* As video_2 for video and view 1. The caller frees it. */
char *ht_view_column_name(const char *name, int view);

/* The column that is to `view` what `name` is to the first, or HT_NO_COLUMN. */
int ht_view_column(const ht_header *header, const char *name, int view);

/* The file that a cell names, or NULL for an empty one. The caller frees it. */
char *ht_cell_path(const char *folder, const char *cell);

void ht_trial_clear(ht_trial *trial);

/* object_x, object_y and object_z of a row: all NaN if it gives none, and z 0 with two `axes`. Read
 * on request, since to other commands these columns may be labels. */
bool ht_trials_object(const ht_table *table, size_t row, int axes, double place[3],
                      ht_error *error);

/* Whether a cell of the column `exclude` says to leave its row out. */
bool ht_cell_excludes(const char *text);

#endif
