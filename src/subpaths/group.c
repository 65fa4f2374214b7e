/* Density-based grouping (DBSCAN) of legs. One pass over all pairs counts each leg's
 * neighbours at every radius that might be chosen, and further ones join the cores. A leg that is
 * no core goes with the nearest core within the radius, so the order of the trials decides nothing.
 */
#include "subpaths/distance_kernels.h"
#include "subpaths/steps.h"

#include <stdlib.h>

enum {
    RADII = 16,
    FEWEST_PATHS = 3
};

/* Of the length of a cluster's cores, the share that must run in their mean direction. */
static const double LEAST_ALIGNMENT = 0.95;
static const double THINNED_SHARE = 0.15;
static const double LEAST_SHARE_OF_PATHS = 0.05;

typedef struct {
    ht_leg **sorted;
    ht_leg_columns columns; /* in extents */
    const ht_leg_kernels *kernels;
    float *distances;
} leg_set;

static double length_of(const ht_leg *leg) {
    return ht_spot_length(ht_spot_step(leg->from, leg->to));
}

static int compare_lengths(const void *first, const void *second) {
    const ht_leg *a = *(ht_leg *const *)first, *b = *(ht_leg *const *)second;
    return length_of(a) != length_of(b) ? (length_of(a) < length_of(b) ? 1 : -1)
                                        : (a > b) - (a < b);
}

/* `memory` holds 8 floats a leg. */
static void lay_out(leg_set *set, GArray *legs, double extent, float *memory) {
    size_t count = set->columns.count = legs->len;
    for (size_t i = 0; i < count; i++)
        set->sorted[i] = &g_array_index(legs, ht_leg, i);
    qsort(set->sorted, count, sizeof(ht_leg *), compare_lengths);
    for (size_t axis = 0; axis < HT_MAX_AXES; axis++) {
        float *from = set->columns.from[axis] = memory + 2 * axis * count;
        float *step = set->columns.step[axis] = from + count;
        for (size_t i = 0; i < count; i++) {
            const ht_leg *own = set->sorted[i];
            from[i] = (float)((own->from.at[axis] - set->sorted[0]->from.at[axis]) / extent);
            step[i] = (float)((own->to.at[axis] - own->from.at[axis]) / extent);
        }
    }
    set->columns.length = memory + 6 * count;
    set->distances = memory + 7 * count;
    for (size_t i = 0; i < count; i++)
        set->columns.length[i] = (float)(length_of(set->sorted[i]) / extent);
}

/* A quarter of the usual leg, by length: a wider radius would link legs over 15 degrees apart. */
static double widest_radius(const ht_leg_columns *legs) {
    double rest = 0;
    for (size_t i = 0; i < legs->count; i++)
        rest += legs->length[i] / 2;
    size_t middle = 0;
    while ((rest -= legs->length[middle]) > 0)
        middle++;
    return legs->length[middle] / 4;
}

/* For each leg, how many lie within each of the radii up to `widest`, itself included. */
static int *count_neighbours(const leg_set *set, float widest) {
    size_t count = set->columns.count;
    int *neighbours = g_new0(int, count *RADII);
    float per_radius = RADII / widest;
    for (size_t i = 0; i < count; i++) {
        set->kernels->distances(&set->columns, i, set->distances);
        for (size_t j = i + 1; j < count; j++)
            if (set->distances[j] <= widest) {
                int ring = (int)MIN(set->distances[j] * per_radius, RADII - 1);
                neighbours[i * RADII + ring]++;
                neighbours[j * RADII + ring]++;
            }
        neighbours[i * RADII]++;
        for (int ring = 1; ring < RADII; ring++)
            neighbours[i * RADII + ring] += neighbours[i * RADII + ring - 1];
    }
    return neighbours;
}

/* The ring at which the numbers of neighbours are the most uneven, by their entropy: a radius that
 * is too small or too large makes them all alike. */
static int most_telling_ring(const int *neighbours, size_t count, int least) {
    int best = RADII - 1;
    double lowest = INFINITY;
    for (int ring = 0; ring < RADII; ring++) {
        double total = 0, weighted = 0;
        for (size_t i = 0; i < count; i++) {
            total += neighbours[i * RADII + ring];
            weighted += neighbours[i * RADII + ring] * log(neighbours[i * RADII + ring]);
        }
        double entropy = log(total) - weighted / total;
        if (total >= least * (double)count && entropy < lowest) {
            lowest = entropy;
            best = ring;
        }
    }
    return best;
}

static int root_of(int *parents, int index) {
    while (parents[index] != index)
        index = parents[index] = parents[parents[index]];
    return index;
}

static void join(int *parents, int first, int second) {
    int root = root_of(parents, first);
    parents[root_of(parents, second)] = root;
}

static void join_cores(const leg_set *set, const bool *is_core, float radius) {
    int count = (int)set->columns.count;
    g_autofree int *parents = g_new(int, count);
    g_autofree float *nearest = g_new(float, count);
    for (int i = 0; i < count; i++)
        parents[i] = i, nearest[i] = INFINITY;
    for (int i = 0; i < count; i++) {
        set->kernels->distances(&set->columns, i, set->distances);
        for (int j = i + 1; j < count; j++) {
            if (!(set->distances[j] <= radius) || !(is_core[i] || is_core[j]))
                continue;
            int border = is_core[i] ? j : i;
            if (is_core[border]) {
                join(parents, i, j);
            } else if (set->distances[j] < nearest[border]) {
                nearest[border] = set->distances[j];
                parents[border] = i + j - border;
            }
        }
    }
    for (int i = 0; i < count; i++)
        set->sorted[i]->cluster =
            is_core[i] || isfinite(nearest[i]) ? root_of(parents, i) : HT_NO_CLUSTER;
}

/* Short legs at the common start chain reaches to the left to those to the right, and the
 * representative of both would run where no one went. So in a cluster without one direction, the
 * shortest cores cease to be cores. Returns whether any did. */
static bool thin_crooked(const leg_set *set, bool *is_core) {
    typedef struct {
        ht_spot sum;
        double length, surplus;
    } tally;
    size_t count = set->columns.count;
    g_autofree tally *tallies = g_new0(tally, count);
    for (size_t i = 0; i < count; i++)
        if (is_core[i]) {
            const ht_leg *leg = set->sorted[i];
            tally *own = &tallies[leg->cluster];
            own->sum = ht_spot_add(own->sum, 1, ht_spot_step(leg->from, leg->to));
            own->length += length_of(leg);
            own->surplus += THINNED_SHARE;
        }
    bool thinned = false;
    for (size_t i = count; i-- > 0;) {
        tally *own = is_core[i] ? &tallies[set->sorted[i]->cluster] : NULL;
        if (own && ht_spot_length(own->sum) < LEAST_ALIGNMENT * own->length &&
            own->surplus-- > 1e-6) {
            is_core[i] = false;
            thinned = true;
        }
    }
    return thinned;
}

void ht_group_legs(GArray *legs, size_t path_count, double extent, ht_subpath_settings *chosen) {
    size_t count = legs->len;
    g_autofree ht_leg **sorted = g_new(ht_leg *, count);
    g_autofree float *memory = g_new(float, 8 * count);
    leg_set set = {sorted, .kernels = HT_SELECT_KERNELS(ht_leg_kernel_table, ht_cpu_best_isa())};
    lay_out(&set, legs, extent, memory);
    if (chosen->least_paths == 0)
        chosen->least_paths = MAX(FEWEST_PATHS, (int)(LEAST_SHARE_OF_PATHS * (double)path_count));
    double widest = isnan(chosen->radius) ? widest_radius(&set.columns) : chosen->radius / extent;
    g_autofree int *neighbours = count_neighbours(&set, (float)widest);
    int ring = isnan(chosen->radius) ? most_telling_ring(neighbours, count, chosen->least_paths)
                                     : RADII - 1;
    double radius = widest * (ring + 1) / RADII;
    chosen->radius = radius * extent;
    g_autofree bool *is_core = g_new(bool, count);
    for (size_t i = 0; i < count; i++)
        is_core[i] = neighbours[i * RADII + ring] >= chosen->least_paths;
    do
        join_cores(&set, is_core, (float)radius);
    while (thin_crooked(&set, is_core));
}
