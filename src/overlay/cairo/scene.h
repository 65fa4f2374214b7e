/* What the parts of the painter share. */
#ifndef HT_OVERLAY_CAIRO_SCENE_H
#define HT_OVERLAY_CAIRO_SCENE_H

#include "overlay/cairo/plugin.h"

#include <cairo.h>

typedef struct {
    cairo_t *pen;
    const ht_canvas *canvas;
    const ht_overlay_track *track;
    double unit_px; /* all sizes are multiples of it, so that any picture looks alike on a screen */
} ht_scene;

/* From best to worst. */
typedef enum {
    HT_STATUS_OK,
    HT_STATUS_DOUBTFUL,
    HT_STATUS_LOST,
} ht_status;

/* Colours are 0xRRGGBB. */
enum {
    HT_BLACK = 0x000000,
    HT_WHITE = 0xffffff,
};

const ht_track_row *ht_scene_row(const ht_scene *scene, size_t step, int point);
ht_status ht_status_of(const ht_track_row *row);

/* The point's own while it is ok; amber and red are kept for the other statuses. */
unsigned ht_colour_of(int point, ht_status status);
void ht_set_colour(cairo_t *pen, unsigned colour, double opacity);

/* A line of text on a dark plate, in two parts: the first white, the second in `colour`. */
typedef struct {
    const char *lead, *rest;
    unsigned colour;
} ht_tag;

/* Leaves the tag's width and height in `size`. */
void ht_tag_measure(const ht_scene *scene, const ht_tag *tag, double size[2]);
void ht_tag_paint(const ht_scene *scene, const ht_tag *tag, double left, double top);
/* Lines count down from the top left corner; the caption has line 0. */
void ht_tag_paint_in_corner(const ht_scene *scene, const ht_tag *tag, int line);

/* Each point's trail, mark and tag. `last_seen` holds each point's latest step with a position, or
 * 0; a point that has had none yet is only listed. */
void ht_marks_paint(const ht_scene *scene, size_t step, const size_t *last_seen);

#endif
