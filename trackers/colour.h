/* From the levels of an ht_image to the colours and bytes that others take. */
#ifndef HT_TRACKERS_COLOUR_H
#define HT_TRACKERS_COLOUR_H

#include "trackers/patch.h"

#include <stdint.h>

static inline uint32_t ht_level_byte(float level) {
    int whole = (int)(level + 0.5F);
    return (uint32_t)CLAMP(whole, 0, UINT8_MAX);
}

/* Red, green and blue of sample `i`, by ITU-R BT.601. They may lie outside 0 to 255. */
static inline void ht_picture_rgb(const ht_picture *picture, int i, float rgb[3]) {
    float brightness = picture->plane[0].at[i];
    float blue = picture->plane[1].at[i], red = picture->plane[2].at[i];
    rgb[0] = brightness + 1.402F * red;
    rgb[1] = brightness - 0.344136F * blue - 0.714136F * red;
    rgb[2] = brightness + 1.772F * blue;
}

#endif
