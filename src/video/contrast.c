#include "video/contrast.h"

#include <math.h>

enum {
    SAMPLED_PICTURES = 5,
    BAND_ROWS = 32,
    GLANCED_PICTURES = 64,
    GLANCED_BANDS = 10,
};

/* Of the 255 levels. The room above is for what only other frames show. */
static const float LEAST_SPAN = 72, NEW_LOWEST = 8, NEW_SPAN = 200;

typedef struct {
    ht_stored_video *footage;
    ht_pixel_reader *reader;
    float lowest, highest;
} survey;

static bool is_dim(const survey *self) {
    return self->highest - self->lowest < LEAST_SPAN;
}

static void widen_by_picture(survey *self, int index, int band_rows, int band_spacing) {
    const ht_pixel_layout *layout = &self->reader->layout;
    ht_error met_again_in_its_turn;
    g_autoptr(ht_stored_picture) picture =
        self->footage->read(self->footage, index, &met_again_in_its_turn);
    g_auto(ht_image) band = {0};
    for (int top = 0; picture && top < layout->height && is_dim(self); top += band_spacing) {
        ht_rect area = {0, top, layout->width, MIN(band_rows + 2, layout->height - top)};
        for (int component = 0; component < (layout->family == HT_PIXELS_RGB ? 3 : 1);
             component++) {
            ht_pixels_sample(self->reader, ht_all_rows(picture), component, area, &band);
            self->reader->kernels->widen_range(&band, &self->lowest, &self->highest);
        }
    }
}

static void widen_by_pictures(survey *self, int count, int band_rows, int band_spacing) {
    int64_t last = self->footage->count - 1;
    count = MIN(count, self->footage->count);
    for (int i = 0; i < count && is_dim(self); i++)
        widen_by_picture(self, (int)(i * last / MAX(count - 1, 1)), band_rows, band_spacing);
}

/* A few whole pictures show small markers. A glance at many shows a hand that comes and goes. */
double ht_contrast_stretch(ht_stored_video *footage, ht_pixel_reader *reader) {
    int bits = footage->layout.components[0].bits;
    if (bits <= 8)
        return 1;
    survey levels = {footage, reader, INFINITY, -INFINITY};
    widen_by_pictures(&levels, SAMPLED_PICTURES, BAND_ROWS, BAND_ROWS);
    int affordable =
        footage->rows ? footage->count : footage->count / (4 * MAX(footage->longest_seek, 1));
    widen_by_pictures(&levels, MIN(GLANCED_PICTURES, affordable), 1,
                      footage->layout.height / GLANCED_BANDS + 1);
    float lowest = levels.lowest, highest = levels.highest;
    if (!(highest > lowest && highest - lowest < LEAST_SPAN))
        return 1;
    /* A step of the stored numbers becomes no more than four levels. */
    float gain = fminf(NEW_SPAN / (highest - lowest), ldexpf(4, bits - 8));
    ht_pixel_reader_stretch(reader, gain, NEW_LOWEST - gain * lowest);
    return gain;
}
