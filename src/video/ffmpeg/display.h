/* Regions of the picture as displayed: stretched to square pixels, then mirrored and turned. */
#ifndef HT_VIDEO_FFMPEG_DISPLAY_H
#define HT_VIDEO_FFMPEG_DISPLAY_H

#include "video/ffmpeg/container.h"
#include "video/ffmpeg/pixels.h"

typedef struct {
    int width, height;   /* as displayed */
    int stretched_width; /* before turning; the height is never stretched */
    bool reverse_columns, reverse_rows, swap;
    ht_pixel_reader pixels;
    ht_image stored, unturned, inside; /* scratch */
} ht_display;

/* For pictures like this one. */
bool ht_display_init(ht_display *display, const ht_container *container, const AVFrame *picture,
                     ht_error *error);
void ht_display_clear(ht_display *display);

/* As `read_region` of an ht_frame. */
void ht_display_read(ht_display *display, const AVFrame *picture, ht_rect region, int planes,
                     ht_image *image);

#endif
