/* The edits of corrections.csv as they bear on one clip's track. */
#ifndef HT_PIPELINE_CLIPS_CLIP_EDITS_H
#define HT_PIPELINE_CLIPS_CLIP_EDITS_H

#include "pipeline/clips/clip.h"

/* For a `const char *`. */
extern const ht_option ht_correction_options[];

/* Puts the edits' start points in place of the request's. Gives false if the points then stand in
 * different frames, so that some are only stand-ins until the track is mended. */
bool ht_request_take_starts(ht_track_request *request, ht_edits edits);

/* Fails on an edit that does not suit the video, the frames to track or the points. */
bool ht_clip_check_edits(const ht_clip_settings *settings, const ht_clip_info *clip,
                         ht_error *error);

/* `rows` has been tracked with these settings, or is empty if no start was found. */
bool ht_clip_mend(ht_frame_source *source, const ht_clip_settings *settings,
                  const ht_progress *progress, GArray *rows, ht_error *error);

/* Whether the edits give a position for any point. */
bool ht_clip_has_clicks(const ht_clip_settings *settings);

#endif
