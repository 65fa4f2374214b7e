/* Pixels on their way from a frame, through the painter's canvas, to the encoder. */
#ifndef HT_OVERLAY_CANVAS_H
#define HT_OVERLAY_CANVAS_H

#include "core/cpu.h"
#include "core/image.h"

#include <stdint.h>

/* A pixel holds brightness in bits 16 to 23, and below it blue and red difference around 128. */
typedef struct {
    uint32_t *pixels;
    int width, height; /* both even */
    int zoom;          /* its pixels to one of the clip's */
} ht_canvas;

typedef struct {
    /* Row `y` of an image of three planes, as pixels of a canvas. */
    void (*pack_row)(const ht_image *image, int y, uint32_t *pixels);
    /* Into planes as an ht_encoder_frame has them, without padding. */
    void (*split)(const ht_canvas *canvas, uint8_t *const planes[3]);
} ht_canvas_kernel_table;

HT_DECLARE_KERNELS(ht_canvas_kernel_table, ht_canvas_kernels);

#endif
