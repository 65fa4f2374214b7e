/* The page of a TIFF that libtiff is at. */
#ifndef HT_VIDEO_TIFF_PAGE_H
#define HT_VIDEO_TIFF_PAGE_H

#include "video/picture.h"

#include <tiffio.h>

/* All are numbers of one width, so that two pages can be compared whole. */
typedef struct {
    uint32_t width, height, bits, samples, sample_format, photometric, planar;
} ht_page_format;

ht_page_format ht_page_describe(TIFF *tiff);

/* As ht_page_decode gives the page. False if it cannot be read. */
bool ht_page_layout(const ht_page_format *format, ht_pixel_layout *layout);

/* Where the page's rows start, if they lie uncompressed and back to back; else 0. */
int64_t ht_page_start(TIFF *tiff, const ht_page_format *format);

/* NULL if the page is damaged. */
ht_stored_picture *ht_page_decode(TIFF *tiff, const ht_page_format *format);

#endif
