/* Tracks in pixels, from cameras that each keep their own clock, to places in the world. */
#ifndef HT_GEOMETRY_TRIANGULATION_H
#define HT_GEOMETRY_TRIANGULATION_H

#include "core/options.h"
#include "geometry/calibration.h"
#include "geometry/view.h"

#include <stdint.h>

typedef struct {
    double max_reprojection_px; /* a view further off disagrees; or HT_OPTION_AUTO */
    double offset_tolerance_ms; /* an offset less certain is refused; or HT_OPTION_AUTO */
    double max_offset_seconds;  /* the search stays within this of 0; NaN for any overlap */
} ht_triangulation_settings;

ht_triangulation_settings ht_triangulation_defaults(void);
extern const ht_option ht_triangulation_options[];

typedef enum {
    HT_PLACE_OK,
    HT_PLACE_LOST,     /* too few views saw the point at that time */
    HT_PLACE_DISAGREE, /* the views do not show one point, and no majority does */
    HT_PLACE_BEHIND,   /* the rays meet behind a camera */
    HT_PLACE_PARALLEL, /* the rays are too nearly parallel to give a depth */
    HT_PLACE_OUTSIDE,  /* a pixel lies outside what the calibration covers */
    HT_PLACE_STATUSES
} ht_place_status;

/* "ok", "lost", "disagree", "behind", "parallel", "outside" */
extern const char *const HT_PLACE_STATUS_NAMES[HT_PLACE_STATUSES];

typedef struct {
    double position[3];     /* in the calibration's unit; NaN unless the status is OK */
    double reprojection_px; /* root mean square over the views; NaN if there is none */
    ht_place_status status;
    uint16_t used, dropped; /* a bit for each view; dropped ones saw the point, but disagreed */
} ht_world_place;

typedef struct {
    size_t count;
    int points, views;
    int axes;               /* 3, or 2 from one flat camera */
    int fastest;            /* the view whose samples these are, all of them and in order */
    double *time_seconds;   /* on the first view's clock */
    ht_world_place *places; /* [count][points] */
    ht_view_clock clocks[HT_MAX_CAMERAS];
    /* A view that cannot be timed is not used, if most can: its offset is NaN, and this says why.
     */
    ht_error untimed;
    size_t status_counts[HT_PLACE_STATUSES], dropped_counts[HT_MAX_CAMERAS];
    double median_reprojection_px; /* including samples that disagree; NaN for a flat camera */
    double max_reprojection_px;    /* a joint that is less sure may have a wider limit */
} ht_triangulation;

/* Takes two or more views with posed cameras, or one with a flat camera. Fails, naming the views by
 * their labels, if an offset cannot be known or the views do not fit the cameras. Where the remedy
 * is to give an offset the message says "give the offset", and the caller may add how. */
ht_triangulation *ht_triangulate(const ht_camera_view *views, int count,
                                 const ht_triangulation_settings *settings, int threads,
                                 ht_error *error);
void ht_triangulation_free(ht_triangulation *triangulation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_triangulation, ht_triangulation_free)

typedef struct {
    const ht_triangulation *triangulation;
    const char *const *names;
} ht_triangulation_table;

/* Rows of such a table, as for core/rows.h: t, then x, y, z, reprojection_px, views and status for
 * each point, after NAME_ unless `names` or the name is NULL or empty. */
void ht_triangulation_append(const void *table, size_t first, size_t end, GString *csv);

#endif
