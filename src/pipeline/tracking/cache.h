/* The tracks that an output folder remembers, each under a digest of all that it depends on. Any
 * number of processes may add to it at once, each holding a shared ht_lock on the folder. */
#ifndef HT_PIPELINE_TRACKING_CACHE_H
#define HT_PIPELINE_TRACKING_CACHE_H

#include "pipeline/settings.h"
#include "pipeline/trials/outcome.h"

/* Touches no file. `settings` must outlive it, and be those that the study is planned with. */
ht_cache *ht_cache_new(const char *out_folder, const ht_settings *settings);
void ht_cache_free(ht_cache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_cache, ht_cache_free)

/* Whether the clip's track is there and sound. Decodes and writes nothing, but reads a video
 * through if it is new or has been touched. */
bool ht_cache_holds(ht_cache *cache, const ht_outcome *clip);

/* The same, but gives the track as a packet of pipeline/tracking/dispatch.h, or NULL. */
GBytes *ht_cache_find(ht_cache *cache, const ht_outcome *clip);

/* False if tracking the clip has failed for a reason that still holds. Reads as the above do. */
bool ht_cache_check(ht_cache *cache, const ht_outcome *clip, ht_error *error);

/* Tracks those of `clips` (ht_outcome, as from ht_outcomes_clips) that are in use and not yet
 * there, and changes no outcome. Only trouble with the machine makes it fail. */
bool ht_cache_fill(ht_cache *cache, const GPtrArray *clips, const ht_progress *progress,
                   ht_error *error);

/* Why filling failed for this clip, or NULL. A failure is stored unless the machine may be its
 * cause, or nothing was decoded. */
const char *ht_cache_failure(const ht_cache *cache, const ht_outcome *clip);

/* What filling gave for this clip, whole or not. Safe on any thread. */
GBytes *ht_cache_packet(const ht_cache *cache, const ht_outcome *clip, ht_error *error);

/* Appends what stands for that packet. False if nothing can. */
bool ht_cache_append_key(const ht_cache *cache, const ht_outcome *clip, GString *key);

/* Removes what none of a study's `clips` needs, after it was filled with all of them. The caller
 * must hold the folder alone. */
void ht_cache_prune(const ht_cache *cache, const GPtrArray *clips);

#endif
