/* One of the two hand networks, on as many threads as pay.
 *
 * XNNPACK's threads wait for each other by spinning after every layer. That gains time while they
 * have cores to themselves, and loses it tenfold when they do not. So runs are timed, first on one
 * thread, and more are used only for as long as they prove faster. No result depends on this. */
#ifndef HT_TRACKERS_HAND_NETWORK_H
#define HT_TRACKERS_HAND_NETWORK_H

#include "trackers/hands.h"
#include "trackers/xnnpack/plugin.h"

typedef enum {
    HT_PALM_MODEL,
    HT_LANDMARK_MODEL,
} ht_hand_model;

typedef struct {
    const ht_xnnpack_plugin *xnnpack;
    GMappedFile *file;
    ht_network *network;
    int threads;
    bool is_threaded;
    int64_t runs_alone, runs_before_threads;
    double seconds_alone; /* of the quickest run */
    double seconds_gained;
} ht_hand_network;

/* Refuses all but the very model file that the program was written for. Clear it after a
 * failure too. */
bool ht_hand_network_init(ht_hand_network *self, ht_hand_model model,
                          const ht_hand_settings *settings, ht_error *error);
void ht_hand_network_clear(ht_hand_network *self);

/* Where the next run's input goes. Ends the life of the last run's outputs. */
float *ht_hand_network_input(ht_hand_network *self);
const ht_network_port *ht_hand_network_run(ht_hand_network *self);

#endif
