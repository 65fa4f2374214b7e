/* One trial as the next run would find it: tracked with the present edits, and measured. */
#ifndef HT_REVIEW_INSPECTION_H
#define HT_REVIEW_INSPECTION_H

#include "pipeline/measuring/retrack.h"
#include "review/subject.h"

typedef struct {
    char *key;           /* of the edits that it was tracked with */
    ht_retracked *found; /* NULL if there is no track */
    GPtrArray *notes;
    ht_error error; /* why there is none, or why it breaks off */
} ht_view_track;

/* Lives in a child, which keeps the tracks until an edit changes them. Start from zeros. */
typedef struct {
    const ht_subject *subject;
    size_t row;
    ht_view_track views[HT_MAX_CAMERAS];
} ht_inspection;

typedef struct {
    bool shows_names;
    bool is_edited; /* since the subject's study was read */
} ht_inspection_request;

/* An ht_child_work, whose reply is JSON. It leaves its memory to the end of the process. */
bool ht_inspect(void *inspection, const void *request, GByteArray *reply, ht_error *error);

#endif
