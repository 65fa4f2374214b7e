/* Moves lenses, cameras and boards until the points fall where they were seen. */
#ifndef HT_GEOMETRY_FIT_BUNDLE_H
#define HT_GEOMETRY_FIT_BUNDLE_H

#include "geometry/calib3d/plugin.h"
#include "geometry/camera.h"

/* Takes a point to R * point + T. */
typedef struct {
    ht_mat3 R;
    double T[3];
} ht_pose;

#define HT_NO_MOVE ((ht_pose){HT_IDENTITY, {0, 0, 0}})

void ht_pose_apply(const ht_pose *pose, const double point[3], double result[3]);
ht_pose ht_pose_join(ht_pose outer, ht_pose inner);
ht_pose ht_pose_inverse(ht_pose pose);
ht_pose ht_pose_of_camera(const ht_camera *camera);
void ht_pose_give_camera(ht_pose pose, ht_camera *camera);

/* One camera's picture of known points. */
typedef struct {
    int camera;
    int place; /* which of the board's places; -1 if the marks are in the world's own frame */
    const ht_mark *marks;
    int count;
} ht_sighting;

enum {
    HT_PINHOLE_TERMS = 4 /* fx, fy, cx, cy; the distortion's terms follow */
};

typedef struct {
    ht_camera *cameras;
    int camera_count;
    int lens_terms;   /* how many are fitted */
    int first_moving; /* the cameras before this one stay where they are */
    ht_pose *places;  /* from the board to the world */
    int place_count;
    const ht_sighting *sightings;
    int sighting_count;
} ht_bundle;

/* Gives the sum of squared residuals. `focal_error`, unless NULL, receives
 * the standard error of the first camera's fx. */
double ht_bundle_adjust(const ht_bundle *bundle, double *focal_error);

void ht_bundle_project(const ht_bundle *bundle, const ht_sighting *sighting, int mark,
                       double pixel[2]);
double ht_bundle_squares(const ht_bundle *bundle, const ht_sighting *sighting);

/* The OpenCV plugin, and with it linear algebra. */
const ht_calib3d_plugin *ht_calib3d_load(ht_error *error);

/* A first pose of the marks before a lens. Needs ht_calib3d_load. */
bool ht_pose_find(const ht_lens *lens, const ht_mark *marks, int count, ht_pose *pose);

#endif
