/* Cuts a turned square from a frame, as a network takes it: rows of red, green and blue, 0 to 1. */
#ifndef HT_TRACKERS_CROP_H
#define HT_TRACKERS_CROP_H

#include "trackers/joints.h"
#include "trackers/shrinker.h"

typedef struct {
    ht_place centre;
    double side_px;
    double angle_radians; /* from the frame's x axis to the crop's, clockwise */
} ht_crop;

/* The place that lies so many sides from the centre, along the crop's own axes. */
ht_place ht_crop_place(ht_crop crop, double across, double down);

/* The angle of a crop in which `top` stands straight above `bottom`. */
double ht_crop_upright_angle(ht_place bottom, ht_place top);

/* Fills `side` by `side` pixels, at least a patch. Beyond the frame, its edge repeats. */
void ht_crop_cut(ht_shrinker *shrinker, const ht_frame *frame, ht_crop crop, int side, float *rgb);

#endif
