/* The cameras of one set-up, and their file. */
#ifndef HT_GEOMETRY_CALIBRATION_H
#define HT_GEOMETRY_CALIBRATION_H

#include "geometry/camera.h"

enum {
    HT_MAX_CAMERAS = 16
};

/* Plain data, which may be copied. Free it with g_free. */
typedef struct {
    double metres_per_unit; /* 0 if the unit is unknown */
    /* With a screen, the world IS the screen's frame: origin on the screen (by default its centre),
     * x to the viewer's right, y up, z toward the viewer. The reader moves the poses into it. */
    bool has_screen;
    double screen_size[2]; /* width and height, in the unit; 0 if unknown */
    int count;
    ht_camera cameras[HT_MAX_CAMERAS];
} ht_calibration;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_calibration, g_free)

/* Reads and checks our JSON, or another program's calibration where that is complete. */
ht_calibration *ht_calibration_read(const char *path, ht_error *error);

/* The file's content, which the caller frees. */
GString *ht_calibration_format(const ht_calibration *calibration);
bool ht_calibration_write(const ht_calibration *calibration, const char *path, ht_error *error);

/* What reading that content would give: the checks of a file, for a calibration made here. */
ht_calibration *ht_calibration_checked(const ht_calibration *calibration, ht_error *error);

/* "m", "cm", "mm", or NULL if unknown. */
const char *ht_calibration_unit(const ht_calibration *calibration);
/* 0 unless it is m, cm or mm. */
double ht_metres_per_unit(const char *unit);

/* Makes the metre the unit, if the unit is known. */
void ht_calibration_to_metres(ht_calibration *calibration);

/* The camera called `name` or, if that is NULL or empty, the one at `index` (from 0). The caller
 * names the file. */
const ht_camera *ht_calibration_camera(const ht_calibration *calibration, const char *name,
                                       int index, ht_error *error);

/* Moves the world to the frame whose axes are the rows of `axes`. */
void ht_calibration_move(ht_calibration *calibration, const double origin[3], ht_mat3 axes);

#endif
