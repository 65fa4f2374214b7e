/* What became of one trial. It is also what became of the trial's first clip; each further view
 * has an outcome of its own, of which only the part on tracking is used. */
#ifndef HT_PIPELINE_TRIALS_OUTCOME_H
#define HT_PIPELINE_TRIALS_OUTCOME_H

#include "core/matrix.h"
#include "core/progress.h"
#include "datasets/trials.h"
#include "kinematics/features.h"
#include "kinematics/submovements.h"
#include "report/frames.h"
#include "report/placement.h"
#include "report/recording.h"
#include "report/start.h"
#include "report/summary.h"

typedef enum {
    HT_FATE_USED,
    HT_FATE_EXCLUDED, /* by the user */
    HT_FATE_LEFT_OUT, /* by a rule, such as the one on long gaps */
    HT_FATE_FAILED,   /* its input is missing or broken; the command then exits with 1 */
    HT_FATE_COUNT,
} ht_fate;

typedef struct {
    ht_movement_summary summary;
    double onset_seconds, offset_seconds;
    ht_trial_events events;           /* as given with the trial */
    double features[HT_MAX_FEATURES]; /* NaN past ht_feature_count */
    ht_matrix *displacements;         /* NULL unless a model reads them */
} ht_measurement;

typedef struct {
    const char *name;
    size_t lost_frames;
} ht_point_loss;

/* Of a calibrated trial. Its pieces share it, so it is counted by g_rc_box, as is its calibration.
 */
typedef struct {
    ht_calibration *calibration; /* in metres, if its unit is known */
    const char *calibration_path;
    GArray *further;   /* an outcome for each view after the first */
    char *track_name;  /* of the calibrated track, as in an outcome */
    double pixel_size; /* the length that a pixel of the sharpest view covers at the hand */
    ht_placement facts;
} ht_placing;

typedef struct ht_outcome ht_outcome;
struct ht_outcome {
    const char *participant, *trial, *video, *condition; /* the table's text; may be empty */
    size_t line;
    const char *line_word; /* "line", or in a workbook "row" */
    const ht_trial *given; /* the row's cells for this view; NULL without a study, and in a piece */
    const ht_camera *camera; /* NULL without a calibration, as is `placing` */
    ht_placing *placing;
    ht_edit_counts edits;
    ht_fate fate;
    char *reason;      /* NULL for a trial that is used */
    char *remarks;     /* from the tracker, or NULL */
    char *track_name;  /* within the output folder; NULL when no track is kept */
    const char *clock; /* NULL unless a video was opened */
    double frames_per_second;
    int64_t declared_frames; /* of the whole video; 0 if it states none */
    bool by_fields;
    int width, height;
    ht_start_way way;
    /* Whose point is sought in a start by appearance; or, until it is tracked, if the network
     * should find no hand. */
    const ht_outcome *example;
    ht_start_record *start;        /* NULL if there is no track */
    ht_frame_counts frames;        /* of the point that is analysed */
    ht_point_loss *losses;         /* for each named point, then one without a name; or NULL */
    ht_measurement *measurement;   /* NULL when the trial has no features */
    ht_submovements *submovements; /* NULL unless the movement was decomposed */

    /* Of a recording that --split-trials has searched: */
    ht_recording_summary *summary;
    GArray *pieces; /* an outcome for each movement; NULL if there is none */
    /* Of such a piece: */
    const char *split_from;
    ht_excerpt excerpt;
    double start_seconds, end_seconds;
    int64_t start_frame;
    bool has_stimulus;
};

/* Zeroed outcomes in an array that frees what they own. */
GArray *ht_outcomes_new(size_t count);
#define HT_OUTCOME(outcomes, index) (&g_array_index(outcomes, ht_outcome, index))

static inline int ht_view_count(const ht_outcome *trial) {
    return 1 + (trial->placing ? (int)trial->placing->further->len : 0);
}

static inline ht_outcome *ht_view_at(const ht_outcome *trial, int view) {
    return view ? HT_OUTCOME(trial->placing->further, view - 1) : (ht_outcome *)trial;
}

/* The outcomes of all views of all trials, row by row. The caller frees the array. */
GPtrArray *ht_outcomes_clips(const GArray *outcomes);

/* Fails each trial of which a view has failed, and takes its other views out of use. */
void ht_outcomes_fold_views(GArray *outcomes);

void ht_outcome_remark(ht_outcome *outcome, const char *format, ...) G_GNUC_PRINTF(2, 3);

size_t ht_outcomes_count(const GArray *outcomes, ht_fate fate);

/* Fails if a trial failed, or none could be used. */
bool ht_outcomes_check(const GArray *outcomes, ht_error *error);

void ht_outcome_drop(ht_outcome *outcome, ht_fate fate, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* `cell` is the row's cell of the column `exclude`. */
void ht_outcome_exclude(ht_outcome *outcome, const char *cell);

/* Gives `progress` the remarks, and the reason unless the user excluded the trial. */
void ht_outcome_tell(const ht_outcome *outcome, const ht_progress *progress);

#endif
