/* One row of corrections.csv. docs/review.md describes the file. */
#ifndef HT_DATASETS_EDIT_H
#define HT_DATASETS_EDIT_H

#include "core/error.h"

typedef enum {
    HT_EDIT_START,   /* frame, pixel, perhaps point: the track begins anew from here, both ways */
    HT_EDIT_POINT,   /* frame, pixel, perhaps point: the track is mended through here */
    HT_EDIT_HIDDEN,  /* frame, end_frame, perhaps point */
    HT_EDIT_ONSET,   /* seconds */
    HT_EDIT_OFFSET,  /* seconds */
    HT_EDIT_GRASP,   /* seconds */
    HT_EDIT_EXCLUDE, /* reason */
    HT_EDIT_MARK,    /* video, pixel, and place or point; perhaps camera. It needs no trial. */
    HT_EDIT_KINDS,
} ht_edit_kind;

/* As the column `edit` has them; ends in NULL. */
extern const char *const ht_edit_names[HT_EDIT_KINDS + 1];

/* What the edit's frames count. */
#define HT_COUNTS_FRAMES "frames"
#define HT_COUNTS_FIELDS "fields"

/* Text is empty, never NULL, and numbers are NaN where the row gives none. */
typedef struct {
    ht_edit_kind kind;
    const char *participant, *trial;
    double view; /* from 1, as in the file; none means 1 */
    const char *point;
    double frame, end_frame; /* both included */
    double pixel[2];
    double seconds;
    const char *reason;
    double place[3];
    const char *camera;
    /* What the edit was made on; ht_edit_stamp fills these. */
    const char *video; /* relative to the study */
    char video_id[24];
    const char *counts;
    double frames_per_second;
    /* Set by reading or adding. Of two edits of one thing, the higher number holds. */
    double number;
    size_t line;
} ht_edit;

/* An edit that gives nothing yet. */
ht_edit ht_edit_blank(ht_edit_kind kind);

/* From 0. */
int ht_edit_view(const ht_edit *edit);

static inline bool ht_edit_shapes_track(const ht_edit *edit) {
    return edit->kind <= HT_EDIT_HIDDEN;
}

/* The edits that hold for one view of one trial, by frame. Times and exclusions are the first
 * view's. */
typedef struct {
    const ht_edit *const *at;
    size_t count;
    const char *path; /* of their file, for messages */
} ht_edits;

/* How many edits hold for a trial, in all its views. */
typedef struct {
    unsigned of[HT_EDIT_KINDS];
} ht_edit_counts;

unsigned ht_edit_total(const ht_edit_counts *counts);

/* The first of that kind, or NULL. */
const ht_edit *ht_edits_find(ht_edits edits, ht_edit_kind kind);

/* Appends all that can change a track, and nothing else: no times, exclusions or line numbers. */
void ht_edits_append_key(ht_edits edits, GString *key);

#endif
