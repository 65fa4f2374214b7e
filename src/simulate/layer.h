/* Shapes as they lie in one plane of the picture, ready to be painted a row at a time. */
#ifndef HT_SIMULATE_LAYER_H
#define HT_SIMULATE_LAYER_H

#include "simulate/camera.h"
#include "simulate/paint.h"

typedef struct {
    ht_sim_stroke stroke; /* on row 0, with no range yet */
    double u_per_row, v_per_row;
    float reach; /* how far from its rectangle the shape touches pixels */
    double top, bottom;
} ht_sim_placed_shape;

typedef struct {
    int count;
    ht_sim_placed_shape shape[HT_MAX_SHAPES];
} ht_sim_layer;

/* `plane` picks the surfaces' level. Only plane 0 has relief and mottling. */
void ht_sim_layer_place(ht_sim_layer *layer, const ht_sim_shapes *shapes, const ht_sim_view *view,
                        int plane);

void ht_sim_layer_paint(const ht_sim_layer *layer, const ht_sim_paint_kernels *kernels, int y,
                        float *row, int width);

#endif
