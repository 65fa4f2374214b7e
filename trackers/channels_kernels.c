/* Histograms of oriented gradients (Dalal and Triggs 2005), with two changes that keep every step
 * in vectors: a gradient votes for a direction by its projection on that direction, so no angle is
 * computed; and contrast is normalised per cell by the gradient energy around it. */
#include "core/vector.h"
#include "trackers/channels.h"

#include <math.h>

enum {
    SIDE = HT_PATCH_SIDE,
    AREA = HT_PATCH_AREA,
    CELLS = HT_CELL_SIDE
};

static const float COSINE[] = {1, 0.8660254F, 0.5F, 0, -0.5F, -0.8660254F};
static const float SINE[] = {0, 0.5F, 0.8660254F, 1, 0.8660254F, 0.5F};

/* Floors, in grey levels, keep the noise of flat areas from being scaled up into features. */
static const float GRADIENT_FLOOR = 6, BRIGHTNESS_FLOOR = 8, COLOUR_FLOOR = 3;
/* Skin differs from most backgrounds more steadily in colour than in brightness. */
static const float COLOUR_GRADIENT_GAIN = 3, COLOUR_WEIGHT = 0.4F;
static const float BRIGHTNESS_WEIGHT_IN_GREY = 0.3F, BRIGHTNESS_WEIGHT_IN_COLOUR = 0.1F;

static void pool(const ht_patch *patch, ht_cells *cells) {
    for (int row = 0; row < CELLS; row++) {
        const float *restrict source = patch->at + 2 * row * SIDE;
        float *restrict target = cells->at + row * CELLS;
        for (int i = 0; i < CELLS; i++)
            target[i] = (source[2 * i] + source[2 * i + 1] + source[SIDE + 2 * i] +
                         source[SIDE + 2 * i + 1]) /
                        4;
    }
}

typedef struct {
    ht_patch across, down, size;
} gradients;

/* Takes each sample's gradient from the plane where it is steepest. */
static void find_gradients(const ht_picture *picture, int planes, gradients *restrict found) {
    memset(found, 0, sizeof *found);
    for (int plane = 0; plane < planes; plane++) {
        const float *restrict value = picture->plane[plane].at;
        float gain = plane ? COLOUR_GRADIENT_GAIN : 1;
        for (int i = SIDE; i < AREA - SIDE; i++) {
            float inside = (unsigned)(i % SIDE - 1) < SIDE - 2 ? gain : 0;
            float across = inside * (value[i + 1] - value[i - 1]);
            float down = inside * (value[i + SIDE] - value[i - SIDE]);
            float squared = across * across + down * down, best = found->size.at[i];
            float best_across = found->across.at[i], best_down = found->down.at[i];
            found->across.at[i] = squared > best ? across : best_across;
            found->down.at[i] = squared > best ? down : best_down;
            found->size.at[i] = squared > best ? squared : best;
        }
    }
    for (int i = 0; i < AREA; i++)
        found->size.at[i] = sqrtf(found->size.at[i]);
}

/* One over the gradient size around each cell. */
static void find_contrast_gains(const ht_cells *size, ht_cells *restrict gains) {
    const float *at = size->at;
    memset(gains, 0, sizeof *gains);
    for (int i = CELLS; i < HT_CELL_AREA - CELLS; i++) {
        float around = at[i - 1] + at[i + 1] + at[i - CELLS] + at[i + CELLS];
        gains->at[i] = 1 / (at[i] / 2 + around / 8 + GRADIENT_FLOOR);
    }
}

static void vote(const gradients *found, int direction, const ht_cells *gains, ht_cells *cells) {
    const float least = 0.7F; /* the cosine of 45 degrees: votes fade to nothing there */
    ht_patch votes;
    for (int i = 0; i < AREA; i++) {
        float along = found->across.at[i] * COSINE[direction] + found->down.at[i] * SINE[direction];
        float excess = fabsf(along) - least * found->size.at[i];
        votes.at[i] = excess > 0 ? excess / (1 - least) : 0;
    }
    pool(&votes, cells);
    for (int i = 0; i < HT_CELL_AREA; i++)
        cells->at[i] *= gains->at[i];
}

static float mean_of(const ht_cells *cells) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < HT_CELL_AREA; i++)
        sum += cells->at[i];
    return sum / HT_CELL_AREA;
}

/* Removes the mean and scales to `weight` times the spread, or the floor if that is more. */
static void standardise(ht_cells *cells, float floor, float weight) {
    float mean = mean_of(cells), squares = 0;
#pragma omp simd reduction(+ : squares)
    for (int i = 0; i < HT_CELL_AREA; i++)
        squares += (cells->at[i] - mean) * (cells->at[i] - mean);
    float gain = weight / sqrtf(squares / HT_CELL_AREA + floor * floor);
    for (int i = 0; i < HT_CELL_AREA; i++)
        cells->at[i] = (cells->at[i] - mean) * gain;
}

static void pack(const ht_cells two[2], ht_cell_pairs *restrict pair) {
    float first_mean = mean_of(&two[0]), second_mean = mean_of(&two[1]);
    for (int i = 0; i < HT_CELL_AREA; i++) {
        pair->at[i][0] = two[0].at[i] - first_mean;
        pair->at[i][1] = two[1].at[i] - second_mean;
    }
}

static void describe(const ht_picture *picture, int planes, ht_channels *channels) {
    gradients found;
    ht_cells size, gains, two[2];
    find_gradients(picture, planes, &found);
    pool(&found.size, &size);
    find_contrast_gains(&size, &gains);
    for (int pair = 0; pair < HT_GRADIENT_PAIRS; pair++) {
        vote(&found, 2 * pair, &gains, &two[0]);
        vote(&found, 2 * pair + 1, &gains, &two[1]);
        pack(two, &channels->pair[pair]);
    }

    pool(&picture->plane[0], &two[0]);
    standardise(&two[0], BRIGHTNESS_FLOOR,
                planes > 1 ? BRIGHTNESS_WEIGHT_IN_COLOUR : BRIGHTNESS_WEIGHT_IN_GREY);
    for (int i = 0; i < HT_CELL_AREA; i++)
        two[1].at[i] = size.at[i] * gains.at[i] / 2;
    pack(two, &channels->pair[HT_BRIGHTNESS_PAIR]);

    if (planes == 1)
        return;
    for (int i = 0; i < 2; i++) {
        pool(&picture->plane[1 + i], &two[i]);
        standardise(&two[i], COLOUR_FLOOR, COLOUR_WEIGHT);
    }
    pack(two, &channels->pair[HT_COLOUR_PAIR]);
}

const ht_channel_kernel_table HT_KERNEL_TABLE(ht_channel_kernels) = {describe};
