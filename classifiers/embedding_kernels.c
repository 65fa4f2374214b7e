/* Each lane sums for a point of its own, so the order of summing is the same at any width. */
#include "classifiers/embedding_kernels.h"

#include "core/vector.h"

enum {
    SIDE_BY_SIDE = 2 /* vectors, to hide the latency of the sums */
};

static void squared_distances(const double *const queries[HT_DISTANCE_QUERIES],
                              const double *blocks, size_t block_count, size_t columns,
                              double *squares) {
    size_t count = block_count * HT_DISTANCE_BLOCK;
    for (size_t first = 0; first < count; first += SIDE_BY_SIDE * HT_DOUBLE_LANES) {
        size_t within = first % HT_DISTANCE_BLOCK;
        const double *others = blocks + (first - within) * columns + within;
        ht_doubles sums[HT_DISTANCE_QUERIES][SIDE_BY_SIDE] = {{{0}}};
        for (size_t column = 0; column < columns; column++, others += HT_DISTANCE_BLOCK)
            for (int query = 0; query < HT_DISTANCE_QUERIES; query++)
                for (int i = 0; i < SIDE_BY_SIDE; i++) {
                    ht_doubles step =
                        ht_load_doubles(others + i * HT_DOUBLE_LANES) - queries[query][column];
                    sums[query][i] += step * step;
                }
        for (int query = 0; query < HT_DISTANCE_QUERIES; query++)
            for (int i = 0; i < SIDE_BY_SIDE; i++)
                ht_store_doubles(squares + query * count + first + i * HT_DOUBLE_LANES,
                                 sums[query][i]);
    }
}

static inline void pull(const ht_places *places, size_t first, const ht_links *links, size_t lane,
                        ht_forces *forces) {
    ht_floats x = ht_load_floats(places->x + first), y = ht_load_floats(places->y + first);
    ht_floats sum_x = {0}, sum_y = {0};
    for (size_t at = lane; at < links->length * HT_FORCE_BLOCK; at += HT_FORCE_BLOCK) {
        ht_floats other_x, other_y;
        for (int i = 0; i < HT_FLOAT_LANES; i++) {
            other_x[i] = places->x[links->others[at + i]];
            other_y[i] = places->y[links->others[at + i]];
        }
        ht_floats dx = x - other_x, dy = y - other_y;
        ht_floats strength = ht_load_floats(links->weights + at) / (1 + dx * dx + dy * dy);
        sum_x += strength * dx;
        sum_y += strength * dy;
    }
    ht_store_floats(forces->pull_x + lane, sum_x);
    ht_store_floats(forces->pull_y + lane, sum_y);
}

static inline void push(const ht_places *places, size_t first, size_t lane, ht_forces *forces) {
    ht_floats x = ht_load_floats(places->x + first), y = ht_load_floats(places->y + first);
    ht_floats sum_x = {0}, sum_y = {0}, sum = {0};
    for (size_t other = 0; other < places->count; other++) {
        ht_floats dx = x - places->x[other], dy = y - places->y[other];
        ht_floats closeness = 1 / (1 + dx * dx + dy * dy), strength = closeness * closeness;
        sum += closeness;
        sum_x += strength * dx;
        sum_y += strength * dy;
    }
    ht_store_floats(forces->push_x + lane, sum_x);
    ht_store_floats(forces->push_y + lane, sum_y);
    ht_store_floats(forces->closeness + lane, sum);
}

static void sum_forces(const ht_places *places, size_t block, const ht_links *links,
                       ht_forces *forces) {
    for (size_t lane = 0; lane < HT_FORCE_BLOCK; lane += HT_FLOAT_LANES) {
        pull(places, block * HT_FORCE_BLOCK + lane, links, lane, forces);
        push(places, block * HT_FORCE_BLOCK + lane, lane, forces);
    }
}

const ht_embedding_kernels HT_KERNEL_TABLE(ht_embedding_kernel_table) = {squared_distances,
                                                                         sum_forces};
