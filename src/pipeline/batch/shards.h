/* Parts of a study's tracking, for several processes that share an output folder. They only fill
 * its cache, so the run that follows gives what it would have given alone. */
#ifndef HT_PIPELINE_BATCH_SHARDS_H
#define HT_PIPELINE_BATCH_SHARDS_H

#include "pipeline/output/output.h"
#include "pipeline/settings.h"

/* A shard's files in --shard-logs, before and after its number. */
#define HT_SHARD_PREFIX "shard-"
#define HT_SHARD_LOG_ENDING ".log"

/* The shard's share of the clips that are in use. It does not depend on the order of the rows, nor
 * on what has been tracked. The caller frees the array. */
GPtrArray *ht_shard_clips(const GArray *outcomes, ht_shard shard);

/* Tracks the shard of `settings`. Fails also if a clip did, after doing the rest. */
bool ht_shard_run(const char *input, const char *out_folder, const ht_settings *settings,
                  const ht_progress *progress, ht_error *error);

/* Tells `progress` of each of --after-shards that did not finish, and lists them for run.json; NULL
 * if there is none. A shard that met a broken clip has still finished. The caller frees the list.
 */
json_t *ht_shards_unfinished(const ht_batch_settings *batch, const ht_progress *progress);

#endif
