/* Of two pictures' four fields, those that were captured closest together differ least where
 * something moves. Each pair of pictures with enough movement casts one vote. */
#include "video/combing.h"

#include "video/pixels.h"

#include <math.h>

enum {
    FIRST_PAIRS = 48, /* read in a row, since a seek costs more */
    LATER_PAIRS = 16,
    ENOUGH_VOTES = 5,
    LEAST_MOVING_PIXELS = 40,
    SCANS = HT_BOTTOM_FIELD_FIRST + 1,
};

typedef struct {
    ht_stored_video *footage;
    ht_pixel_reader reader;
    ht_image pictures[2];
    int held[2]; /* their indices */
    int votes[SCANS], vote_count;
} poll;

/* Each field is scaled to one mean, since flicker would pass for movement. */
static void even_out(const ht_image *picture) {
    for (int parity = 0; parity < 2; parity++) {
        double sum = 0;
        int count = 0;
        for (int y = parity; y < picture->height; y += 8)
            for (int x = 0; x < picture->width; x += 2, count++)
                sum += ht_image_row(picture, 0, y)[x];
        float gain = (float)(100 / MAX(sum / count, 1e-3));
        for (int y = parity; y < picture->height; y += 2)
            for (int x = 0; x < picture->width; x++)
                ht_image_row(picture, 0, y)[x] *= gain;
    }
}

static const ht_image *picture_at(poll *self, int index) {
    ht_image *image = &self->pictures[index % 2];
    if (self->held[index % 2] == index)
        return image;
    ht_error met_again_in_its_turn;
    g_autoptr(ht_stored_picture) stored =
        self->footage->read(self->footage, index, &met_again_in_its_turn);
    if (!stored)
        return NULL;
    ht_rect whole = {0, 0, self->footage->layout.width, self->footage->layout.height};
    ht_pixels_sample(&self->reader, ht_all_rows(stored), 0, whole, image);
    even_out(image);
    self->held[index % 2] = index;
    return image;
}

static void vote(poll *self, const ht_image *first, const ht_image *second) {
    const float least_change = 20, order_margin = 1.3f, whole_share = 0.4f;
    float within = 0, bottom_to_top = 0, top_to_bottom = 0;
    int moving = 0;
    for (int y = 1; y + 1 < first->height; y += 2) {
        const float *a = ht_image_row(first, 0, y), *b = ht_image_row(second, 0, y);
        for (int x = 0; x < first->width; x++) {
            float a_top = (a[x - first->stride] + a[x + first->stride]) / 2;
            float b_top = (b[x - first->stride] + b[x + first->stride]) / 2;
            if (fabsf(b[x] - a[x]) < least_change && fabsf(b_top - a_top) < least_change)
                continue;
            within += (fabsf(a_top - a[x]) + fabsf(b_top - b[x])) / 2;
            bottom_to_top += fabsf(a[x] - b_top);
            top_to_bottom += fabsf(a_top - b[x]);
            moving++;
        }
    }
    int scan = within < whole_share * MIN(bottom_to_top, top_to_bottom) ? HT_WHOLE_FRAMES
               : top_to_bottom > order_margin * bottom_to_top           ? HT_TOP_FIELD_FIRST
               : bottom_to_top > order_margin * top_to_bottom           ? HT_BOTTOM_FIELD_FIRST
                                                                        : SCANS;
    if (moving < LEAST_MOVING_PIXELS || scan == SCANS)
        return;
    self->votes[scan]++;
    self->vote_count++;
}

static ht_scan winner(const poll *self) {
    for (int scan = 0; scan < SCANS; scan++)
        if (self->votes[scan] >= ENOUGH_VOTES && self->votes[scan] * 5 >= self->vote_count * 4)
            return (ht_scan)scan;
    return self->footage->scan;
}

ht_scan ht_combing_check(ht_stored_video *footage) {
    poll self = {footage, .held = {-1, -1}};
    ht_pixel_reader_init(&self.reader, &footage->layout, ht_cpu_best_isa());
    int stride = MAX((footage->count - FIRST_PAIRS) / LATER_PAIRS, 1);
    for (int index = 0; index + 1 < footage->count && self.vote_count < 2 * ENOUGH_VOTES;
         index += index < FIRST_PAIRS ? 1 : stride) {
        const ht_image *first = picture_at(&self, index);
        const ht_image *second = first ? picture_at(&self, index + 1) : NULL;
        if (!second)
            break;
        vote(&self, first, second);
    }
    ht_image_clear(&self.pictures[0]);
    ht_image_clear(&self.pictures[1]);
    ht_pixel_reader_clear(&self.reader);
    return winner(&self);
}
