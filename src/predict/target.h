/* What is predicted. Every target of numbers has the time to grasp as its output 0, since that is
 * what intervals narrow by. */
#ifndef HT_PREDICT_TARGET_H
#define HT_PREDICT_TARGET_H

#include "core/error.h"

#include <handtrace/grasp.h>

typedef enum {
    HT_TARGET_TIME,     /* time_to_grasp, distance */
    HT_TARGET_DISTANCE, /* the same two */
    HT_TARGET_POSITION, /* time_to_grasp, then each axis of the hand's place at the grasp */
    HT_TARGET_POSTURE,  /* time_to_grasp, then each axis of each fingertip, from the hand's place */
    HT_TARGET_LABELS,   /* an output for each column */
} ht_grasp_target_kind;

typedef struct {
    ht_grasp_target_kind kind;
    char *name;              /* as --target takes it */
    bool distance_to_object; /* else to where the hand is at the grasp */
    size_t output_count;
    ht_grasp_output *outputs;
    /* The outputs that were asked for start here: 0 for time and labels, else 1. */
    size_t first_asked, asked_count;
    size_t class_total; /* over all outputs */
} ht_grasp_target;

/* What --target asks for. For labels, `columns` (unless NULL) receives their names, for g_strfreev.
 * A column that is named as a target is asked for as column:NAME. */
ht_grasp_target_kind ht_grasp_target_parse(const char *text, char ***columns);

/* The measured target that `text` is a slip for, unless one of `columns` is nearer; else NULL. */
const char *ht_grasp_target_meant(const char *text, char **columns);

/* Copies `outputs`, names and all. */
ht_grasp_target *ht_grasp_target_new(const char *name, const ht_grasp_output *outputs,
                                     size_t count);
void ht_grasp_target_free(ht_grasp_target *target);

/* How many numbers a model gives: the outputs, or the support of every class. */
static inline size_t ht_grasp_target_width(const ht_grasp_target *target) {
    return target->class_total ? target->class_total : target->output_count;
}

/* Whether the output is a time or a distance, which cannot be negative. */
static inline bool ht_grasp_is_magnitude(const ht_grasp_target *target, size_t output) {
    return target->kind <= HT_TARGET_DISTANCE || output == 0;
}

/* Where an output's classes start among those of all outputs. */
static inline size_t ht_grasp_first_class(const ht_grasp_target *target, size_t output) {
    size_t first = 0;
    for (size_t i = 0; i < output; i++)
        first += (size_t)target->outputs[i].class_count;
    return first;
}

#endif
