/* Cuts patches from frames, reading no more of a frame than the patch needs. */
#ifndef HT_TRACKERS_VIEW_H
#define HT_TRACKERS_VIEW_H

#include "trackers/pyramid.h"

#include <math.h>

/* How the target lies in a frame. Scale and angle are relative to the frame it was given in. */
typedef struct {
    double x, y, scale, angle_radians;
} ht_pose;

static inline double ht_pose_distance(ht_pose first, ht_pose second) {
    return hypot(first.x - second.x, first.y - second.y);
}

#define HT_SMALLEST_SCALE 0.4
#define HT_LARGEST_SCALE 2.5

typedef struct {
    const ht_patch_kernel_table *kernels;
    ht_pyramid *pyramid; /* or NULL */
    int planes;
    double pitch_px; /* between samples, at scale 1 */
    ht_shrinker shrinker;
    /* What it holds: */
    int64_t frame_index;
    ht_rect region; /* in shrunk pixels */
    int factor;
} ht_view;

/* Takes all the memory that cutting needs, unless the target changes its size. */
void ht_view_init(ht_view *view, ht_pyramid *pyramid, int planes, double pitch_px);
void ht_view_clear(ht_view *view);

void ht_view_cut(ht_view *view, const ht_frame *frame, ht_pose pose, ht_picture *picture);

/* The pose moved by so many samples along the patch's own axes. */
ht_pose ht_view_shift(const ht_view *view, ht_pose pose, double across, double down);

/* Whether the frame shows colour around the point, rather than grey in a colour format. */
bool ht_frame_shows_colour(const ht_frame *frame, double x, double y, double radius_px);

#endif
