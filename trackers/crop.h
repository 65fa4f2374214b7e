/* Cuts a turned square from a frame, as a network takes it: rows of red, green and blue, 0 to 1. */
#ifndef HT_TRACKERS_CROP_H
#define HT_TRACKERS_CROP_H

#include "core/frames.h"
#include "trackers/joints.h"
#include "trackers/patch.h"

typedef struct {
    ht_place centre;
    double side_px;
    double angle_radians; /* from the frame's x axis to the crop's, clockwise */
} ht_crop;

/* The place that lies so many sides from the centre, along the crop's own axes. */
ht_place ht_crop_place(ht_crop crop, double across, double down);

/* The angle of a crop in which `top` stands straight above `bottom`. */
double ht_crop_upright_angle(ht_place bottom, ht_place top);

/* Zeroed before its first use. */
typedef struct {
    ht_image band, shrunk;
} ht_cropper;

void ht_cropper_clear(ht_cropper *cropper);

/* Fills `side` by `side` pixels, at least a patch. Beyond the frame, its edge repeats. */
void ht_cropper_cut(ht_cropper *cropper, const ht_frame *frame, ht_crop crop, int side, float *rgb);

#endif
