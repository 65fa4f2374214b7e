#include "video/contrast.h"

#include <math.h>

enum {
    SAMPLED_PICTURES = 5,
    BAND_ROWS = 32,
};

/* Of the 255 levels. The room above is for what only other frames show. */
static const float LEAST_SPAN = 72, NEW_LOWEST = 8, NEW_SPAN = 200;

static void widen_by_picture(ht_pixel_reader *reader, const ht_stored_picture *picture,
                             float *lowest, float *highest) {
    const ht_pixel_layout *layout = &reader->layout;
    g_auto(ht_image) band = {0};
    for (int top = 0; top < layout->height && *highest - *lowest < LEAST_SPAN; top += BAND_ROWS) {
        ht_rect area = {0, top, layout->width, MIN(BAND_ROWS + 2, layout->height - top)};
        for (int component = 0; component < (layout->family == HT_PIXELS_RGB ? 3 : 1);
             component++) {
            ht_pixels_sample(reader, ht_all_rows(picture), component, area, &band);
            reader->kernels->widen_range(&band, lowest, highest);
        }
    }
}

double ht_contrast_stretch(ht_stored_video *footage, ht_pixel_reader *reader) {
    int bits = footage->layout.components[0].bits;
    int count = bits > 8 ? MIN(SAMPLED_PICTURES, footage->count) : 0;
    float lowest = INFINITY, highest = -INFINITY;
    for (int i = 0; i < count && highest - lowest < LEAST_SPAN; i++) {
        ht_error met_again_in_its_turn;
        int index = (int)((int64_t)i * (footage->count - 1) / MAX(count - 1, 1));
        g_autoptr(ht_stored_picture) picture =
            footage->read(footage, index, &met_again_in_its_turn);
        if (picture)
            widen_by_picture(reader, picture, &lowest, &highest);
    }
    if (!(highest > lowest && highest - lowest < LEAST_SPAN))
        return 1;
    /* A step of the stored numbers becomes no more than four levels. */
    float gain = fminf(NEW_SPAN / (highest - lowest), ldexpf(4, bits - 8));
    ht_pixel_reader_stretch(reader, gain, NEW_LOWEST - gain * lowest);
    return gain;
}
