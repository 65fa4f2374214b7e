/* Pictures of over 8 bits often use a small part of their range: a dim scene, or 12 bits in 16. */
#ifndef HT_VIDEO_CONTRAST_H
#define HT_VIDEO_CONTRAST_H

#include "video/pixels.h"
#include "video/stored_video.h"

/* If the footage is such, makes `reader` spread its levels over the whole range, alike in all
 * frames. Gives the gain, or 1. */
double ht_contrast_stretch(ht_stored_video *footage, ht_pixel_reader *reader);

#endif
