/* The one shape that everything is drawn with: all points within `radius` of a rectangle. Without
 * breadth it is a limb, without length too a disc, and with a small radius a box. */
#ifndef HT_SIMULATE_SHAPE_H
#define HT_SIMULATE_SHAPE_H

#include "simulate/design.h"

/* In the shape's own units: the rectangle runs from 0 to `length` along the shape. */
typedef struct {
    float length, half_breadth;
    float radius, end_radius;
    bool fades; /* the far cap melts into what lies below, as at a joint */
} ht_sim_outline;

typedef struct {
    float level[3]; /* brightness, and blue and red colour difference about 0 */
    float relief;   /* share of the brightness that the rim loses */
    float texture;  /* share of the brightness by which the mottling swings */
    float grain;    /* size of the coarsest mottling, in the shape's units */
    int octaves;    /* of ever finer mottling */
    uint32_t pattern;
} ht_sim_surface;

typedef struct {
    ht_sim_place origin;
    ht_sim_place along; /* one of the shape's units, along its length */
    ht_sim_outline outline;
    ht_sim_surface surface;
    double penumbra_px; /* widens the edge */
} ht_sim_shape;

enum {
    HT_MAX_SHAPES = 64
};

/* Back to front. */
typedef struct {
    int count;
    ht_sim_shape shape[HT_MAX_SHAPES];
} ht_sim_shapes;

static inline void ht_sim_shapes_add(ht_sim_shapes *shapes, ht_sim_shape shape) {
    g_assert(shapes->count < HT_MAX_SHAPES);
    shapes->shape[shapes->count++] = shape;
}

#endif
