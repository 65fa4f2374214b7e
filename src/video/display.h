/* Regions of the picture as displayed: stretched to square pixels, then mirrored and turned. */
#ifndef HT_VIDEO_DISPLAY_H
#define HT_VIDEO_DISPLAY_H

#include "video/pixels.h"
#include "video/stored_video.h"

typedef struct {
    int width, height;   /* as displayed */
    int stretched_width; /* before turning; the height is never stretched */
    ht_turn turn;
    ht_pixel_reader pixels;
    ht_image field, stored, unturned, inside; /* scratch */
} ht_display;

bool ht_display_init(ht_display *display, const ht_stored_video *footage, ht_error *error);
void ht_display_clear(ht_display *display);

/* As `read_region` of an ht_frame, for a whole picture or a field. */
void ht_display_read(ht_display *display, ht_rows rows, ht_rect region, int planes,
                     ht_image *image);

#endif
