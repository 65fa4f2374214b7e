/* Runs TensorFlow Lite models on XNNPACK: those with one input, and the hand models' operators. */
#ifndef HT_TRACKERS_XNNPACK_PLUGIN_H
#define HT_TRACKERS_XNNPACK_PLUGIN_H

#include "core/error.h"

#include <stdint.h>

enum {
    HT_MOST_OUTPUTS = 4
};

typedef struct {
    float *values;
    size_t count;
} ht_network_port;

/* Fill the input, call `run`, and read the outputs. */
typedef struct ht_network ht_network;
struct ht_network {
    ht_network_port input, outputs[HT_MOST_OUTPUTS];
    int output_count;
    void (*run)(ht_network *network);
    void (*free)(ht_network *network);
};

static inline void ht_network_free(ht_network *network) {
    if (network)
        network->free(network);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_network, ht_network_free)

typedef struct {
    /* Keeps nothing of `bytes`. The results are the same for any `threads`. The message leaves it
     * to the caller to name the file. */
    ht_network *(*new_network)(const uint8_t *bytes, size_t size, int threads, ht_error *error);
    /* The folder that holds plugins/. The caller frees it. */
    char *(*home_folder)(void);
} ht_xnnpack_plugin;

#endif
