/* Trackers work on patches: square grids of samples cut from a frame at some place, size and
 * angle. All patches have the same number of samples, so cost does not grow with the picture. */
#ifndef HT_TRACKERS_PATCH_H
#define HT_TRACKERS_PATCH_H

#include "core/cpu.h"
#include "core/image.h"

#include <stdalign.h>

enum {
    HT_PATCH_SIDE = 64,
    HT_PATCH_AREA = HT_PATCH_SIDE * HT_PATCH_SIDE
};
#define HT_PATCH_CENTRE ((HT_PATCH_SIDE - 1) / 2.0F)

/* Stored row after row. */
typedef struct {
    alignas(64) float at[HT_PATCH_AREA];
} ht_patch;

/* Brightness, then the two colour differences; grey footage fills only the first. */
typedef struct {
    ht_patch plane[3];
} ht_picture;

/* Where a patch lies in an image: its first sample, and the step to the next along a row. The step
 * to the next row is that one turned by a right angle. */
typedef struct {
    float x, y, step_x, step_y;
} ht_grid;

typedef struct {
    /* Each pixel of `small`, already shaped, becomes the mean of a square of `large`, which is
     * spoilt. */
    void (*shrink)(ht_image *large, int factor, ht_image *small);
    /* Bilinear. The grid must lie inside the image, a pixel short of its right and lower edges. */
    void (*sample)(const ht_image *image, ht_grid grid, ht_picture *picture);
    /* Weights 1 2 1 along both axes, between samples `reach` apart; zero beyond the edges. */
    void (*blur)(ht_patch *patch, int reach);
    /* As red, green and blue from 0 to 1, in an image whose rows have `width` pixels. */
    void (*store_rgb)(const ht_picture *picture, int width, float *rgb);
} ht_patch_kernel_table;

HT_DECLARE_KERNELS(ht_patch_kernel_table, ht_patch_kernels);

#endif
