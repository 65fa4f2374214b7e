/* What one camera saw of a movement, and how its clock relates to another's. */
#ifndef HT_GEOMETRY_VIEW_H
#define HT_GEOMETRY_VIEW_H

#include "geometry/camera.h"

/* It owns nothing. All views of one movement hold the same points in the same order. */
typedef struct {
    const char *label; /* for messages, such as the track's file */
    const ht_camera *camera;
    size_t count;
    int points;
    const double *time_seconds; /* on its own clock; never falling */
    const double *pixels;       /* [count][points][2]; NaN where a point is lost */
    double offset_seconds;      /* as in ht_view_clock, or NaN to find it. Unread in the first */
} ht_camera_view;

/* A view's time t is (1 + drift) * t + offset_seconds on the first view's clock. So a camera that
 * was started later has a positive offset. */
typedef struct {
    double offset_seconds;
    double drift;               /* 0 unless the motion shows one */
    double uncertainty_seconds; /* a standard error; 0 if the offset was given */
    bool is_found;
} ht_view_clock;

static inline const double *ht_view_pixel(const ht_camera_view *view, size_t row, int point) {
    return view->pixels + 2 * (row * view->points + point);
}

static inline bool ht_view_shows(const ht_camera_view *view, size_t row, int point) {
    const double *pixel = ht_view_pixel(view, row, point);
    return isfinite(pixel[0] + pixel[1]);
}

/* The usual time from one picture to the next; 0 if there is only one. */
double ht_view_period(const ht_camera_view *view);

/* Whether the pixel lies in the calibrated picture, or near it. */
bool ht_view_covers(const ht_camera_view *view, const double pixel[2]);

/* In pixels: more than any usable tracker and calibration are off by. */
double ht_view_worst_error(const ht_camera_view *view);

#endif
