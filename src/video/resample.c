#include "video/resample.h"

/* Column by column, so that each position is worked out once. */
void ht_image_resample_columns(const ht_image *source, double first, double step,
                               const ht_image *target, int plane) {
    const int rows_in_cache = 16;
    for (int top = 0; top < target->height; top += rows_in_cache) {
        int bottom = MIN(top + rows_in_cache, target->height);
        for (int x = 0; x < target->width; x++) {
            double position = CLAMP(first + x * step, 0, source->width - 1);
            int left = (int)position, right = MIN(left + 1, source->width - 1);
            float share = (float)(position - left);
            for (int y = top; y < bottom; y++) {
                const float *in = ht_image_row(source, plane, y);
                ht_image_row(target, plane, y)[x] = in[left] + (in[right] - in[left]) * share;
            }
        }
    }
}
