/* t-distributed stochastic neighbour embedding (van der Maaten and Hinton, 2008): from the first
 * two principal components, gradient descent with momentum and a gain per coordinate, at first with
 * the pull of neighbours exaggerated. The push between all pairs is summed exactly: up to the 5,000
 * rows of a picture, vector instructions make that quick enough to need no Barnes-Hut tree. */
#include "classifiers/tsne.h"

#include "classifiers/affinity.h"
#include "classifiers/pca.h"
#include "core/parallel.h"
#include "core/random.h"

#include <float.h>
#include <math.h>

enum {
    /* Threads are started for every step, so each needs this much work to be worth it. */
    PAIRS_PER_THREAD = 1000000
};

typedef struct {
    int steps;
    float exaggeration, momentum;
} phase;

static const phase phases[] = {{200, 12, 0.5F}, {550, 1, 0.8F}};
static const double usual_perplexity = 30, least_spread = 1e-4;

typedef struct {
    const ht_embedding_kernels *kernels;
    const ht_affinities *affinities;
    ht_places places;
    ht_forces *forces;
    int threads;
} descent;

typedef struct {
    float velocity, gain;
} coordinate;

double ht_tsne_perplexity(size_t rows) {
    return MIN(usual_perplexity, floor((double)(rows - 1) / 3));
}

static void start_places(const ht_matrix *rows, const int *order, ht_places *places) {
    double shares[2], farthest = DBL_MIN;
    g_autoptr(ht_matrix) scores = ht_principal_scores(rows, 2, shares);
    for (size_t i = 0; i < 2 * rows->rows; i++)
        farthest = MAX(farthest, fabs(scores->values[i]));
    for (size_t place = 0; place < rows->rows; place++) {
        places->x[place] = (float)(HT_AT(scores, order[place], 0) / farthest * least_spread);
        places->y[place] = (float)(HT_AT(scores, order[place], 1) / farthest * least_spread);
    }
}

/* Where the rows have no clusters, the exaggerated pull would shrink the picture until rounding had
 * merged its points. */
static void keep_open(ht_places *places) {
    double count = (double)places->count, mean_x = 0, mean_y = 0, squares = 0;
    for (size_t i = 0; i < places->count; i++) {
        mean_x += places->x[i];
        mean_y += places->y[i];
    }
    for (size_t i = 0; i < places->count; i++) {
        double x = places->x[i] - mean_x / count, y = places->y[i] - mean_y / count;
        squares += x * x + y * y;
    }
    double scale = squares > 0 ? MAX(1, least_spread / sqrt(squares / count)) : 1;
    for (size_t i = 0; i < places->count; i++) {
        places->x[i] = (float)((places->x[i] - mean_x / count) * scale);
        places->y[i] = (float)((places->y[i] - mean_y / count) * scale);
    }
}

/* Lets points that lie on one line leave it. */
static void shake(ht_places *places, ht_random *random) {
    for (size_t i = 0; i < places->count; i++) {
        places->x[i] += (float)(least_spread / 100 * ht_random_normal(random));
        places->y[i] += (float)(least_spread / 100 * ht_random_normal(random));
    }
}

static void sum_block(void *context, size_t block, G_GNUC_UNUSED int worker) {
    descent *state = context;
    state->kernels->forces(&state->places, block, &state->affinities->blocks[block],
                           &state->forces[block]);
}

static inline float advance(coordinate *along, float gradient, float momentum, float rate) {
    along->gain = along->velocity * gradient < 0 ? along->gain + 0.2F : along->gain * 0.8F;
    along->gain = MAX(along->gain, 0.01F);
    return along->velocity = momentum * along->velocity - rate * along->gain * gradient;
}

static void take_step(descent *state, const phase *now, coordinate *coordinates) {
    keep_open(&state->places);
    ht_parallel_for(state->affinities->block_count, state->threads, sum_block, state);
    size_t count = state->places.count;
    double closeness = 0;
    for (size_t i = 0; i < count; i++)
        closeness += state->forces[i / HT_FORCE_BLOCK].closeness[i % HT_FORCE_BLOCK] - 1;
    float push = (float)(1 / MAX(closeness, 1e-6));
    /* About the longest step at which the pull does not overshoot. */
    float rate = (float)count / now->exaggeration;
    for (size_t i = 0; i < count; i++) {
        const ht_forces *on = &state->forces[i / HT_FORCE_BLOCK];
        size_t lane = i % HT_FORCE_BLOCK;
        float along_x = now->exaggeration * on->pull_x[lane] - push * on->push_x[lane];
        float along_y = now->exaggeration * on->pull_y[lane] - push * on->push_y[lane];
        state->places.x[i] += advance(&coordinates[2 * i], along_x, now->momentum, rate);
        state->places.y[i] += advance(&coordinates[2 * i + 1], along_y, now->momentum, rate);
    }
}

ht_matrix *ht_tsne(const ht_matrix *rows, int threads) {
    size_t count = rows->rows;
    g_auto(ht_affinities) affinities = ht_affinities_make(rows, ht_tsne_perplexity(count), threads);
    size_t padded = affinities.block_count * HT_FORCE_BLOCK;
    g_autofree float *x = g_new0(float, padded), *y = g_new0(float, padded);
    g_autofree ht_forces *forces = g_new(ht_forces, affinities.block_count);
    g_autofree coordinate *coordinates = g_new(coordinate, 2 * count);
    descent state = {HT_SELECT_KERNELS(ht_embedding_kernel_table, ht_cpu_best_isa()),
                     &affinities,
                     {x, y, count},
                     forces,
                     (int)CLAMP(count * count / PAIRS_PER_THREAD, 1, (size_t)threads)};
    start_places(rows, affinities.rows, &state.places);
    ht_random random = ht_random_stream(0, 0);
    for (const phase *now = phases; now < phases + G_N_ELEMENTS(phases); now++) {
        shake(&state.places, &random);
        for (size_t i = 0; i < 2 * count; i++)
            coordinates[i] = (coordinate){.gain = 1};
        for (int step = 0; step < now->steps; step++)
            take_step(&state, now, coordinates);
    }
    ht_matrix *picture = ht_matrix_new(count, 2);
    for (size_t place = 0; place < count; place++) {
        HT_AT(picture, affinities.rows[place], 0) = x[place];
        HT_AT(picture, affinities.rows[place], 1) = y[place];
    }
    return picture;
}
