/* Moving pixels between working images: past the picture's edges, and to another width. */
#ifndef HT_VIDEO_RESAMPLE_H
#define HT_VIDEO_RESAMPLE_H

#include "core/image.h"

#include <stdbool.h>

/* The pixels of a picture that are nearest to `region`; never empty. */
ht_rect ht_rect_clamp(ht_rect region, int width, int height);

static inline bool ht_rect_equal(ht_rect a, ht_rect b) {
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

/* Shapes `target` to `region` and fills it from `source`, which holds the clamped region, `held`.
 * Beyond that, it repeats the pixels that lie `inset` in from the edge. */
void ht_image_extend(const ht_image *source, ht_rect held, ht_rect region, int inset,
                     ht_image *target);

/* Linear interpolation: column x of the target lies at `first + x * step` in the source. */
void ht_image_resample_columns(const ht_image *source, double first, double step,
                               const ht_image *target, int plane);

#endif
