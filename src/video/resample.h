/* Brings a working image to another width. */
#ifndef HT_VIDEO_RESAMPLE_H
#define HT_VIDEO_RESAMPLE_H

#include "core/image.h"

/* Linear interpolation: column x of the target lies at `first + x * step` in the source. */
void ht_image_resample_columns(const ht_image *source, double first, double step,
                               const ht_image *target, int plane);

#endif
