/* This folder is a plugin (core/plugin.h): all that touches cairo. */
#ifndef HT_OVERLAY_CAIRO_PLUGIN_H
#define HT_OVERLAY_CAIRO_PLUGIN_H

#include "overlay/canvas.h"
#include "overlay/overlay.h"

typedef struct ht_painter ht_painter;
struct ht_painter {
    /* Paints over the canvas what belongs to the track's frame at `step`: 0, 1, 2 in turn. */
    bool (*paint)(ht_painter *painter, size_t step, ht_error *error);
    void (*free)(ht_painter *painter);
};

static inline void ht_painter_free(ht_painter *painter) {
    painter->free(painter);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_painter, ht_painter_free)

typedef struct {
    /* Borrows the canvas and the track. The rates are in frames per second. */
    ht_painter *(*new_painter)(const ht_canvas *canvas, const ht_overlay_track *track,
                               double capture_rate, double playing_rate);
} ht_cairo_plugin;

#endif
