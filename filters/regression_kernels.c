/* Each vector lane fits around one sample, so neighbours are read once for all lanes and axes, and
 * the normal equations are solved in vectors too.
 *
 * Wide windows take a short cut that is exact. On either side of its centre, tricube times u^4 is a
 * polynomial of degree 13, so its sum over a block of samples equals a weighted sum over 14
 * Chebyshev nodes in that block. With blocks of about sqrt(k) samples, a window of k samples costs
 * about sqrt(k). */
#include "filters/regression_kernels.h"

#include "core/vector.h"

#include <math.h>

enum {
    LANES = HT_DOUBLE_LANES,
    NODES = 14,
    MIN_BLOCK = 32,
};

/* Samples, or the nodes that stand for them. Only nodes are written through these. */
typedef struct {
    double *time, *mass;
    double *weighted[HT_MAX_AXES]; /* mass times position */
} source_set;

typedef struct {
    source_set samples;
    source_set nodes; /* NODES for each block, timed from the block's first sample */
    size_t block_size, block_count;
} source_index;

/* With u = (time - centre) / radius and y measured from the centre sample's position. */
typedef struct {
    ht_doubles centre, inverse_radius, origin[HT_MAX_AXES];
    ht_doubles moment[5];               /* sums of weight * u^p */
    ht_doubles product[HT_MAX_AXES][3]; /* sums of weight * u^p * y */
} window_sums;

static inline ht_doubles broadcast(double value) {
    return value - (ht_doubles){0};
}

/* Lanes past the end repeat the last value. */
static inline ht_doubles load_some(const double *values, size_t count) {
    if (count >= LANES)
        return ht_load_doubles(values);
    ht_doubles result = broadcast(values[count - 1]);
    memcpy(&result, values, count * sizeof *values);
    return result;
}

static inline void store_some(double *values, size_t count, ht_doubles result) {
    if (count >= LANES)
        ht_store_doubles(values, result);
    else
        memcpy(values, &result, count * sizeof *values);
}

/* Lagrange's basis on `node`, but for each polynomial's constant factor. */
static inline void unscaled_basis(const double *node, ht_doubles place, ht_doubles *basis) {
    ht_doubles before = broadcast(1), after = broadcast(1);
    for (int n = 0; n < NODES; n++) {
        basis[n] = before;
        before *= place - node[n];
    }
    for (int n = NODES - 1; n >= 0; n--) {
        basis[n] *= after;
        after *= place - node[n];
    }
}

static void summarise_block(const source_index *index, size_t block, int axes, const double *node,
                            const double *scale) {
    const source_set *samples = &index->samples, *nodes = &index->nodes;
    size_t first = block * index->block_size, end = first + index->block_size;
    double start = samples->time[first], span = samples->time[end - 1] - start;
    ht_doubles mass[NODES] = {0}, weighted[HT_MAX_AXES][NODES] = {0}, basis[NODES];
    for (size_t i = first; i < end; i += LANES) {
        unscaled_basis(node, (ht_load_doubles(samples->time + i) - start) / (span > 0 ? span : 1),
                       basis);
        for (int n = 0; n < NODES; n++)
            mass[n] += basis[n] * ht_load_doubles(samples->mass + i);
        for (int axis = 0; axis < axes; axis++)
            for (int n = 0; n < NODES; n++)
                weighted[axis][n] += basis[n] * ht_load_doubles(samples->weighted[axis] + i);
    }
    for (int n = 0; n < NODES; n++) {
        nodes->time[block * NODES + n] = node[n] * span;
        nodes->mass[block * NODES + n] = ht_sum_doubles(mass[n]) * scale[n];
        for (int axis = 0; axis < axes; axis++)
            nodes->weighted[axis][block * NODES + n] = ht_sum_doubles(weighted[axis][n]) * scale[n];
    }
}

static void summarise_blocks(const source_index *index, int axes) {
    double node[NODES], scale[NODES];
    for (int n = 0; n < NODES; n++)
        node[n] = 0.5 - 0.5 * cos(G_PI * (n + 0.5) / NODES);
    for (int n = 0; n < NODES; n++) {
        ht_doubles basis[NODES];
        unscaled_basis(node, broadcast(node[n]), basis);
        scale[n] = 1 / basis[n][0];
    }
    for (size_t block = 0; block < index->block_count; block++)
        summarise_block(index, block, axes, node, scale);
}

/* Inlined with a constant `axes`, which keeps the sums in registers. */
G_ALWAYS_INLINE static inline void add_sources(window_sums *sums, const source_set *sources,
                                               size_t first, size_t end, double start, int axes) {
    ht_doubles centre = sums->centre - start;
    for (size_t i = first; i < end; i++) {
        ht_doubles u = (sources->time[i] - centre) * sums->inverse_radius, square = u * u;
        ht_doubles root = 1 - square * ht_abs_doubles(u);
        root = ht_select_doubles(root > 0, root, broadcast(0));
        ht_doubles weight = root * root * root, linear = weight * u, quadratic = weight * square;
        double mass = sources->mass[i];
        ht_doubles massive = quadratic * mass;
        sums->moment[0] += weight * mass;
        sums->moment[1] += linear * mass;
        sums->moment[2] += massive;
        sums->moment[3] += massive * u;
        sums->moment[4] += massive * square;
        for (int axis = 0; axis < axes; axis++) {
            ht_doubles y = sources->weighted[axis][i] - mass * sums->origin[axis];
            sums->product[axis][0] += weight * y;
            sums->product[axis][1] += linear * y;
            sums->product[axis][2] += quadratic * y;
        }
    }
}

/* Adds the samples from `first` to before `end`. Blocks stand in where every lane's weight is one
 * polynomial: inside all the windows, and to one side of all the centres. */
G_ALWAYS_INLINE static inline void add_window(window_sums *sums, const source_index *index,
                                              size_t first, size_t end, double inner_start,
                                              double inner_end, int axes) {
    const double *time = index->samples.time;
    size_t size = index->block_size;
    if (index->block_count)
        for (size_t block = (first + size - 1) / size; (block + 1) * size <= end; block++) {
            double from = time[block * size], to = time[(block + 1) * size - 1];
            if (from < inner_start || to > inner_end ||
                (to > sums->centre[0] && from < sums->centre[LANES - 1]))
                continue;
            add_sources(sums, &index->samples, first, block * size, 0, axes);
            add_sources(sums, &index->nodes, block * NODES, (block + 1) * NODES, from, axes);
            first = (block + 1) * size;
        }
    add_sources(sums, &index->samples, first, end, 0, axes);
}

/* Solves in polynomials that are orthogonal under the weights, so that the line is the parabola's
 * first two terms, and each term can be dropped where the samples do not determine it. */
G_ALWAYS_INLINE static inline void solve(const window_sums *sums, const ht_regression *regression,
                                         size_t at, int axes) {
    const ht_doubles zero = {0}, one = broadcast(1), *moment = sums->moment;
    ht_longs has_mass = moment[0] > 1e-12;
    ht_doubles share = 1 / ht_select_doubles(has_mass, moment[0], one);
    ht_doubles mean = moment[1] * share, second = moment[2] * share, third = moment[3] * share;
    ht_doubles variance = second - mean * mean;
    ht_longs has_line = has_mass & (variance > 1e-13 * second) & (second > 1e-20);
    ht_longs has_value = has_line | (has_mass & (second <= 1e-20));
    ht_doubles per_variance = ht_select_doubles(has_line, 1 / variance, zero);
    ht_doubles skew = third - mean * second, lean = skew * per_variance;
    ht_doubles bend = moment[4] * share - second * second - skew * lean;
    ht_doubles per_bend = ht_select_doubles(has_line & (bend > 1e-7), 1 / bend, zero);
    size_t left = regression->fitted.count - at;
    for (int axis = 0; axis < axes; axis++) {
        const ht_doubles *product = sums->product[axis];
        ht_doubles level = product[0] * share;
        ht_doubles slope = (product[1] * share - mean * level) * per_variance;
        ht_doubles curve = (product[2] * share - second * level - skew * slope) * per_bend;
        ht_doubles value = level - mean * slope;
        if (regression->degree == 2)
            value += curve * (lean * mean - second);
        store_some(regression->fitted.position[axis] + at, left,
                   sums->origin[axis] + ht_select_doubles(has_value, value, zero));
        double *velocity = regression->fitted.velocity[axis] + at;
        ht_doubles rate = (slope - curve * lean) * sums->inverse_radius;
        if (regression->robustness)
            rate = ht_select_doubles(has_line & (bend > 1e-3), rate, load_some(velocity, left));
        store_some(velocity, left, rate);
    }
}

G_ALWAYS_INLINE static inline void fit_axes(const ht_regression *regression,
                                            const source_index *index, int axes) {
    const double *time = index->samples.time;
    size_t count = regression->fitted.count, first = 0, end = 0;
    for (size_t at = 0; at < count; at += LANES) {
        ht_doubles radius = load_some(regression->radius_seconds + at, count - at);
        window_sums sums = {.centre = load_some(time + at, count - at),
                            .inverse_radius = 1 / radius};
        for (int axis = 0; axis < axes; axis++)
            sums.origin[axis] = load_some(regression->measured[axis] + at, count - at);
        ht_doubles starts = sums.centre - radius, ends = sums.centre + radius;
        double start = starts[0], inner_start = start, stop = ends[0], inner_end = stop;
        for (int lane = 1; lane < LANES; lane++) {
            start = MIN(start, starts[lane]);
            inner_start = MAX(inner_start, starts[lane]);
            stop = MAX(stop, ends[lane]);
            inner_end = MIN(inner_end, ends[lane]);
        }
        while (first > 0 && time[first - 1] >= start)
            first--;
        while (time[first] < start)
            first++;
        while (end < count && time[end] <= stop)
            end++;
        add_window(&sums, index, first, end, inner_start, inner_end, axes);
        solve(&sums, regression, at, axes);
    }
}

/* Gives the memory that it takes, which the caller frees. */
static double *weigh_samples(const ht_regression *regression, source_set *samples) {
    size_t count = regression->fitted.count;
    const double *robustness = regression->robustness;
    double *memory = g_new(double, robustness ? count * regression->fitted.axes : count);
    samples->time = (double *)regression->fitted.time_seconds;
    samples->mass = robustness ? (double *)robustness : memory;
    for (size_t i = 0; !robustness && i < count; i++)
        memory[i] = 1;
    for (int axis = 0; axis < regression->fitted.axes; axis++) {
        const double *measured = regression->measured[axis];
        samples->weighted[axis] = robustness ? memory + axis * count : (double *)measured;
        for (size_t i = 0; robustness && i < count; i++)
            samples->weighted[axis][i] = robustness[i] * measured[i];
    }
    return memory;
}

static void fit(const ht_regression *regression) {
    const double *time = regression->fitted.time_seconds;
    size_t count = regression->fitted.count;
    int axes = regression->fitted.axes;
    double covered = 2 * regression->radius_seconds[count / 2] / (time[count - 1] - time[0]);
    size_t block_size = (size_t)(2.5 * sqrt(MIN(covered, 1) * (double)count)) / 8 * 8;
    source_index index = {.block_size = block_size,
                          .block_count = block_size >= MIN_BLOCK ? count / block_size : 0};
    size_t node_count = index.block_count * NODES;
    G_GNUC_UNUSED g_autofree double *weights = weigh_samples(regression, &index.samples);
    g_autofree double *nodes = g_new(double, (2 + axes) * node_count + 1);
    index.nodes = (source_set){nodes, .mass = nodes + node_count};
    for (int axis = 0; axis < axes; axis++)
        index.nodes.weighted[axis] = nodes + (2 + axis) * node_count;
    if (index.block_count)
        summarise_blocks(&index, axes);
    if (axes == 1)
        fit_axes(regression, &index, 1);
    else if (axes == 2)
        fit_axes(regression, &index, 2);
    else
        fit_axes(regression, &index, 3);
}

const ht_regression_kernels HT_KERNEL_TABLE(ht_regression_kernel_table) = {.fit = fit};
