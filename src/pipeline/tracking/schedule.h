/* The order in which a study's clips are tracked, and which of them go to the same worker. It
 * changes how long the work takes, and never a result. */
#ifndef HT_PIPELINE_TRACKING_SCHEDULE_H
#define HT_PIPELINE_TRACKING_SCHEDULE_H

#include "pipeline/settings.h"
#include "pipeline/trials/outcome.h"

typedef struct {
    ht_outcome *clip;    /* one view of one trial */
    GPtrArray *twins;    /* other clips that ask for the very same track; or NULL */
    bool follows;        /* it is of the same video as the task before, and goes to its worker */
    int threads;         /* for decoding */
    size_t budget_bytes; /* for frames that are read twice; 0 if it has its video to itself */
    int64_t next_start;  /* the start frame of the task that follows it, or INT64_MAX */
} ht_clip_task;

/* ht_clip_task for those of `clips` that are in use. The caller frees the array. */
GArray *ht_schedule_clips(const GPtrArray *clips, const ht_settings *settings, ht_error *error);

/* Equal for trials that can read from one open video. The caller frees it. */
char *ht_video_key(const char *path, const ht_video_settings *settings);

#endif
