/* The recorded reaches that grasp models learn from. pipeline/grasp/reaches.h loads them from a
 * study. */
#ifndef HT_PREDICT_REACHES_H
#define HT_PREDICT_REACHES_H

#include "datasets/samples.h"
#include "datasets/table.h"

#include <handtrace/grasp.h>

enum {
    HT_MAX_GRASP_LABELS = 8
};

typedef struct {
    const char *participant, *trial;
    size_t row;             /* in `trials`, which has its labels and its session */
    int user;               /* the participant's number, from 0 */
    ht_recording recording; /* cut off at the grasp */
    double onset_seconds, grasp_seconds;
    double object[HT_MAX_AXES]; /* NaN when not given */
    int classes[HT_MAX_GRASP_LABELS];
} ht_grasp_reach;

typedef struct {
    const ht_table *trials;
    const ht_skeleton *skeleton;
    size_t label_count; /* the columns that the target names, if it does */
    ht_grasp_output labels[HT_MAX_GRASP_LABELS];
    int user_count;
    size_t count;
    ht_grasp_reach *list;
    const char *length_unit; /* NULL if the study does not state it */
    const char *unit_symbol; /* for axes; NULL likewise */
} ht_grasp_reaches;

/* Whether its samples begin only when the hand is already on its way. */
static inline bool ht_grasp_reach_begins_late(const ht_grasp_reach *reach) {
    const ht_series *samples = reach->recording.series;
    return reach->onset_seconds <= samples->time_seconds[samples->count > 1];
}

#endif
