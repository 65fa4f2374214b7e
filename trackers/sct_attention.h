/* Learns which cells of a window look like the target, from one group of channels. */
#ifndef HT_TRACKERS_SCT_ATTENTION_H
#define HT_TRACKERS_SCT_ATTENTION_H

#include "trackers/channels.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    HT_TRUNK_DEPTH = 4,
    HT_TRUNK_NODES = (1 << HT_TRUNK_DEPTH) - 1
};

typedef struct {
    int channel;
    float threshold;
} ht_cell_split;

/* Set the first two fields and zero the rest. */
typedef struct {
    int first_pair, pair_count;
    bool grown;
    ht_cell_split trunk[HT_TRUNK_NODES]; /* node N's children are 2N + 1 and 2N + 2 */
} ht_attention_tree;

/* Gives each cell's chance of being the target's. `inside` marks the cells in the target's box, and
 * must mark some but not all. */
void ht_attention_estimate(ht_attention_tree *tree, const ht_channels *channels,
                           const bool inside[HT_CELL_AREA], ht_cells *chance);

#endif
