/* Each row spreads a Gaussian weight over its nearest 3 * perplexity others, just so wide that
 * about `perplexity` of them count. The tie between two rows is the mean of both directions. */
#include "classifiers/affinity.h"

#include "classifiers/nearest.h"
#include "classifiers/strata.h"
#include "core/parallel.h"

#include <math.h>
#include <stdbool.h>

enum {
    MOST_BISECTIONS = 64
};

static const double entropy_tolerance = 1e-5;
static const double least_weight = 1e-15; /* stays clear of slow subnormal numbers */

typedef struct {
    const ht_neighbour *neighbours;
    ht_matrix *weights; /* as `neighbours`: a row for each row */
    double entropy;
} graph;

/* Returns the entropy of the weights. */
static double spread(const ht_neighbour *neighbours, size_t count, double sharpness,
                     double *weights) {
    double sum = 0, mean = 0;
    for (size_t i = 0; i < count; i++) {
        double power = sharpness * (neighbours[i].squared_distance - neighbours->squared_distance);
        sum += weights[i] = exp(-power);
        mean += weights[i] * power;
    }
    for (size_t i = 0; i < count; i++)
        weights[i] = MAX(weights[i] / sum, least_weight);
    return log(sum) + mean / sum;
}

static void calibrate(void *context, size_t row, G_GNUC_UNUSED int worker) {
    const graph *ties = context;
    size_t count = ties->weights->columns;
    const ht_neighbour *neighbours = ties->neighbours + row * count;
    double reach = neighbours[count - 1].squared_distance - neighbours->squared_distance;
    double sharpness = reach > 1e-200 ? 4 / reach : 1, low = 0, high = INFINITY;
    for (int i = 0; i < MOST_BISECTIONS; i++) {
        double entropy = spread(neighbours, count, sharpness, &HT_AT(ties->weights, row, 0));
        if (fabs(entropy - ties->entropy) < entropy_tolerance)
            break;
        *(entropy > ties->entropy ? &low : &high) = sharpness;
        sharpness = isinf(high) ? 2 * sharpness : (low + high) / 2;
    }
}

typedef struct {
    int other;
    float weight;
} tie;

/* For each row, an array of the ties that it made or that others made to it. */
static GPtrArray *both_ways(const graph *ties) {
    size_t rows = ties->weights->rows, count = ties->weights->columns;
    g_autofree int *targets = g_new(int, rows *count), *holder = g_new0(int, rows);
    for (size_t i = 0; i < rows * count; i++)
        targets[i] = ties->neighbours[i].row;
    g_auto(ht_strata) incoming = ht_strata_make(targets, rows * count, (int)rows);
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t row = 0; row < rows; row++) {
        size_t arriving = ht_stratum_size(&incoming, (int)row);
        GArray *own = g_array_sized_new(false, false, sizeof(tie), count + arriving);
        for (size_t i = 0; i < count + arriving; i++) {
            size_t at = i < count ? row * count + i
                                  : (size_t)ht_stratum_rows(&incoming, (int)row)[i - count];
            tie made = {i < count ? targets[at] : (int)(at / count),
                        (float)(ties->weights->values[at] / (2 * (double)rows))};
            size_t held = holder[made.other];
            if (held < own->len && g_array_index(own, tie, held).other == made.other) {
                g_array_index(own, tie, held).weight += made.weight;
            } else {
                holder[made.other] = (int)own->len;
                g_array_append_val(own, made);
            }
        }
        g_ptr_array_add(all, own);
    }
    return all;
}

static int *rows_by_tie_count(const GPtrArray *ties) {
    g_autofree int *counts = g_new(int, ties->len);
    for (guint row = 0; row < ties->len; row++)
        counts[row] = (int)((const GArray *)ties->pdata[row])->len;
    g_auto(ht_strata) by_count = ht_strata_make(counts, ties->len, (int)ties->len);
    return g_memdup2(ht_stratum_rows(&by_count, 0), ties->len * sizeof(int));
}

static ht_links pack_block(const GPtrArray *ties, const int *rows, size_t count,
                           const int *place_of) {
    size_t length = ((const GArray *)ties->pdata[rows[count - 1]])->len;
    ht_links links = {g_new0(int, length *HT_FORCE_BLOCK), g_new0(float, length *HT_FORCE_BLOCK),
                      length};
    for (size_t lane = 0; lane < count; lane++) {
        const GArray *own = ties->pdata[rows[lane]];
        for (size_t i = 0; i < own->len; i++) {
            links.others[i * HT_FORCE_BLOCK + lane] = place_of[g_array_index(own, tie, i).other];
            links.weights[i * HT_FORCE_BLOCK + lane] = g_array_index(own, tie, i).weight;
        }
    }
    return links;
}

ht_affinities ht_affinities_make(const ht_matrix *rows, double perplexity, int threads) {
    size_t count = MIN(rows->rows - 1, (size_t)(3 * perplexity + 1));
    g_autofree ht_neighbour *neighbours = ht_nearest_rows(rows, NULL, count, threads);
    g_autoptr(ht_matrix) weights = ht_matrix_new(rows->rows, count);
    graph one_way = {neighbours, weights, log(perplexity)};
    ht_parallel_for(rows->rows, threads, calibrate, &one_way);
    g_autoptr(GPtrArray) ties = both_ways(&one_way);

    size_t block_count = (rows->rows + HT_FORCE_BLOCK - 1) / HT_FORCE_BLOCK;
    ht_affinities made = {rows_by_tie_count(ties), g_new(ht_links, block_count), block_count};
    g_autofree int *place_of = g_new(int, rows->rows);
    for (size_t place = 0; place < rows->rows; place++)
        place_of[made.rows[place]] = (int)place;
    for (size_t first = 0; first < rows->rows; first += HT_FORCE_BLOCK)
        made.blocks[first / HT_FORCE_BLOCK] =
            pack_block(ties, made.rows + first, MIN(HT_FORCE_BLOCK, rows->rows - first), place_of);
    return made;
}

void ht_affinities_clear(ht_affinities *affinities) {
    for (size_t block = 0; block < affinities->block_count; block++) {
        g_free(affinities->blocks[block].others);
        g_free(affinities->blocks[block].weights);
    }
    g_free(affinities->blocks);
    g_free(affinities->rows);
}
