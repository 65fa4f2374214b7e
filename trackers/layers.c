/* The first guess at the target's outline: what can be reached from the point without crossing
 * much contrast (a geodesic distance, by raster sweeps), favouring what is near. */
#include "trackers/layers.h"

#include <math.h>

enum {
    SIDE = HT_PATCH_SIDE,
    AREA = HT_PATCH_AREA,
    SWEEPS = 4
};

/* Contrast between neighbours below this is noise, and free to cross. */
static const float FREE_CONTRAST = 0.5F;
/* The distance at which a sample stops looking connected, against the patch's own contrast. */
static const float REACH_IN_CONTRASTS = 0.7F;
/* The guess is weak, so that the first few pixels of real motion overrule it. */
static const float GUESS_STRENGTH = 0.3F;
static const float WINDOW_WIDTH = 30;
static const float CORE_RADIUS = 18;

/* The steps to the neighbours that come earlier in a sweep. */
static const int EARLIER[] = {1, SIDE - 1, SIDE, SIDE + 1};
enum {
    NEIGHBOURS = G_N_ELEMENTS(EARLIER)
};

static float radius_at(int i) {
    int row = i / SIDE, column = i % SIDE;
    float x = (float)column - HT_PATCH_CENTRE, y = (float)row - HT_PATCH_CENTRE;
    return sqrtf(x * x + y * y);
}

/* Of crossing between each sample and the one `step` before it. */
static void find_costs(const ht_layers *layers, int step, ht_patch *restrict cost) {
    *cost = (ht_patch){0};
    for (int plane = 0; plane < layers->planes; plane++) {
        const float *look = layers->look.plane[plane].at;
        for (int i = step; i < AREA; i++)
            cost->at[i] += (look[i] - look[i - step]) * (look[i] - look[i - step]);
    }
    for (int i = step; i < AREA; i++) {
        float contrast = sqrtf(cost->at[i]) - FREE_CONTRAST;
        cost->at[i] = MAX(contrast, 0);
    }
    for (int i = step; i < AREA; i++)
        if (ABS((i - step) % SIDE - i % SIDE) > 1)
            cost->at[i] = INFINITY;
}

static void sweep(const ht_patch costs[NEIGHBOURS], int direction, ht_patch *distance) {
    for (int count = SIDE + 1; count < AREA; count++) {
        int i = direction > 0 ? count : AREA - 1 - count;
        float least = distance->at[i];
        /* The nearest neighbour comes last, since it has only just been worked out. */
        for (int k = NEIGHBOURS - 1; k >= 0; k--) {
            int from = i - direction * EARLIER[k];
            least = MIN(least, distance->at[from] + costs[k].at[MAX(i, from)]);
        }
        distance->at[i] = least;
    }
}

/* Also gives the patch's root-mean-square difference from that colour. */
static float find_centre_colour(ht_layers *layers) {
    enum {
        HALF = 3
    };
    float squares = 0;
    for (int plane = 0; plane < layers->planes; plane++) {
        const float *look = layers->look.plane[plane].at;
        float mean = 0;
        for (int row = SIDE / 2 - HALF; row < SIDE / 2 + HALF; row++)
            for (int column = SIDE / 2 - HALF; column < SIDE / 2 + HALF; column++)
                mean += look[row * SIDE + column] / (4 * HALF * HALF);
        layers->centre_colour[plane] = mean;
        for (int i = 0; i < AREA; i++)
            squares += (look[i] - mean) * (look[i] - mean);
    }
    return sqrtf(squares / AREA + 1);
}

static void fill_windows(ht_layers *layers) {
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            int i = row * SIDE + column;
            int margin = MIN(MIN(row, SIDE - 1 - row), MIN(column, SIDE - 1 - column));
            float wide = radius_at(i) / WINDOW_WIDTH, narrow = radius_at(i) / CORE_RADIUS;
            float fade = CLAMP((float)(margin - 1) / 2, 0, 1);
            layers->window.at[i] = fade * expf(-wide * wide / 2);
            layers->core_window.at[i] = CLAMP(4 * (1 - narrow * narrow), 0, 1);
        }
}

void ht_layers_guess(ht_layers *layers, float sure_radius, float outline_radius) {
    fill_windows(layers);
    float reach = REACH_IN_CONTRASTS * find_centre_colour(layers);
    ht_patch distance, costs[NEIGHBOURS];
    for (int k = 0; k < NEIGHBOURS; k++)
        find_costs(layers, EARLIER[k], &costs[k]);
    for (int i = 0; i < AREA; i++)
        distance.at[i] = radius_at(i) < sure_radius ? 0 : INFINITY;
    for (int pass = 0; pass < SWEEPS; pass++)
        sweep(costs, pass % 2 ? -1 : 1, &distance);
    for (int i = 0; i < AREA; i++) {
        float connected = expf(-distance.at[i] * distance.at[i] / (reach * reach));
        float near = (1 - radius_at(i) / outline_radius) / 2;
        layers->evidence.at[i] = GUESS_STRENGTH * (connected + near);
    }
}
