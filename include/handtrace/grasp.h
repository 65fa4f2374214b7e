/* Grasp prediction on a live stream: push a sample, get a prediction. examples/ has two examples.
 *
 * A model never changes once it is open, so any number of threads and streams may share it. A
 * stream belongs to one thread at a time. All text belongs to the model. */
#ifndef HANDTRACE_GRASP_H
#define HANDTRACE_GRASP_H

#include <handtrace/error.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ht_grasp_model ht_grasp_model;
typedef struct ht_grasp_stream ht_grasp_stream;

/* Something that a model predicts: a number, or a class of a label. */
typedef struct {
    const char *name; /* "time_to_grasp", "distance", "position_x", "thumb_tip_x", "size" */
    int class_count;  /* 0 for a number */
    const char *const *class_names;
} ht_grasp_output;

typedef struct {
    size_t joint_count;
    const char *const *joints;
    int axes; /* 2 or 3 */
    /* What a sample holds, in order: "wrist_x", "wrist_y" and so on. A joint whose orientation is
     * read has its _qx, _qy, _qz and _qw after its position. */
    size_t column_count;
    const char *const *columns;
    bool needs_object; /* see ht_grasp_stream_set_object */
    size_t output_count;
    const ht_grasp_output *outputs;
    double samples_per_second; /* of the training data */
    double coverage;           /* the share of intervals and sets that should hold the truth */
} ht_grasp_description;

typedef enum {
    HT_GRASP_OK,
    HT_GRASP_WARMING_UP,  /* too few samples since the start, or since the hand was lost */
    HT_GRASP_RESTING,     /* no reach is under way */
    HT_GRASP_MOVING_ON,   /* the hand has grasped, and moves on without a rest, as in a lift */
    HT_GRASP_NO_HAND,     /* a joint has been missing for too long */
    HT_GRASP_NO_OBJECT,   /* the model needs the object's place, and has none */
    HT_GRASP_OTHER_SCALE, /* the hand's size is far from that in training, as with other units */
    HT_GRASP_OTHER_RATE,  /* samples come much more slowly than in training */
    HT_GRASP_UNFAMILIAR,  /* the movement is far outside all that was seen in training */
    HT_GRASP_BAD_SAMPLE,  /* a wrong count, or a time that is no number or runs back; ignored */
} ht_grasp_status;

typedef struct {
    double value, low, high;     /* of a number: in seconds, or in the samples' unit */
    int class_index;             /* of a label: the likeliest class */
    const double *probabilities; /* of a label: one for each class */
    const bool *plausible;       /* of a label: the classes that cannot be ruled out */
} ht_grasp_estimate;

typedef struct {
    ht_grasp_status status;
    /* Of the newest sample that the estimates rest on. The time to grasp counts from here. */
    double time_seconds;
    const ht_grasp_estimate *estimates; /* one for each output; NULL unless the status is OK */
    /* The object's place, a value for each axis, from a model of distance. NULL while unknown. */
    const double *object;
    double object_margin; /* how far from there it may be */
} ht_grasp_prediction;

/* Opens a file that `handtrace grasp train` or `grasp adapt` wrote. */
ht_grasp_model *ht_grasp_model_open(const char *path, ht_error *error);
/* Free its streams first. Accepts NULL. */
void ht_grasp_model_free(ht_grasp_model *model);
const ht_grasp_description *ht_grasp_model_describe(const ht_grasp_model *model);

/* Takes all the memory that the stream will ever need. */
ht_grasp_stream *ht_grasp_stream_new(const ht_grasp_model *model);
/* Accepts NULL. */
void ht_grasp_stream_free(ht_grasp_stream *stream);

/* `values` has one for each of the model's columns, with NaN for missing. The result belongs to the
 * stream, and lasts until its next push or reset. Allocates nothing and takes no lock. */
const ht_grasp_prediction *ht_grasp_stream_push(ht_grasp_stream *stream, double time_seconds,
                                                const double *values, size_t count);

/* Where the object is, for a model that reads the hand's angle to it. NULL if it is unknown. */
void ht_grasp_stream_set_object(ht_grasp_stream *stream, const double *place);

/* Forgets all samples, as for another person or clock. Not needed between reaches. */
void ht_grasp_stream_reset(ht_grasp_stream *stream);

/* "ok", "warming_up", "resting" and so on. */
const char *ht_grasp_status_name(ht_grasp_status status);

#ifdef __cplusplus
}
#endif

#endif
