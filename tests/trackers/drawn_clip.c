#include "tests/trackers/drawn_clip.h"

#include <math.h>

static const double FINGER_RADIUS_PX = 11;

typedef struct {
    ht_frame frame;
    drawn_clip *clip;
} drawn_frame;

static double lay_finger(double behind, double x, double y) {
    double distance = hypot(MAX(x, 0), y);
    if (distance > FINGER_RADIUS_PX + 1)
        return behind;
    double skin = 180 - 0.2 * distance * distance + 7 * sin(0.5 * x + 0.2 * y) * cos(0.13 * x);
    return behind + CLAMP((FINGER_RADIUS_PX + 1 - distance) / 2, 0, 1) * (skin - behind);
}

static void read_region(const ht_frame *frame, ht_rect region, int planes, ht_image *image) {
    drawn_clip *clip = ((const drawn_frame *)frame)->clip;
    clip->widest_region_px = MAX(clip->widest_region_px, region.width);
    ht_image_shape(image, region.width, region.height, planes);
    drawn_place tip = clip->tip(frame->time_seconds);
    double light = 1 + clip->flicker * sin(2 * M_PI * 100 * frame->time_seconds);
    if (frame->time_seconds > clip->dark_from && frame->time_seconds < clip->dark_to)
        light = 0;
    for (int row = 0; row < region.height; row++)
        for (int column = 0; column < region.width; column++) {
            int x = CLAMP(region.x + column, 0, clip->source.info.width - 1);
            int y = CLAMP(region.y + row, 0, clip->source.info.height - 1);
            double level = lay_finger(60 + 0.1 * x + 0.05 * y, x - tip.x, y - tip.y);
            if (clip->twin_offset_px != 0)
                level = lay_finger(level, x - tip.x, y - tip.y - clip->twin_offset_px);
            if (x > clip->post_left && x < clip->post_right)
                level = 30;
            ht_image_row(image, 0, row)[column] = (float)(light * level);
        }
}

static void free_frame(ht_frame *frame) {
    ((drawn_frame *)frame)->clip->frames_alive--;
    g_free(frame);
}

static bool next(ht_frame_source *source, ht_frame **frame, ht_error *error) {
    drawn_clip *clip = (drawn_clip *)source;
    *frame = NULL;
    if (clip->breaks_at > 0 && clip->position == clip->breaks_at)
        return ht_fail(error, "drawn: breaks off");
    if (clip->position == source->info.frame_count)
        return true;
    drawn_frame *drawn = g_new(drawn_frame, 1);
    double seconds = (double)clip->position / source->info.frames_per_second;
    *drawn = (drawn_frame){{clip->position++, seconds, read_region, free_frame}, clip};
    *frame = &drawn->frame;
    clip->frames_read++;
    clip->frames_alive++;
    clip->most_frames_alive = MAX(clip->most_frames_alive, clip->frames_alive);
    return true;
}

static bool seek(ht_frame_source *source, int64_t index, ht_error *error) {
    ((drawn_clip *)source)->position = index;
    return index < source->info.frame_count || ht_fail(error, "drawn: has no such frame");
}

drawn_clip drawn_clip_of(drawn_place (*tip)(double seconds), int64_t frame_count) {
    ht_clip_info info = {320, 240, false, frame_count, 500, .frame_bytes = 320 * 240, "formula"};
    return (drawn_clip){{"drawn", info, next, .seek = seek}, tip, .position = 0};
}
