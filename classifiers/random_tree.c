/* Each node tries the square root of the number of columns, drawn at random, and takes the split
 * with the least Gini impurity. Nothing is sorted: the node's rows are counted into histograms of
 * their bins, and a vector kernel scans the histograms of several columns at once. The threshold
 * lies midway between the nearest values on the two sides. */
#include "classifiers/random_tree.h"

#include "classifiers/model_kernels.h"
#include "classifiers/model_settings.h"

#include <math.h>
#include <string.h>

enum {
    /* Below this many rows most bins are empty, so neighbouring bins are merged for speed. */
    COARSE_BELOW_ROWS = 128,
    COARSE_SHIFT = 2,
};

typedef struct {
    uint32_t row;
    uint32_t label;
    float weight;
} drawn_row;

typedef struct {
    uint32_t node, first, count;
    int depth_left;
} pending_node;

struct ht_tree_grower {
    const ht_bins *bins;
    const int *classes;
    int class_count;
    float leaf_weight;
    int max_depth;
    ht_random *random;
    const ht_model_kernels *kernels;
    int tries;
    int *columns;
    drawn_row *rows, *spare_rows;
    pending_node *pending;
    ht_tree_node *nodes;
    float *histogram;
};

/* The classes that a node holds, renumbered without gaps: deep nodes hold few. */
typedef struct {
    int count, heaviest;
    float weight, purity;
    float totals[HT_MAX_CLASSES];
    uint8_t slot_of[HT_MAX_CLASSES];
} node_classes;

typedef struct {
    float purity;
    int column, last_left_code;
} split;

ht_tree_grower *ht_tree_grower_new(const ht_bins *bins, const int *classes, int class_count,
                                   int leaf_weight, int max_depth, ht_random *random) {
    ht_tree_grower *grower = g_new(ht_tree_grower, 1);
    *grower = (ht_tree_grower){
        .bins = bins,
        .classes = classes,
        .class_count = class_count,
        .leaf_weight = (float)leaf_weight,
        .max_depth = max_depth > 0 ? max_depth : INT_MAX,
        .random = random,
        .kernels = HT_SELECT_KERNELS(ht_model_kernel_table, ht_cpu_best_isa()),
        .tries = (int)sqrt(bins->varying_count),
        .columns = g_memdup2(bins->varying, bins->columns * sizeof(int)),
        .rows = g_new(drawn_row, bins->rows),
        .spare_rows = g_new(drawn_row, bins->rows),
        .pending = g_new(pending_node, bins->rows),
        .nodes = g_new(ht_tree_node, 2 * bins->rows),
        .histogram = g_aligned_alloc0((size_t)HT_BINS * class_count, sizeof(float[HT_SPLIT_LANES]),
                                      sizeof(float[HT_SPLIT_LANES])),
    };
    return grower;
}

void ht_tree_grower_free(ht_tree_grower *grower) {
    g_free(grower->columns);
    g_free(grower->rows);
    g_free(grower->spare_rows);
    g_free(grower->pending);
    g_free(grower->nodes);
    g_aligned_free(grower->histogram);
    g_free(grower);
}

static void count_classes(const ht_tree_grower *grower, const drawn_row *rows, size_t count,
                          node_classes *present) {
    float *totals = present->totals;
    memset(totals, 0, grower->class_count * sizeof *totals);
    for (size_t i = 0; i < count; i++)
        totals[rows[i].label] += rows[i].weight;
    /* Starting at a random class breaks ties without favour. */
    present->heaviest = (int)ht_random_below(grower->random, grower->class_count);
    for (int label = 0; label < grower->class_count; label++)
        present->heaviest = totals[label] > totals[present->heaviest] ? label : present->heaviest;
    float weight = 0, squares = 0;
    present->count = 0;
    for (int label = 0; label < grower->class_count; label++) {
        float total = totals[label];
        weight += total;
        squares += total * total;
        present->slot_of[label] = (uint8_t)present->count;
        totals[present->count] = total;
        present->count += total > 0;
    }
    present->weight = weight;
    present->purity = squares / weight;
}

static void fill_histogram(const ht_tree_grower *grower, const drawn_row *rows, size_t count,
                           const node_classes *present, const int *columns, int lanes, int shift) {
    size_t bin_floats = (size_t)present->count * HT_SPLIT_LANES;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *codes = grower->bins->codes + rows[i].row * grower->bins->columns;
        float *cells = grower->histogram + present->slot_of[rows[i].label] * HT_SPLIT_LANES;
        float weight = rows[i].weight;
        for (int lane = 0; lane < MIN(lanes, HT_SPLIT_LANES); lane++)
            cells[(codes[columns[lane]] >> shift) * bin_floats + lane] += weight;
    }
}

/* Brings random columns, of those from `first` on, to the places from `first`. */
static void draw_columns(ht_tree_grower *grower, int first, int count) {
    for (int place = first; place < first + count; place++) {
        uint32_t pick =
            place + ht_random_below(grower->random, grower->bins->varying_count - place);
        int picked = grower->columns[pick];
        grower->columns[pick] = grower->columns[place];
        grower->columns[place] = picked;
    }
}

/* Goes on past `tries` columns for as long as none allows a split. Purity 0: none does. */
static split find_split(ht_tree_grower *grower, const drawn_row *rows, size_t count,
                        const node_classes *present, int shift) {
    split best = {0};
    for (int tried = 0, lanes; tried < grower->bins->varying_count; tried += lanes) {
        if (tried >= grower->tries && best.purity > 0)
            break;
        int wanted = tried < grower->tries ? grower->tries : grower->bins->varying_count;
        lanes = MIN(wanted - tried, HT_SPLIT_LANES);
        draw_columns(grower, tried, lanes);
        const int *columns = grower->columns + tried;
        fill_histogram(grower, rows, count, present, columns, lanes, shift);
        ht_splits splits;
        grower->kernels->best_splits(grower->histogram, HT_BINS >> shift, present->count,
                                     present->totals, grower->leaf_weight, &splits);
        int top = 0;
        for (int lane = 1; lane < lanes; lane++)
            top = splits.purity[lane] > splits.purity[top] ? lane : top;
        if (splits.purity[top] > best.purity)
            best = (split){splits.purity[top], columns[top],
                           ((splits.last_left_bin[top] + 1) << shift) - 1};
    }
    return best;
}

/* Moves the rows of the left side to the front, and gives their number. */
static uint32_t partition(const ht_tree_grower *grower, drawn_row *rows, uint32_t count, split cut,
                          double *threshold) {
    const uint8_t *codes = grower->bins->codes + cut.column;
    size_t columns = grower->bins->columns;
    drawn_row *right_rows = grower->spare_rows;
    uint32_t left_count = 0;
    /* Unsigned, so that the other side's distances wrap around to large numbers. */
    unsigned below = HT_BINS, above = HT_BINS;
    for (uint32_t i = 0; i < count; i++) {
        drawn_row row = rows[i];
        int code = codes[row.row * columns];
        rows[left_count] = right_rows[i - left_count] = row;
        left_count += code <= cut.last_left_code;
        below = MIN(below, (unsigned)(cut.last_left_code - code));
        above = MIN(above, (unsigned)(code - cut.last_left_code - 1));
    }
    memcpy(rows + left_count, right_rows, (count - left_count) * sizeof *rows);
    const ht_bin_edges *edges = &grower->bins->edges[cut.column];
    double low = edges->highest[cut.last_left_code - below];
    double high = edges->lowest[cut.last_left_code + 1 + above];
    *threshold = ht_threshold_between(low, high);
    return left_count;
}

ht_tree *ht_tree_grow(ht_tree_grower *grower, const int *weights, double *impurity) {
    uint32_t drawn = 0, node_count = 1;
    for (uint32_t row = 0; row < grower->bins->rows; row++) {
        grower->rows[drawn] = (drawn_row){row, grower->classes[row], (float)weights[row]};
        drawn += weights[row] > 0;
    }
    grower->pending[0] = (pending_node){0, 0, drawn, grower->max_depth};
    for (size_t waiting = 1; waiting > 0;) {
        pending_node at = grower->pending[--waiting];
        drawn_row *rows = grower->rows + at.first;
        node_classes present;
        count_classes(grower, rows, at.count, &present);
        ht_tree_node *node = &grower->nodes[at.node];
        *node = ht_tree_leaf(at.node, present.heaviest);
        if (present.count < 2 || present.weight < 2 * grower->leaf_weight || at.depth_left == 0)
            continue;
        split cut = {0};
        if (at.count < COARSE_BELOW_ROWS)
            cut = find_split(grower, rows, at.count, &present, COARSE_SHIFT);
        if (cut.purity == 0)
            cut = find_split(grower, rows, at.count, &present, 0);
        if (cut.purity == 0)
            continue;
        impurity[cut.column] += MAX(cut.purity - present.purity, 0);
        uint32_t left = partition(grower, rows, at.count, cut, &node->threshold);
        node->column = (uint16_t)cut.column;
        node->next = node_count;
        grower->pending[waiting++] =
            (pending_node){node_count + 1, at.first + left, at.count - left, at.depth_left - 1};
        grower->pending[waiting++] = (pending_node){node_count, at.first, left, at.depth_left - 1};
        node_count += 2;
    }
    return ht_tree_new(grower->nodes, node_count, NULL, 0);
}
