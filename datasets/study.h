/* A study: its trials, each with a video or with samples. docs/studies.md describes the files. */
#ifndef HT_DATASETS_STUDY_H
#define HT_DATASETS_STUDY_H

#include "core/progress.h"
#include "datasets/corrections.h"
#include "datasets/folder.h"
#include "datasets/samples.h"
#include "datasets/trials.h"

typedef struct {
    ht_study_files *files;
    ht_table *table;     /* a row a trial; drawn up here when the study has no trials.csv */
    ht_trial *trials;    /* one for each row */
    ht_samples *samples; /* NULL for a study of videos */
    const ht_recording **recordings; /* for each row; NULL where it has no samples */
    int further_views;               /* 0 until ht_study_read_views */
    ht_trial *further;               /* [further_views][rows] */
    ht_corrections *corrections;     /* NULL if it has no such file */
} ht_study;

/* `path` is as for ht_study_files_find, and `joint` as for ht_samples_read. */
ht_study *ht_study_read(const char *path, const char *joint, const ht_progress *progress,
                        ht_error *error);

/* The same, but what can be read past goes into `problems`, unless that is NULL. */
ht_study *ht_study_read_past(const char *path, const char *joint, const ht_progress *progress,
                             ht_problems *problems, ht_error *error);

/* The same with several joints; `wanted` is as for ht_samples_read_joints. */
ht_study *ht_study_read_joints(const char *path, const ht_skeleton *wanted,
                               const ht_progress *progress, ht_error *error);
/* Reads the columns of the views up to the last of video_2 ... video_`most`. Only a calibrated
 * study has such views; in any other, these columns are labels. */
bool ht_study_read_views(ht_study *study, int most, ht_error *error);

void ht_study_free(ht_study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_study, ht_study_free)

/* Fails if `output`, which may be NULL, leads to one of the study's own files. */
bool ht_study_check_output(const ht_study *study, const char *output, ht_error *error);

#endif
