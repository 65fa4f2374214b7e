/* Kernels that work on one row of a picture. Rows are padded as those of an ht_image. */
#ifndef HT_SIMULATE_PAINT_H
#define HT_SIMULATE_PAINT_H

#include "core/cpu.h"
#include "simulate/shape.h"

/* A shape as it crosses one row. u runs along the shape and v across it, in the shape's units. */
typedef struct {
    int first, end;       /* no pixel outside this range is touched by the shape */
    float u, v;           /* at pixel 0 */
    float u_step, v_step; /* from one pixel to the next */
    float light_u, light_v;
    float edge; /* width over which coverage goes from 0 to 1 */
    float level;
    ht_sim_outline outline;
    ht_sim_surface surface;
} ht_sim_stroke;

typedef struct {
    void (*paint)(float *row, const ht_sim_stroke *stroke);
    void (*multiply)(float *row, const float *factors, int count);
    void (*add)(float *row, const float *terms, int count);
    /* row * gain + offset, rounded and held within 0 to 255. Writes exactly `count` bytes. */
    void (*develop)(uint8_t *restrict pixels, const float *row, float gain, const float *offsets,
                    int count);
} ht_sim_paint_kernels;

HT_DECLARE_KERNELS(ht_sim_paint_kernels, ht_sim_paint);

#endif
