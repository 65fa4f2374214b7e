#ifndef HT_CORE_IMAGE_H
#define HT_CORE_IMAGE_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    int x, y, width, height;
} ht_rect;

/* Rows are padded to this many floats, so a kernel may run whole vectors over a row's end. */
enum {
    HT_ROW_FLOATS = 16
};

/* A working copy of part of a picture. Plane 0 is brightness, 0 to 255 at any bit depth. Planes 1
 * and 2, when there are three, are blue and red colour difference at full resolution, -128 to 128.
 */
typedef struct {
    int width, height, planes;
    int stride; /* floats from one row to the next */
    float *plane[3];
    size_t capacity;
} ht_image;

/* Gives a zeroed or used image this shape, with finite but meaningless content. Allocates only when
 * the image has never been this large. */
void ht_image_shape(ht_image *image, int width, int height, int planes);
void ht_image_clear(ht_image *image);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ht_image, ht_image_clear)

static inline float *ht_image_row(const ht_image *image, int plane, int y) {
    return image->plane[plane] + (ptrdiff_t)y * image->stride;
}

/* The pixels of a picture that are nearest to `region`; never empty. */
ht_rect ht_rect_clamp(ht_rect region, int width, int height);

static inline bool ht_rect_equal(ht_rect a, ht_rect b) {
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

/* Shapes `target` to `region` and fills it from `source`, which holds the clamped region, `held`.
 * Beyond that, it repeats the pixels that lie `inset` in from the edge. */
void ht_image_extend(const ht_image *source, ht_rect held, ht_rect region, int inset,
                     ht_image *target);

#endif
