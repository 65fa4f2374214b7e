/* The features that correlation filters work on: a patch pooled into cells of 2 by 2 samples. */
#ifndef HT_TRACKERS_CHANNELS_H
#define HT_TRACKERS_CHANNELS_H

#include "trackers/patch.h"

enum {
    HT_CELL_SIDE = HT_PATCH_SIDE / 2,
    HT_CELL_AREA = HT_CELL_SIDE * HT_CELL_SIDE
};

typedef struct {
    alignas(64) float at[HT_CELL_AREA];
} ht_cells;

/* Complex values, or two real channels as their two parts. One transform then serves both, and the
 * real part of a complex correlation is the sum of the two channels' correlations. */
typedef struct {
    alignas(64) float at[HT_CELL_AREA][2];
} ht_cell_pairs;

enum {
    HT_GRADIENT_PAIRS = 3, /* a histogram of six unsigned gradient directions (HOG) */
    HT_BRIGHTNESS_PAIR = HT_GRADIENT_PAIRS, /* brightness and edge strength */
    HT_COLOUR_PAIR,                         /* only in colour footage */
    HT_MOST_PAIRS,
};

typedef struct {
    ht_cell_pairs pair[HT_MOST_PAIRS];
} ht_channels;

typedef struct {
    void (*describe)(const ht_picture *picture, int planes, ht_channels *channels);
} ht_channel_kernel_table;

HT_DECLARE_KERNELS(ht_channel_kernel_table, ht_channel_kernels);

static inline int ht_channel_pairs(int planes) {
    return planes > 1 ? HT_MOST_PAIRS : HT_COLOUR_PAIR;
}

#endif
