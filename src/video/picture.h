/* A picture as its format stores it, and where its samples lie. */
#ifndef HT_VIDEO_PICTURE_H
#define HT_VIDEO_PICTURE_H

#include "core/image.h"

#include <stdint.h>

enum {
    HT_STORED_PLANES = 4
};

typedef struct ht_stored_picture ht_stored_picture;
struct ht_stored_picture {
    const uint8_t *data[HT_STORED_PLANES]; /* the top row of each plane */
    ptrdiff_t stride[HT_STORED_PLANES];
    /* Brings rows of a plane into `data`, until the next call for any picture of the footage. NULL
     * when all rows are there. */
    void (*fetch)(const ht_stored_picture *picture, int plane, int top, int count);
    void (*free)(ht_stored_picture *picture);
    int other_holders;
};

/* The `free` of a picture that is one allocation. */
static inline void ht_stored_picture_free_block(ht_stored_picture *picture) {
    g_free(picture);
}

static inline ht_stored_picture *ht_stored_picture_share(ht_stored_picture *picture) {
    g_atomic_int_inc(&picture->other_holders);
    return picture;
}

static inline void ht_stored_picture_free(ht_stored_picture *picture) {
    if (picture && g_atomic_int_add(&picture->other_holders, -1) == 0)
        picture->free(picture);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_stored_picture, ht_stored_picture_free)

typedef enum {
    HT_PIXELS_GREY,
    HT_PIXELS_YUV,
    HT_PIXELS_RGB,
    HT_PIXELS_BAYER,
    HT_PIXELS_MOSAIC, /* a Bayer mosaic whose colours are not known */
} ht_pixel_family;

/* Sample x of a row starts at bit `offset_bits + x * step_bits`. */
typedef struct {
    int plane, bits, step_bits, offset_bits;
} ht_component;

typedef struct ht_pixel_layout ht_pixel_layout;
struct ht_pixel_layout {
    int width, height;
    ht_pixel_family family;
    ht_component components[3]; /* Y, U and V, or R, G and B, or just one */
    /* Otherwise a row is a stream of bits, highest first, and 8 readable bytes follow the last. */
    bool little_endian;
    bool studio_range, zero_is_white;
    int chroma_shift_x, chroma_shift_y; /* log2 of the subsampling */
    float chroma_x, chroma_y;           /* where the first chroma sample lies, in pixels */
    int red_column, red_row;            /* of a Bayer mosaic */
    /* If set, it reads all samples but those in little-endian units of up to four bytes. */
    void (*read_line)(const ht_pixel_layout *layout, const ht_stored_picture *picture,
                      int component, ht_rect line, uint32_t *values);
    int format; /* for `read_line` */
};

/* One plane, whose pixels are `samples` numbers of `bits` each. Colours come as R, G, B. */
static inline ht_pixel_layout ht_interleaved_layout(int width, int height, int samples, int bits) {
    ht_pixel_layout layout = {width, height, samples < 3 ? HT_PIXELS_GREY : HT_PIXELS_RGB,
                              .little_endian = bits % 8 == 0};
    for (int i = 0; i < (samples < 3 ? 1 : 3); i++)
        layout.components[i] = (ht_component){0, bits, samples * bits, i * bits};
    return layout;
}

static inline void ht_layout_put_blue_first(ht_pixel_layout *layout) {
    if (layout->family != HT_PIXELS_RGB)
        return;
    layout->components[0].offset_bits = layout->components[2].offset_bits;
    layout->components[2].offset_bits = 0;
}

/* The bytes that a row's samples of an interleaved layout fill. */
static inline int64_t ht_layout_row_bytes(const ht_pixel_layout *layout) {
    return ((int64_t)layout->width * layout->components[0].step_bits + 7) / 8;
}

#endif
