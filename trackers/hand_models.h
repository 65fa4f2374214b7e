/* The files of the two hand networks. */
#ifndef HT_TRACKERS_HAND_MODELS_H
#define HT_TRACKERS_HAND_MODELS_H

#include "trackers/xnnpack/plugin.h"

typedef enum {
    HT_PALM_MODEL,
    HT_LANDMARK_MODEL,
} ht_hand_model;

/* Refuses all but the very file that the program was written for. `folder` is NULL for models/
 * beside the program. */
ht_network *ht_hand_model_load(ht_hand_model model, const char *folder, int threads,
                               ht_error *error);

#endif
