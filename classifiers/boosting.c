/* Chen and Guestrin's second-order boosting, with a penalty of 1 on squared leaf values and a least
 * curvature of 1 in a leaf. Only the smaller child's rows are summed; the larger child's histogram
 * is what remains of its parent's. */
#include "classifiers/boosting.h"

#include "classifiers/sum_kernels.h"
#include "classifiers/tree.h"
#include "core/parallel.h"

enum {
    /* Rows times blocks of columns that repay the start of a thread. */
    WORK_PER_THREAD = 40000
};

typedef struct {
    const ht_examples *examples;
    const ht_census *census;
    const ht_model_settings *settings;
    const ht_sum_kernels *kernels;
    const ht_bins *bins;
    size_t blocks, score_count;
    uint8_t *codes; /* [block][row][HT_SUM_LANES] */
    float *sums;    /* [score][row]: the scores so far, or for regression what they still miss */
    float *shares;  /* [row][class present] */
    int threads_per_tree;
    struct grower *growers; /* per worker */
    void **grown;           /* this round's trees */
} booster;

typedef struct grower {
    const booster *boosting;
    uint32_t *rows, *spare_rows;
    ht_gradient *gradients, *gathered;
    ht_gradient_histogram *histograms; /* [level][block] */
    float *sums;
    GArray *nodes, *values;
    /* The rows being summed, and where to. */
    const uint32_t *summed;
    size_t summed_count;
    ht_gradient_histogram *target;
} grower;

typedef struct {
    uint32_t place, *rows, count;
    int depth;
    ht_gradient_histogram *histograms; /* filled, unless it is as deep as trees go */
    double curvature, pull;
} branch;

static const uint8_t *block_codes(const booster *boosting, size_t block) {
    return boosting->codes + block * boosting->bins->rows * HT_SUM_LANES;
}

static void sum_block(void *context, size_t block, G_GNUC_UNUSED int worker) {
    const grower *growing = context;
    growing->boosting->kernels->sum_gradients(
        block_codes(growing->boosting, block), growing->summed, growing->gathered,
        growing->summed_count, growing->boosting->bins->columns - block * HT_SUM_LANES,
        growing->target + block);
}

/* Fills the branch's totals and, if it may split, its histograms. */
static void sum_rows(grower *growing, branch *at) {
    const booster *boosting = growing->boosting;
    double curvature = 0, pull = 0;
    for (size_t i = 0; i < at->count; i++) {
        ht_gradient gradient = growing->gathered[i] = growing->gradients[at->rows[i]];
        curvature += gradient.curvature;
        pull += gradient.pull;
    }
    at->curvature = curvature;
    at->pull = pull;
    if (at->depth == boosting->settings->xgboost_depth)
        return;
    growing->summed = at->rows;
    growing->summed_count = at->count;
    growing->target = at->histograms;
    int threads = (int)(at->count * boosting->blocks / WORK_PER_THREAD);
    ht_parallel_for(boosting->blocks, MIN(threads, boosting->threads_per_tree), sum_block, growing);
}

static ht_sum_split find_split(const booster *boosting, const branch *at) {
    const double least_gain = 1e-6;
    ht_sum_split best = {0};
    if (at->depth == boosting->settings->xgboost_depth)
        return best;
    ht_gradient total = {(float)at->curvature, (float)at->pull};
    for (size_t block = 0; block < boosting->blocks; block++) {
        ht_sum_split cut = boosting->kernels->split_gradients(at->histograms + block, total);
        cut.column += (int)block * HT_SUM_LANES;
        if (cut.score > best.score && (size_t)cut.column < boosting->bins->columns)
            best = cut;
    }
    double gain = best.score - at->pull * at->pull / (at->curvature + 1);
    return gain > least_gain ? best : (ht_sum_split){0};
}

static void make_leaf(const grower *growing, const branch *at) {
    const booster *boosting = growing->boosting;
    double step = at->curvature < 1 ? 0 : at->pull / (at->curvature + 1);
    float value = (float)(boosting->settings->xgboost_rate * step);
    g_array_index(growing->nodes, ht_tree_node, at->place) = ht_tree_leaf(at->place, 0);
    g_array_index(growing->values, float, at->place) = value;
    float change = boosting->census ? value : -value;
    for (size_t i = 0; i < at->count; i++)
        growing->sums[at->rows[i]] += change;
}

/* Gives the rows on the left, or 0 where the branch is to be a leaf. */
static uint32_t split(const grower *growing, const branch *at) {
    const booster *boosting = growing->boosting;
    ht_sum_split cut = find_split(boosting, at);
    if (cut.score == 0)
        return 0;
    ht_coded_column column = {block_codes(boosting, cut.column / HT_SUM_LANES) +
                                  cut.column % HT_SUM_LANES,
                              HT_SUM_LANES, &boosting->bins->edges[cut.column]};
    ht_tree_node *node = &g_array_index(growing->nodes, ht_tree_node, at->place);
    *node = (ht_tree_node){0, growing->nodes->len, (uint16_t)cut.column, 0};
    /* Rounding in the histograms may promise a side that holds no row. */
    return ht_partition_rows(column, cut.last_left_code, at->rows, at->count, growing->spare_rows,
                             &node->threshold) %
           at->count;
}

/* The smaller child goes first, so a level's histograms are free again before they are next due. */
static void grow(grower *growing, branch root) {
    const booster *boosting = growing->boosting;
    branch pending[HT_MAX_BOOSTED_DEPTH + 1] = {root};
    for (size_t waiting = 1; waiting > 0;) {
        branch at = pending[--waiting];
        uint32_t left_count = split(growing, &at), next = growing->nodes->len;
        if (left_count == 0) {
            make_leaf(growing, &at);
            continue;
        }
        g_array_set_size(growing->nodes, next + 2);
        g_array_set_size(growing->values, next + 2);
        branch left = {next, at.rows, left_count, .depth = at.depth + 1};
        branch right = {next + 1, at.rows + left_count, at.count - left_count, .depth = left.depth};
        branch small = left.count <= right.count ? left : right;
        branch large = left.count <= right.count ? right : left;
        small.histograms = at.histograms + boosting->blocks;
        sum_rows(growing, &small);
        large.histograms = at.histograms;
        large.curvature = at.curvature - small.curvature;
        large.pull = at.pull - small.pull;
        for (size_t i = 0; large.depth < boosting->settings->xgboost_depth && i < boosting->blocks;
             i++)
            boosting->kernels->subtract(large.histograms + i, small.histograms + i);
        pending[waiting++] = large;
        pending[waiting++] = small;
    }
}

static ht_gradient class_gradient(const booster *boosting, size_t row, size_t score) {
    const ht_census *census = boosting->census;
    int label = boosting->examples->classes[row];
    size_t present = census->present.count, slot = present - boosting->score_count + score;
    float share = boosting->shares[row * present + slot], weight = (float)census->weights[label];
    float bound = boosting->score_count > 1 ? 2 : 1; /* for scores that move at the same time */
    return (ht_gradient){MAX(bound * share * (1 - share) * weight, 1e-16F),
                         ((float)((size_t)census->slots[label] == slot) - share) * weight};
}

static void grow_tree(void *context, size_t score, int worker) {
    const booster *boosting = context;
    grower *growing = &boosting->growers[worker];
    uint32_t rows = (uint32_t)boosting->bins->rows;
    growing->sums = boosting->sums + score * rows;
    for (uint32_t row = 0; row < rows; row++) {
        growing->rows[row] = row;
        growing->gradients[row] = boosting->census ? class_gradient(boosting, row, score)
                                                   : (ht_gradient){1, growing->sums[row]};
    }
    g_array_set_size(growing->nodes, 1);
    g_array_set_size(g_array_set_size(growing->values, 0), 1);
    branch root = {0, growing->rows, rows, .histograms = growing->histograms};
    sum_rows(growing, &root);
    grow(growing, root);
    boosting->grown[score] = ht_tree_new((const void *)growing->nodes->data, growing->nodes->len,
                                         (const void *)growing->values->data, 1);
}

static void update_shares(const booster *boosting) {
    const ht_class_list *present = &boosting->census->present;
    size_t rows = boosting->bins->rows;
    float scores[HT_MAX_CLASSES] = {0};
    for (size_t row = 0; row < rows; row++) {
        for (size_t score = 0; score < boosting->score_count; score++)
            scores[score] = boosting->sums[score * rows + row];
        ht_shares_of_scores(present, scores, boosting->shares + row * present->count);
    }
}

static grower make_grower(const booster *boosting) {
    size_t rows = boosting->bins->rows, levels = boosting->settings->xgboost_depth + 1;
    return (grower){
        .boosting = boosting,
        .rows = g_new(uint32_t, rows),
        .spare_rows = g_new(uint32_t, rows),
        .gradients = g_new(ht_gradient, rows),
        .gathered = g_new(ht_gradient, rows),
        .histograms = g_aligned_alloc(levels * boosting->blocks, sizeof(ht_gradient_histogram), 64),
        .nodes = g_array_new(FALSE, FALSE, sizeof(ht_tree_node)),
        .values = g_array_new(FALSE, TRUE, sizeof(float)),
    };
}

static void clear_grower(grower *growing) {
    g_free(growing->rows);
    g_free(growing->spare_rows);
    g_free(growing->gradients);
    g_free(growing->gathered);
    g_aligned_free(growing->histograms);
    g_array_unref(growing->nodes);
    g_array_unref(growing->values);
}

static GPtrArray *run_rounds(booster *boosting, int threads) {
    int workers = CLAMP(threads, 1, (int)boosting->score_count);
    g_autofree grower *growers = boosting->growers = g_new(grower, workers);
    boosting->threads_per_tree = threads / workers;
    for (int i = 0; i < workers; i++)
        growers[i] = make_grower(boosting);
    GPtrArray *trees = g_ptr_array_new_with_free_func(ht_tree_free);
    g_ptr_array_set_size(trees, boosting->settings->xgboost_rounds * (int)boosting->score_count);
    for (size_t first = 0; first < trees->len; first += boosting->score_count) {
        if (boosting->census)
            update_shares(boosting);
        boosting->grown = trees->pdata + first;
        ht_parallel_for(boosting->score_count, workers, grow_tree, boosting);
    }
    for (int i = 0; i < workers; i++)
        clear_grower(&growers[i]);
    return trees;
}

GPtrArray *ht_boost(const ht_bins *bins, const ht_examples *examples, const ht_census *census,
                    const ht_matrix *starts, const ht_training *training) {
    size_t rows = bins->rows, blocks = (bins->columns + HT_SUM_LANES - 1) / HT_SUM_LANES;
    size_t score_count = census ? (size_t)ht_score_count(&census->present) : starts->columns;
    g_autofree uint8_t *codes = g_malloc0(blocks * rows * HT_SUM_LANES);
    g_autofree float *sums = g_new0(float, rows *score_count);
    g_autofree float *shares = census ? g_new(float, rows * census->present.count) : NULL;
    for (size_t row = 0; row < rows; row++) {
        for (size_t first = 0; first < bins->columns; first += HT_SUM_LANES)
            memcpy(codes + first * rows + row * HT_SUM_LANES,
                   bins->codes + row * bins->columns + first,
                   MIN(HT_SUM_LANES, bins->columns - first));
        for (size_t score = 0; !census && score < score_count; score++)
            sums[score * rows + row] =
                (float)(HT_AT(examples->targets, row, score) - starts->values[score]);
    }
    booster boosting = {examples,
                        census,
                        training->settings,
                        HT_SELECT_KERNELS(ht_sum_kernel_table, ht_cpu_best_isa()),
                        bins,
                        blocks,
                        score_count,
                        codes,
                        sums,
                        .shares = shares};
    return run_rounds(&boosting, training->threads);
}
