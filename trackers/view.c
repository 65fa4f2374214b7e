#include "trackers/view.h"

#include <math.h>

/* Room around a patch, so that small moves within one frame need no second read. */
enum {
    SPARE_SAMPLES = 3
};

/* Averaging squares of pixels first keeps widely spaced samples from aliasing. */
static int shrink_factor(double pitch_px) {
    return MAX(1, (int)(pitch_px + 0.35));
}

void ht_view_init(ht_view *view, ht_pyramid *pyramid, int planes, double pitch_px) {
    *view = (ht_view){.kernels = HT_SELECT_KERNELS(ht_patch_kernels, ht_cpu_best_isa()),
                      .pyramid = pyramid,
                      .planes = planes,
                      .pitch_px = pitch_px,
                      .frame_index = -1};
    int factor = shrink_factor(pitch_px);
    int side = (int)(HT_PATCH_SIDE * M_SQRT2 * pitch_px / factor) + 2 * (SPARE_SAMPLES + 3);
    ht_shrinker_reserve(&view->shrinker, side, factor, planes);
}

void ht_view_clear(ht_view *view) {
    ht_shrinker_clear(&view->shrinker);
}

static bool contains(ht_rect outer, ht_rect inner) {
    return inner.x >= outer.x && inner.y >= outer.y &&
           inner.x + inner.width <= outer.x + outer.width &&
           inner.y + inner.height <= outer.y + outer.height;
}

static void load(ht_view *view, const ht_frame *frame, ht_rect needed, int factor) {
    if (view->frame_index == frame->index && view->factor == factor &&
        contains(view->region, needed))
        return;
    ht_rect region = {needed.x - SPARE_SAMPLES, needed.y - SPARE_SAMPLES,
                      needed.width + 2 * SPARE_SAMPLES, needed.height + 2 * SPARE_SAMPLES};
    if (!view->pyramid || !ht_pyramid_read(view->pyramid, frame, region, factor, view->planes,
                                           &view->shrinker.shrunk))
        ht_shrinker_read(&view->shrinker, frame, region, factor, view->planes);
    view->frame_index = frame->index;
    view->region = region;
    view->factor = factor;
}

void ht_view_cut(ht_view *view, const ht_frame *frame, ht_pose pose, ht_picture *picture) {
    double pitch_px = view->pitch_px * pose.scale;
    int factor = shrink_factor(pitch_px);
    double x = (pose.x + 0.5) / factor - 0.5, y = (pose.y + 0.5) / factor - 0.5;
    double step_x = pitch_px / factor * cos(pose.angle_radians);
    double step_y = pitch_px / factor * sin(pose.angle_radians);
    double reach = HT_PATCH_CENTRE * (fabs(step_x) + fabs(step_y)) + 0.01;
    int side = (int)(2 * reach) + 3;
    load(view, frame, (ht_rect){(int)floor(x - reach), (int)floor(y - reach), side, side}, factor);

    ht_grid grid = {(float)(x - view->region.x - HT_PATCH_CENTRE * (step_x - step_y)),
                    (float)(y - view->region.y - HT_PATCH_CENTRE * (step_y + step_x)),
                    (float)step_x, (float)step_y};
    view->kernels->sample(&view->shrinker.shrunk, grid, picture);
}

ht_pose ht_view_shift(const ht_view *view, ht_pose pose, double across, double down) {
    double step_x = view->pitch_px * pose.scale * cos(pose.angle_radians);
    double step_y = view->pitch_px * pose.scale * sin(pose.angle_radians);
    pose.x += across * step_x - down * step_y;
    pose.y += across * step_y + down * step_x;
    return pose;
}

bool ht_frame_shows_colour(const ht_frame *frame, double x, double y, double radius_px) {
    const float least_range = 4; /* above what rounding and compression leave in grey footage */
    int radius = (int)radius_px + 1;
    g_auto(ht_image) image = {0};
    frame->read_region(frame, (ht_rect){(int)x - radius, (int)y - radius, 2 * radius, 2 * radius},
                       3, &image);
    for (int plane = 1; plane < 3; plane++)
        for (int row = 0; row < image.height; row++)
            for (int i = 0; i < image.width; i++)
                if (fabsf(ht_image_row(&image, plane, row)[i] - image.plane[plane][0]) >
                    least_range)
                    return true;
    return false;
}
