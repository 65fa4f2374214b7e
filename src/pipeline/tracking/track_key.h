/* All that a clip's track depends on, as one digest. */
#ifndef HT_PIPELINE_TRACKING_TRACK_KEY_H
#define HT_PIPELINE_TRACKING_TRACK_KEY_H

#include "core/digest.h"
#include "pipeline/settings.h"
#include "pipeline/trials/outcome.h"

/* Its video and timestamps, and those of its example. NULL for what it lacks. */
typedef struct {
    const char *paths[4];
} ht_clip_inputs;

ht_clip_inputs ht_clip_inputs_of(const ht_outcome *clip, const ht_settings *settings);

/* `contents` stands for those inputs. No name of a file or trial goes into the key. */
ht_digest ht_track_key(const ht_outcome *clip, const ht_settings *settings, const char *contents);

/* Appends the frames, the points and the corrections that the clip is tracked by. */
void ht_track_key_append_request(GString *key, const ht_clip_settings *clip);

/* Appends every option's value. */
void ht_key_append_options(GString *key, const ht_option_group *groups);

/* For a failure to track, whose message also names files, the example and lines of corrections.
 * With the inputs' `stamps` in it, touching the video has it tried again. */
ht_digest ht_failure_key(const ht_outcome *clip, const ht_settings *settings,
                         const ht_digest *track_key, const char *stamps);

#endif
