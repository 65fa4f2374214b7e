/* Trials that are cut from the same videos have the same offsets between their clocks. */
#ifndef HT_PIPELINE_CAMERAS_OFFSETS_H
#define HT_PIPELINE_CAMERAS_OFFSETS_H

#include "pipeline/tracking/spool.h"

/* Finds the unknown offsets of such trials from the motion of them all, or leaves them out with the
 * reason. Only trouble with the machine makes it fail. */
bool ht_offsets_share(GArray *outcomes, const ht_spool *spool, const ht_settings *settings,
                      ht_error *error);

#endif
