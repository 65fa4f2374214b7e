/* One calibrated view: how its pixels relate to places in the world. */
#ifndef HT_GEOMETRY_CAMERA_H
#define HT_GEOMETRY_CAMERA_H

#include "core/error.h"
#include "geometry/lens.h"

typedef enum {
    HT_CAMERA_POSED, /* a lens and a pose: gives rays, for triangulation */
    HT_CAMERA_LENS,  /* a lens alone: a step toward the others, which measures nothing */
    HT_CAMERA_PLANE, /* gives places on one plane */
    HT_CAMERA_SCALE, /* the same, for a plane that squarely faces the camera */
} ht_camera_kind;

/* Plain data, which may be copied. */
typedef struct {
    ht_camera_kind kind;
    char name[64];     /* from a file never empty: by default its place there, from "1" */
    int width, height; /* of the pictures that it was made from; 0 if unknown */
    ht_lens lens;      /* fx is 0 if there is none, as for a scale and some planes */
    ht_mat3 R;         /* in the camera's frame, a point is R * world + T */
    double T[3];
    ht_mat3 plane;    /* from a straightened pixel to (w x, w y, w), with w > 0 */
    double scale;     /* units to a pixel; x is to the right and y up */
    double origin[2]; /* the pixel that a scale calls (0, 0) */
} ht_camera;

/* A posed camera without distortion at `eye`, for pictures in which `up` points up. */
ht_camera ht_camera_looking_at(const double eye[3], const double target[3], const double up[3],
                               double focal_px, int width, int height);

/* Makes a posed camera of the projection [M | shift], which gives points in front a positive third
 * coordinate. False if it mirrors them, as no camera can. */
bool ht_camera_from_projection(ht_mat3 M, const double shift[3], ht_camera *camera);

/* For a posed camera. `slope`, unless NULL, receives d pixel[row] / d world[column]. False for a
 * point behind the camera or outside the range of its lens model. */
bool ht_camera_project(const ht_camera *camera, const double world[3], double pixel[2],
                       double slope[2][3]);

/* For a posed camera: where it stands, and the direction (of length 1) in which it sees a pixel.
 * False for a pixel outside the range of the lens model, or NaN. */
void ht_camera_centre(const ht_camera *camera, double centre[3]);
bool ht_camera_ray(const ht_camera *camera, const double pixel[2], double direction[3]);

static inline bool ht_camera_is_flat(const ht_camera *camera) {
    return camera->kind == HT_CAMERA_PLANE || camera->kind == HT_CAMERA_SCALE;
}

/* For a flat camera. False as for a ray, and beyond the plane's horizon. */
bool ht_camera_to_plane(const ht_camera *camera, const double pixel[2], double place[2]);

/* The size of its pictures, as stated or as the principal point suggests; else 0. */
static inline void ht_camera_picture(const ht_camera *camera, double size[2]) {
    size[0] = camera->width ? camera->width : 2 * camera->lens.cx;
    size[1] = camera->width ? camera->height : 2 * camera->lens.cy;
}

/* Fails if the camera was calibrated on pictures of another size, or turned by a quarter. Where it
 * states no size, its principal point must lie near the centre. The caller names the files. */
bool ht_camera_check_picture(const ht_camera *camera, int width, int height, ht_error *error);

#endif
