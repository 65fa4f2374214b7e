/* The leading tip of what has changed in one frame. */
#ifndef HT_TRACKERS_TIP_H
#define HT_TRACKERS_TIP_H

#include "trackers/change.h"

/* In pixels of the clip. */
typedef struct {
    double x, y, radius;
    double contrast;
    bool is_round; /* like a fingertip; if not, it only says how far the movement reaches */
    bool has_left; /* it is the start frame that shows the tip here */
} ht_tip;

/* Where the arm enters the picture, or else where the movement began, in pixels of the clip. Start
 * from zeros. */
typedef struct {
    bool is_known, is_entry;
    double x, y;
} ht_origin;

/* False if nothing moves. `size_px` is that of a target around a fingertip. Keeps `origin` up to
 * date. */
bool ht_tip_find(const ht_change *change, double size_px, ht_origin *origin, ht_tip *tip);

#endif
