/* What is under review: a study, with the run that was made of it if there is one. */
#ifndef HT_REVIEW_SUBJECT_H
#define HT_REVIEW_SUBJECT_H

#include "pipeline/measuring/plan.h"
#include "review/json.h"

typedef struct {
    char *study_path, *corrections_path;
    char *out_folder; /* NULL before any run, as is `record` */
    json_t *record;   /* run.json */
    ht_settings settings;
    ht_study *study; /* as it was when the review began */
    /* The page knows a trial by its place here, which says nothing of its row or its name. */
    size_t *rows;
    GHashTable *by_name;
    GPtrArray *recorded; /* for each row, an array of its trials in `record`: its pieces if split */
} ht_subject;

/* `path` is a run's folder or a study. `study_path`, unless NULL, says where that run's study is.
 */
ht_subject *ht_subject_open(const char *path, const char *study_path, int threads, ht_error *error);
void ht_subject_free(ht_subject *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_subject, ht_subject_free)

/* The study as its files are now. The caller frees it. */
ht_study *ht_subject_read_study(const ht_subject *subject, ht_error *error);

/* The row, or -1. */
ptrdiff_t ht_subject_find(const ht_subject *subject, const char *participant, const char *trial);

/* NULL unless the row names a video for that view. */
const ht_trial *ht_subject_view(const ht_subject *subject, size_t row, int view);
ht_clip_settings ht_subject_clip(const ht_subject *subject, const ht_trial *view);

#endif
