/* SCT's partially growing decision tree. It sorts cells, by their channels alone, into those inside
 * the target's box and those around it, the two classes weighing the same. The trunk is grown on
 * the first window and kept, so it remembers the target. Leaves that are ambiguous in a later
 * window grow twigs for that window only. */
#include "trackers/sct_attention.h"

#include <math.h>

enum {
    TWIG_DEPTH = 2,
    FEWEST_CELLS_TO_SPLIT = 24,
    BINS = 16
};

/* A leaf is ambiguous when its chance is this near to a half. */
static const float AMBIGUITY = 0.15F;

typedef struct {
    ht_attention_tree *tree;
    const ht_cell_pairs *pairs;
    const bool *inside;
    float class_weight[2];
    ht_cells *chance;
} window;

static float value_of(const window *seen, int cell, int channel) {
    return seen->pairs[channel / 2].at[cell][channel % 2];
}

/* Half the Gini impurity, times the weight. */
static float impurity(float around, float inside) {
    return around * inside / (around + inside + 1e-6F);
}

/* Tries evenly spaced thresholds. Gives the impurity that the best one leaves. */
static float best_threshold(const window *seen, const uint16_t *cells, int count, int channel,
                            const float total[2], float *threshold) {
    float low = INFINITY, high = -INFINITY;
    for (int i = 0; i < count; i++) {
        float value = value_of(seen, cells[i], channel);
        low = MIN(low, value);
        high = MAX(high, value);
    }
    float width = (high - low) / BINS, least = INFINITY;
    if (!(width > 1e-6F))
        return least;
    int counts[BINS + 1][2] = {0};
    for (int i = 0; i < count; i++)
        counts[(int)((value_of(seen, cells[i], channel) - low) / width)][seen->inside[cells[i]]]++;
    float below[2] = {0};
    for (int bin = 0; bin < BINS - 1; bin++) {
        for (int class = 0; class < 2; class ++)
            below[class] += (float)counts[bin][class] * seen->class_weight[class];
        float left =
            impurity(below[0], below[1]) + impurity(total[0] - below[0], total[1] - below[1]);
        if (left < least) {
            least = left;
            *threshold = low + (float)(bin + 1) * width;
        }
    }
    return least;
}

/* Where nothing is to be gained, the split sends every cell one way. */
static ht_cell_split best_split(const window *seen, const uint16_t *cells, int count,
                                const float total[2]) {
    ht_cell_split best = {0, INFINITY};
    float least = impurity(total[0], total[1]);
    if (count < FEWEST_CELLS_TO_SPLIT || least == 0)
        return best;
    for (int channel = 0; channel < 2 * seen->tree->pair_count; channel++) {
        float threshold = 0, left = best_threshold(seen, cells, count, channel, total, &threshold);
        if (left < least) {
            least = left;
            best = (ht_cell_split){channel, threshold};
        }
    }
    return best;
}

/* Moves the cells below the threshold to the front, and counts them. */
static int partition(const window *seen, uint16_t *cells, int count, ht_cell_split split) {
    int below = 0;
    for (int i = 0; i < count; i++) {
        uint16_t cell = cells[i];
        cells[i] = cells[below];
        cells[below] = cell;
        below += value_of(seen, cell, split.channel) < split.threshold;
    }
    return below;
}

static void descend(const window *seen, uint16_t *cells, int count, int node, int depth) {
    float total[2] = {0};
    for (int i = 0; i < count; i++)
        total[seen->inside[cells[i]]] += seen->class_weight[seen->inside[cells[i]]];
    float chance = count ? total[1] / (total[0] + total[1]) : 0;
    bool in_trunk = depth < HT_TRUNK_DEPTH;
    if (!in_trunk && (depth == HT_TRUNK_DEPTH + TWIG_DEPTH || fabsf(chance - 0.5F) > AMBIGUITY)) {
        for (int i = 0; i < count; i++)
            seen->chance->at[cells[i]] = chance;
        return;
    }
    ht_cell_split split = in_trunk && seen->tree->grown ? seen->tree->trunk[node]
                                                        : best_split(seen, cells, count, total);
    if (in_trunk)
        seen->tree->trunk[node] = split;
    int below = partition(seen, cells, count, split);
    descend(seen, cells, below, 2 * node + 1, depth + 1);
    descend(seen, cells + below, count - below, 2 * node + 2, depth + 1);
}

void ht_attention_estimate(ht_attention_tree *tree, const ht_channels *channels,
                           const bool inside[HT_CELL_AREA], ht_cells *chance) {
    uint16_t cells[HT_CELL_AREA];
    float inside_count = 0;
    for (int i = 0; i < HT_CELL_AREA; i++) {
        cells[i] = (uint16_t)i;
        inside_count += inside[i];
    }
    window seen = {tree,
                   &channels->pair[tree->first_pair],
                   inside,
                   {1 / (HT_CELL_AREA - inside_count), 1 / inside_count},
                   chance};
    descend(&seen, cells, HT_CELL_AREA, 0, 0);
    tree->grown = true;
}
