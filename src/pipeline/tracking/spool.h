/* Tracks that must wait for others. They wait in a temporary file, so that memory does not grow
 * with their number. */
#ifndef HT_PIPELINE_TRACKING_SPOOL_H
#define HT_PIPELINE_TRACKING_SPOOL_H

#include "pipeline/settings.h"
#include "pipeline/trials/outcome.h"

typedef struct ht_spool ht_spool;

ht_spool *ht_spool_new(const ht_settings *settings, ht_error *error);
void ht_spool_free(ht_spool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_spool, ht_spool_free)

/* `twin`, unless NULL, is a clip that was put there with the same track. Safe on any thread. */
bool ht_spool_put(ht_spool *spool, const ht_outcome *clip, const ht_tracked *track,
                  const ht_outcome *twin, ht_error *error);

/* Of a clip that was put there; safe on any thread. NULL if it cannot be read. Free it with g_free.
 */
ht_tracked *ht_spool_get(const ht_spool *spool, const ht_outcome *clip, ht_error *error);

#endif
