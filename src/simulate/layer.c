#include "simulate/layer.h"

/* About what a sharp lens gives. Narrower edges alias: they seem to stick to the pixel grid. */
static const double edge_px = 2.5;

static double component(ht_sim_place vector, ht_sim_place axis) {
    return creal(vector * conj(axis)) / creal(axis * conj(axis));
}

static ht_sim_placed_shape place(const ht_sim_shape *shape, const ht_sim_view *view, int plane) {
    ht_sim_place origin = ht_sim_view_place(view, shape->origin);
    ht_sim_place along = ht_sim_view_direction(view, shape->along);
    ht_sim_place across = ht_sim_view_direction(view, I * shape->along);
    ht_sim_place to_lamp = cabs(along) * (0.15 - 0.55 * I);
    ht_sim_stroke stroke = {
        .u = (float)component(-origin, along),
        .v = (float)component(-origin, across),
        .u_step = (float)component(1, along),
        .v_step = (float)component(1, across),
        .light_u = (float)component(to_lamp, along),
        .light_v = (float)component(to_lamp, across),
        .edge = (float)(edge_px / cabs(along) + shape->penumbra_px / cabs(shape->along)),
        .level = shape->surface.level[plane],
        .outline = shape->outline,
        .surface = plane == 0 ? shape->surface : (ht_sim_surface){.grain = 1},
    };
    float reach = fmaxf(shape->outline.radius, shape->outline.end_radius) + stroke.edge / 2;
    double middle = cimag(origin + along * shape->outline.length / 2);
    double half_height = fabs(cimag(along)) * shape->outline.length / 2 +
                         fabs(cimag(across)) * shape->outline.half_breadth + cabs(along) * reach;
    return (ht_sim_placed_shape){
        .stroke = stroke,
        .u_per_row = component(I, along),
        .v_per_row = component(I, across),
        .reach = reach,
        .top = middle - half_height,
        .bottom = middle + half_height,
    };
}

void ht_sim_layer_place(ht_sim_layer *layer, const ht_sim_shapes *shapes, const ht_sim_view *view,
                        int plane) {
    layer->count = shapes->count;
    for (int i = 0; i < shapes->count; i++)
        layer->shape[i] = place(&shapes->shape[i], view, plane);
}

/* Narrows the stroke's range to where `start + x * step` lies from `low` to `high`. */
static void narrow(ht_sim_stroke *stroke, float start, float step, float low, float high) {
    step = fabsf(step) < 1e-12F ? 1e-12F : step;
    float from = ((step > 0 ? low : high) - start) / step;
    float to = ((step > 0 ? high : low) - start) / step + 1;
    stroke->first = (int)CLAMP(from, (float)stroke->first, (float)stroke->end);
    stroke->end = (int)CLAMP(to, (float)stroke->first, (float)stroke->end);
}

void ht_sim_layer_paint(const ht_sim_layer *layer, const ht_sim_paint_kernels *kernels, int y,
                        float *row, int width) {
    for (const ht_sim_placed_shape *shape = layer->shape; shape < layer->shape + layer->count;
         shape++) {
        if (y < shape->top || y > shape->bottom)
            continue;
        ht_sim_stroke stroke = shape->stroke;
        stroke.u += (float)(y * shape->u_per_row);
        stroke.v += (float)(y * shape->v_per_row);
        stroke.end = width;
        float side = stroke.outline.half_breadth + shape->reach;
        narrow(&stroke, stroke.u, stroke.u_step, -shape->reach,
               stroke.outline.length + shape->reach);
        narrow(&stroke, stroke.v, stroke.v_step, -side, side);
        if (stroke.first < stroke.end)
            kernels->paint(row, &stroke);
    }
}
