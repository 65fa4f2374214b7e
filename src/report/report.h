/* The report: one self-contained page that opens with a plain answer. The same input gives the same
 * bytes. docs/report.md describes it.
 *
 *                          label_name   evaluation, table   not_classified   movements
 *   run, with a label      set          set                                  set
 *   run, without                                                             set
 *   run, cannot classify   set                              set              set, if any
 *   classify               set          set
 */
#ifndef HT_REPORT_REPORT_H
#define HT_REPORT_REPORT_H

#include "classifiers/embedding.h"
#include "classifiers/evaluate.h"
#include "datasets/edit.h"
#include "filters/smooth.h"
#include "kinematics/submovements.h"
#include "report/frames.h"
#include "report/placement.h"
#include "report/recording.h"
#include "report/start.h"
#include "report/summary.h"
#include "stats/effects.h"
#include "subpaths/subpaths.h"

/* Any text may be NULL. */
typedef struct {
    const char *participant, *trial;
    const char *source;            /* the video's name; for `classify`, say, "line 12" */
    const char *condition;         /* its value of the label, spelt as in the table's class_names */
    const char *left_out;          /* the reason; NULL for a trial that was used */
    bool was_excluded, has_failed; /* left out by the user, or for broken input */

    const char *clock; /* where the video's times came from */
    double frames_per_second;
    bool by_fields;
    int width, height;      /* of its pictures; 0 without a video */
    ht_frame_counts frames; /* of the whole track; zeros without a video */

    ht_start_way way;
    const char *example;          /* the trial whose point was sought by appearance */
    const ht_start_record *start; /* NULL if there is no track */

    ht_edit_counts edits;

    const ht_placement *placement; /* NULL without a calibration */
    int view;                      /* from 0 */

    const ht_movement_summary *movement; /* NULL if none was measured */
    const ht_submovements *submovements; /* NULL unless it was decomposed */
} ht_report_trial;

/* All borrowed. Start from zeros. */
typedef struct {
    const char *title; /* the study's or the table's name */
    bool simulated;
    bool in_video_pixels;    /* so y points down */
    bool is_calibrated;      /* filmed, but not in pixels */
    bool in_screen_frame;    /* x to the right, y up, and z from the screen toward the viewer */
    const char *length_unit; /* NULL if unknown */
    const char *joint;       /* the point that was analysed, if it has a name */

    const ht_report_trial *trials; /* every trial or row, used or not */
    size_t trial_count;
    const ht_report_trial *further_views; /* of those trials; only how they were tracked */
    size_t further_view_count;
    const ht_recording_summary *const *recordings; /* those that were cut into trials */
    size_t recording_count;

    size_t feature_set_size; /* a column with the name of a later feature is the user's own */
    const char *label_name;
    const ht_evaluation *evaluation;
    const ht_labelled_rows *table; /* what was evaluated */
    const ht_embedding *embedding; /* of that table; or NULL */
    const char *not_classified;    /* why there is a label but no evaluation */

    const ht_effects *effects;   /* its trials are the used ones, in order; or NULL */
    const ht_subpaths *subpaths; /* likewise */

    /* For the account of the method; NULL for `classify`. */
    const ht_smooth_settings *smoothing;
    const ht_segment_settings *segmenting;
    /* Listed at the end, all but `threads`, which changes no result. `group` also tells the answer
     * whether it was participants that were held out. May be NULL. */
    const ht_option_group *settings;
} ht_report_input;

/* Whether the p-value holds only if the table's order is not that of the trials. */
static inline bool ht_assumes_interleaving(const ht_evaluation *evaluation) {
    return evaluation->blocking == HT_BLOCKS_TOO_FEW_RUNS && !isnan(evaluation->p_value);
}

/* The whole of report.html, for ht_file_write. The caller frees it. */
GString *ht_report_page(const ht_report_input *input);

/* The page's opening answer as plain text, a paragraph a line. The caller frees it. */
char *ht_report_answer(const ht_report_input *input);

/* The account of the method, with its references, as plain text. The caller frees it. */
char *ht_report_methods(const ht_report_input *input);

#endif
