/* Part of a stored picture, in any layout, as brightness and colour difference. */
#ifndef HT_VIDEO_PIXELS_H
#define HT_VIDEO_PIXELS_H

#include "video/picture.h"
#include "video/region_kernels.h"

/* Every `step`th row of a picture, from row `first` on, taken as a picture of its own. */
typedef struct {
    const ht_stored_picture *picture;
    int first, step;
} ht_rows;

static inline ht_rows ht_all_rows(const ht_stored_picture *picture) {
    return (ht_rows){picture, 0, 1};
}

static inline int ht_rows_count(ht_rows rows, int height) {
    return (height - rows.first + rows.step - 1) / rows.step;
}

typedef struct {
    const ht_region_kernels *kernels;
    ht_pixel_layout layout;
    ht_sample_code codes[3];
    bool is_regular[3];                         /* the kernel can unpack it where it lies */
    ht_image line, edge, samples, widened, rgb; /* scratch */
} ht_pixel_reader;

void ht_pixel_reader_init(ht_pixel_reader *reader, const ht_pixel_layout *layout, ht_isa isa);
void ht_pixel_reader_clear(ht_pixel_reader *reader);

/* From now on, what was read as `level` reads as `gain * level + offset`. */
void ht_pixel_reader_stretch(ht_pixel_reader *reader, float gain, float offset);

/* `area` is not empty and lies inside the rows. */
void ht_pixels_read(ht_pixel_reader *reader, ht_rows rows, ht_rect area, int planes,
                    ht_image *image);

/* The same for one component of full resolution, with no interpolation. */
void ht_pixels_sample(ht_pixel_reader *reader, ht_rows rows, int component, ht_rect area,
                      ht_image *image);

#endif
