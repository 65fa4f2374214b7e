/* One joint's positions, or several joints, from a table of samples or a track, trial by trial. */
#ifndef HT_DATASETS_SAMPLES_H
#define HT_DATASETS_SAMPLES_H

#include "core/error.h"
#include "datasets/skeleton.h"

enum {
    HT_MAX_SAMPLES = 200000000
};

typedef struct {
    char *participant, *trial; /* empty when the table has no such column */
    size_t line;               /* of the first row */
    ht_series *series;         /* with a skeleton, only the times */
    ht_joint_sample *joints;   /* with a skeleton, a row for each time; else NULL */
    size_t capacity;
    char *problem; /* why the series cannot be used, or NULL */
} ht_recording;

typedef struct {
    const char *joint;     /* NULL for plain x and y; lives as long as the process */
    const char *line_word; /* as ht_line_word gives it */
    ht_skeleton *skeleton; /* NULL when one joint was read */
    int axes;
    bool has_participant, has_trial;
    GPtrArray *recordings; /* of ht_recording, in the order of their first rows */
    GHashTable *by_identity;
} ht_samples;

extern const char *const HT_AXIS_NAMES[HT_MAX_AXES];

/* Such as index_tip_x, or plain x when `joint` is NULL. The caller frees it. */
char *ht_joint_column(const char *joint, const char *part);

/* Makes `*joint` one of `joints`, a list that ends in NULL: the one that it names, else the only
 * one, else index_tip. With none wanted and none there, it stays NULL. */
bool ht_joint_choose(const char *const *joints, const char **joint, ht_error *error);

/* With `joint` NULL: x and y, else the only joint, else index_tip. */
ht_samples *ht_samples_read(const char *path, const char *joint, ht_error *error);

/* The joints of `wanted`, in its order, or with NULL all of the table's. */
ht_samples *ht_samples_read_joints(const char *path, const ht_skeleton *wanted, ht_error *error);
void ht_samples_free(ht_samples *samples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_samples, ht_samples_free)

/* NULL when the trial has no rows. */
ht_recording *ht_samples_find(const ht_samples *samples, const char *participant,
                              const char *trial);

/* Fails if the times are too far apart to be those of a hand's movement, in seconds. */
bool ht_samples_check_rate(const ht_series *series, ht_error *error);

#endif
