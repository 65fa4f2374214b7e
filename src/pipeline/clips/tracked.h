/* A finished track: its counts, its table and its series. */
#ifndef HT_PIPELINE_CLIPS_TRACKED_H
#define HT_PIPELINE_CLIPS_TRACKED_H

#include "core/series.h"
#include "report/frames.h"
#include "trackers/track.h"

typedef struct {
    int count;
    const char *names[HT_MOST_POINTS]; /* NULL for a clip's only point, if it has no name */
    bool is_plain;                     /* its track's columns bear no name */
} ht_point_names;

/* The index of the point called `name`, or -1. A point without a name answers to any. */
int ht_points_find(const ht_point_names *points, const char *name);

/* Borrows its rows, which are as from ht_track. */
typedef struct {
    ht_point_names points;
    const ht_track_row *rows;
    size_t frames;
} ht_tracked;

/* A position or confidence as a track's file has it. */
double ht_track_rounded(double value);

ht_frame_counts ht_tracked_count(const ht_tracked *track, int point, double frames_per_second);
size_t ht_tracked_lost_frames(const ht_tracked *track, int point);

/* How many of its frames are earlier than `seconds`. */
size_t ht_tracked_frames_before(const ht_tracked *track, double seconds);

/* The track file's content. The caller frees it. */
GString *ht_tracked_table(const ht_tracked *track);

/* The caller frees the result. */
ht_series *ht_tracked_series(const ht_tracked *track, int point);

#endif
