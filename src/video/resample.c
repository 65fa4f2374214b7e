#include "video/resample.h"

#include <stdint.h>
#include <string.h>

static int clamp_index(int64_t index, int count) {
    return (int)CLAMP(index, 0, count - 1);
}

ht_rect ht_rect_clamp(ht_rect region, int width, int height) {
    int left = clamp_index(region.x, width), top = clamp_index(region.y, height);
    int right = clamp_index((int64_t)region.x + region.width - 1, width);
    int bottom = clamp_index((int64_t)region.y + region.height - 1, height);
    return (ht_rect){left, top, right - left + 1, bottom - top + 1};
}

static void fill(float *values, int count, float value) {
    for (int i = 0; i < count; i++)
        values[i] = value;
}

void ht_image_extend(const ht_image *source, ht_rect held, ht_rect region, int inset,
                     ht_image *target) {
    ht_image_shape(target, region.width, region.height, source->planes);
    int before = clamp_index((int64_t)held.x - region.x, region.width + 1);
    int copied = MIN(held.width, region.width - before), after = region.width - before - copied;
    for (int plane = 0; plane < source->planes; plane++) {
        for (int y = 0; y < region.height; y++) {
            int64_t row = (int64_t)region.y + y - held.y;
            row = row < 0 ? inset : row >= held.height ? held.height - 1 - inset : row;
            const float *in = ht_image_row(source, plane, clamp_index(row, held.height));
            float *out = ht_image_row(target, plane, y);
            fill(out, before, in[clamp_index(inset, held.width)]);
            memcpy(out + before, in, (size_t)copied * sizeof *out);
            fill(out + before + copied, after, in[clamp_index(held.width - 1 - inset, held.width)]);
        }
    }
}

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
