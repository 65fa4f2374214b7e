#include "core/image.h"

#include <stdint.h>
#include <string.h>

void ht_image_shape(ht_image *image, int width, int height, int planes) {
    int stride = (width + HT_ROW_FLOATS - 1) / HT_ROW_FLOATS * HT_ROW_FLOATS;
    size_t plane_size = (size_t)stride * (size_t)height;
    size_t needed = plane_size * (size_t)planes + HT_ROW_FLOATS;
    if (needed > image->capacity) {
        ht_image_clear(image);
        image->plane[0] = g_aligned_alloc0(needed, sizeof(float), HT_ROW_FLOATS * sizeof(float));
        image->capacity = needed;
    }
    image->width = width;
    image->height = height;
    image->planes = planes;
    image->stride = stride;
    for (int plane = 1; plane < 3; plane++)
        image->plane[plane] = plane < planes ? image->plane[0] + plane_size * (size_t)plane : NULL;
}

void ht_image_clear(ht_image *image) {
    g_aligned_free(image->plane[0]);
    *image = (ht_image){0};
}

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
