/* The names of a study's tracks within the output folder. */
#ifndef HT_PIPELINE_TRIALS_TRACK_NAMES_H
#define HT_PIPELINE_TRIALS_TRACK_NAMES_H

#include "pipeline/trials/outcome.h"

/* Gives each track that will be made a safe `track_name` of its own, and adds it to `names`. */
void ht_name_tracks(GArray *outcomes, GPtrArray *names);

#endif
