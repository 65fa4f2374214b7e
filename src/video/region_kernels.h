/* The inner loops of reading a region. Each fills plane `plane` of a target that is already shaped,
 * and may write over the padding of its rows. */
#ifndef HT_VIDEO_REGION_KERNELS_H
#define HT_VIDEO_REGION_KERNELS_H

#include "core/cpu.h"
#include "core/image.h"

#include <stdint.h>

/* A sample lies in a little-endian unit of 1 to 4 bytes, and the units of a row are adjacent.
 * Its value is ((unit >> shift) & mask) * gain + offset, kept within `lowest` and `highest`. */
typedef struct {
    int unit_bytes, shift, mask;
    float gain, offset, lowest, highest;
} ht_sample_code;

enum {
    HT_CHANGE_ROWS = 4
};

typedef struct {
    /* Reads no byte beyond the units asked for. */
    void (*unpack)(const uint8_t *units, ptrdiff_t stride_bytes, const ht_sample_code *code,
                   const ht_image *target, int plane);
    /* Linear interpolation: column x of the target lies at `first + x / 2` in the source, which has
     * two columns more than that needs. `first` is from 0 to below 1. */
    void (*double_width)(const ht_image *source, float first, const ht_image *target, int plane);
    /* Linear interpolation: row y lies at `first + y * step`. */
    void (*resample_rows)(const ht_image *source, float first, float step, const ht_image *target,
                          int plane);
    /* These fill all planes. The mosaic has a margin of one pixel, and red at the target's columns
     * and rows of the given parity. */
    void (*demosaic)(const ht_image *mosaic, int red_column, int red_row, const ht_image *rgb);
    void (*blur_mosaic)(const ht_image *mosaic, const ht_image *target); /* brightness only */
    void (*from_rgb)(const ht_image *rgb, const ht_image *target);
    /* Reverses the source's columns and rows as asked, then swaps the two if asked. */
    void (*turn)(const ht_image *source, gboolean reverse_columns, gboolean reverse_rows,
                 gboolean swap, const ht_image *target, int plane);
    /* Takes in the levels that all corners of a 3 x 3 block reach: so not those of hot pixels, and
     * each colour of a mosaic on its own. */
    void (*widen_range)(const ht_image *image, float *lowest, float *highest);
    /* The largest sum of absolute differences over HT_CHANGE_ROWS rows of one column, once
     * flicker is allowed for. */
    float (*greatest_change)(const ht_image *before, const ht_image *after);
} ht_region_kernels;

HT_DECLARE_KERNELS(ht_region_kernels, ht_region_kernel_table);

#endif
