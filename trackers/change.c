/* Flicker multiplies the picture, and a rolling shutter makes that differ from row to row; so each
 * row has its own gain, the median ratio of the pixels that were unchanged at the last look. A lamp
 * or a screen that flickers on its own is known by changing again and again in one place. */
#include "trackers/change.h"

#include "core/order.h"

#include <math.h>

/* In grey levels. */
static const float LEAST_CHANGE = 8, CHANGE_IN_NOISES = 8, BLACK = 4, SATURATED = 250;
/* A shadow is fainter than what casts it. */
static const double STRONG_QUANTILE = 0.9, SHARE_OF_STRONG = 0.4;
static const double CAMERA_SHIFT = 0.4, CAMERA_SHARE = 0.7;
enum {
    SHORT_SIDE = 300,
    SAMPLING = 3,
    MOST_ONSETS = 2,
    TILES = 6, /* to a side */
    SLOPE_REACH = 2,
};

static void read_now(ht_change *self, const ht_frame *frame) {
    ht_shrinker_read(&self->now, frame, (ht_rect){0, 0, self->width, self->height}, self->factor,
                     self->planes);
}

void ht_change_init(ht_change *change, const ht_frame *start, const ht_clip_info *clip) {
    int factor = MAX(1, (MIN(clip->width, clip->height) + SHORT_SIDE / 2) / SHORT_SIDE);
    *change = (ht_change){factor, clip->width / factor, clip->height / factor,
                          .planes = clip->colour ? 3 : 1};
    size_t area = (size_t)change->width * (size_t)change->height;
    change->difference = g_new(float, area);
    change->is_changed = g_new0(bool, area);
    change->is_fresh = g_new0(bool, area);
    change->onsets = g_new0(uint8_t, area);
    read_now(change, start);
    change->then = change->now.shrunk;
    change->now.shrunk = (ht_image){0};
}

void ht_change_clear(ht_change *change) {
    ht_image_clear(&change->then);
    ht_shrinker_clear(&change->now);
    g_free(change->difference);
    g_free(change->is_changed);
    g_free(change->is_fresh);
    g_free(change->onsets);
}

static float row_gain(const ht_change *self, int y, double *scratch) {
    const float *then = ht_image_row(&self->then, 0, y),
                *now = ht_image_row(&self->now.shrunk, 0, y);
    size_t count = 0;
    for (int x = 0; x < self->width; x += SAMPLING)
        if (!self->is_changed[y * self->width + x] && MIN(then[x], now[x]) > BLACK &&
            MAX(then[x], now[x]) < SATURATED)
            scratch[count++] = then[x] / now[x];
    return count > 0 ? (float)ht_quantile(scratch, count, 0.5) : 1;
}

static void compare_row(ht_change *self, int y, float gain) {
    float *difference = self->difference + y * self->width;
    const float *then = ht_image_row(&self->then, 0, y);
    float *now = ht_image_row(&self->now.shrunk, 0, y);
    for (int x = 0; x < self->width; x++) {
        /* A clipped pixel may have been any amount brighter. */
        bool is_clipped = (then[x] >= SATURATED && now[x] * gain > then[x]) ||
                          (now[x] >= SATURATED && now[x] * gain < then[x]);
        now[x] = is_clipped ? then[x] : now[x] * gain;
        difference[x] = fabsf(now[x] - then[x]);
    }
    for (int plane = 1; plane < self->planes; plane++) {
        then = ht_image_row(&self->then, plane, y);
        now = ht_image_row(&self->now.shrunk, plane, y);
        for (int x = 0; x < self->width; x++) {
            now[x] *= gain;
            difference[x] += fabsf(now[x] - then[x]);
        }
    }
}

static double quantile_above(const ht_change *self, float least, double share, double *scratch) {
    size_t count = 0;
    for (int y = 0; y < self->height; y += SAMPLING)
        for (int i = y * self->width; i < (y + 1) * self->width; i += SAMPLING)
            if (self->difference[i] >= least && self->onsets[i] <= MOST_ONSETS)
                scratch[count++] = self->difference[i];
    return count > 0 ? ht_quantile(scratch, count, share) : 0;
}

/* The majority of three by three pixels, which removes specks and closes pinholes. */
static bool is_mostly_above(const ht_change *self, int x, int y, float threshold) {
    int votes = 0;
    for (int row = y - 1; row <= y + 1; row++)
        for (int column = x - 1; column <= x + 1; column++)
            votes += self->difference[CLAMP(row, 0, self->height - 1) * self->width +
                                      CLAMP(column, 0, self->width - 1)] > threshold;
    return votes > 4;
}

void ht_change_look(ht_change *change, const ht_frame *frame) {
    read_now(change, frame);
    g_autofree double *scratch = g_new(double, (size_t)(change->width / SAMPLING + 1) *
                                                   (size_t)(change->height / SAMPLING + 1));
    for (int y = 0; y < change->height; y++)
        compare_row(change, y, row_gain(change, y, scratch));
    float least =
        fmaxf(LEAST_CHANGE, CHANGE_IN_NOISES * (float)quantile_above(change, 0, 0.5, scratch));
    float threshold = fmaxf(
        least, (float)(SHARE_OF_STRONG * quantile_above(change, least, STRONG_QUANTILE, scratch)));
    for (int y = 0, i = 0; y < change->height; y++)
        for (int x = 0; x < change->width; x++, i++) {
            bool differs = change->onsets[i] <= MOST_ONSETS &&
                           change->difference[i] > threshold / 4 &&
                           is_mostly_above(change, x, y, threshold);
            change->is_fresh[i] = differs && !change->is_changed[i];
            change->onsets[i] += change->is_fresh[i];
            change->is_changed[i] = differs;
        }
}

/* One step of Lucas and Kanade's method, which is too short for a large shift but never zero. */
static double tile_shift(const ht_change *self, ht_rect tile) {
    double xx = 1, xy = 0, yy = 1, xt = 0, yt = 0;
    ptrdiff_t down = (ptrdiff_t)SLOPE_REACH * self->then.stride;
    for (int y = tile.y; y < tile.y + tile.height; y += 2) {
        const float *then = ht_image_row(&self->then, 0, y),
                    *now = ht_image_row(&self->now.shrunk, 0, y);
        for (int x = tile.x; x < tile.x + tile.width; x++) {
            double slope_x = (then[x + SLOPE_REACH] - then[x - SLOPE_REACH]) / (2 * SLOPE_REACH);
            double slope_y = (then[x + down] - then[x - down]) / (2 * SLOPE_REACH);
            xx += slope_x * slope_x;
            xy += slope_x * slope_y;
            yy += slope_y * slope_y;
            xt += slope_x * (now[x] - then[x]);
            yt += slope_y * (now[x] - then[x]);
        }
    }
    return hypot(yy * xt - xy * yt, xx * yt - xy * xt) / (xx * yy - xy * xy);
}

bool ht_change_is_camera(const ht_change *change) {
    int width = (change->width - 2 * SLOPE_REACH) / TILES;
    int height = (change->height - 2 * SLOPE_REACH) / TILES, shifted = 0;
    for (int tile = 0; tile < TILES * TILES; tile++)
        shifted += tile_shift(change, (ht_rect){SLOPE_REACH + tile % TILES * width,
                                                SLOPE_REACH + tile / TILES * height, width,
                                                height}) > CAMERA_SHIFT;
    return shifted > CAMERA_SHARE * TILES * TILES;
}
