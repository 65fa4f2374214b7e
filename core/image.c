#include "core/image.h"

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
