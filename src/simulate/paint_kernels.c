/* Every pixel is computed from the shape's formula at the pixel's centre, so nothing is resampled
 * and a shape can lie anywhere between pixels. Coverage is a smooth step in the distance to the
 * outline, centred on it. Mottling is value noise in the shape's own coordinates, so it moves,
 * turns and grows with the shape. */
#include "core/vector.h"
#include "simulate/paint.h"

typedef uint32_t hashes __attribute__((vector_size(HT_VECTOR_BYTES)));

static inline ht_floats clamp(ht_floats value, float low, float high) {
    value = ht_select_floats(value < low, (ht_floats){0} + low, value);
    return ht_select_floats(value > high, (ht_floats){0} + high, value);
}

static inline ht_floats square_root(ht_floats value) {
    float lanes[HT_FLOAT_LANES];
    ht_store_floats(lanes, value);
#pragma GCC unroll 1 /* left as a loop, it becomes one instruction */
    for (int lane = 0; lane < HT_FLOAT_LANES; lane++)
        lanes[lane] = sqrtf(lanes[lane]);
    return ht_load_floats(lanes);
}

static inline ht_floats smooth_step(ht_floats share) {
    return share * share * (3 - 2 * share);
}

static inline ht_ints round_down(ht_floats value) {
    ht_ints whole = __builtin_convertvector(value, ht_ints);
    return whole + (__builtin_convertvector(whole, ht_floats) > value);
}

/* From -1 to 1. */
static inline ht_floats lattice_value(hashes key) {
    key = (key ^ (key >> 15)) * 0x2c1b3c6dU;
    return __builtin_convertvector((ht_ints)key, ht_floats) * 0x1p-31F;
}

static inline ht_floats value_noise(ht_floats u, ht_floats v, uint32_t pattern) {
    const uint32_t next_u = 0x9e3779b1U, next_v = 0x85ebca77U;
    ht_ints cell_u = round_down(u), cell_v = round_down(v);
    ht_floats share_u = smooth_step(u - __builtin_convertvector(cell_u, ht_floats));
    ht_floats share_v = smooth_step(v - __builtin_convertvector(cell_v, ht_floats));
    hashes key = (hashes)cell_u * next_u + (hashes)cell_v * next_v + pattern;
    ht_floats near = lattice_value(key), far = lattice_value(key + next_v);
    near += share_u * (lattice_value(key + next_u) - near);
    far += share_u * (lattice_value(key + next_u + next_v) - far);
    return near + share_v * (far - near);
}

/* Each octave is turned against the last, which hides the lattice. */
static inline ht_floats mottling(ht_floats u, ht_floats v, const ht_sim_surface *surface) {
    ht_floats sum = {0};
    float weight = surface->texture, frequency = 1 / surface->grain;
    for (int octave = 0; octave < surface->octaves; octave++) {
        ht_floats turned_u = frequency * (0.8F * u - 0.6F * v);
        v = frequency * (0.6F * u + 0.8F * v);
        u = turned_u;
        sum += weight * value_noise(u, v, surface->pattern + (uint32_t)octave);
        weight *= 0.6F;
        frequency = 2.5F;
    }
    return sum;
}

static void paint(float *row, const ht_sim_stroke *given) {
    const ht_sim_stroke stroke = *given; /* a copy, which stores to the row cannot change */
    const ht_sim_outline outline = stroke.outline;
    float taper = outline.length > 0 ? (outline.end_radius - outline.radius) / outline.length : 0;
    float fading = outline.fades ? 1 / outline.end_radius : 0, sharpness = 1 / stroke.edge;
    ht_floats lanes = {0};
    for (int lane = 0; lane < HT_FLOAT_LANES; lane++)
        lanes[lane] = (float)lane;

    for (int x = stroke.first & -HT_FLOAT_LANES; x < stroke.end; x += HT_FLOAT_LANES) {
        ht_floats u = stroke.u + (lanes + (float)x) * stroke.u_step;
        ht_floats v = stroke.v + (lanes + (float)x) * stroke.v_step;
        ht_floats along = clamp(u, 0, outline.length);
        ht_floats out_u = u - along;
        ht_floats out_v = v - clamp(v, -outline.half_breadth, outline.half_breadth);
        ht_floats radius = outline.radius + taper * along;
        ht_floats distance = square_root(out_u * out_u + out_v * out_v);
        ht_floats coverage = smooth_step(clamp(0.5F + (radius - distance) * sharpness, 0, 1));
        coverage *= clamp(1 - out_u * fading, 0, 1);

        ht_floats slope = 1 / radius, rim = distance * slope;
        ht_floats lit = (out_u * stroke.light_u + out_v * stroke.light_v) * slope;
        ht_floats level = stroke.level * (1 + stroke.surface.relief * (lit - rim * rim)) *
                          (1 + mottling(u, v, &stroke.surface));
        ht_floats below = ht_load_floats(row + x);
        ht_store_floats(row + x, below + coverage * (level - below));
    }
}

static void multiply(float *row, const float *factors, int count) {
    for (int x = 0; x < count; x += HT_FLOAT_LANES)
        ht_store_floats(row + x, ht_load_floats(row + x) * ht_load_floats(factors + x));
}

static void add(float *row, const float *terms, int count) {
    for (int x = 0; x < count; x += HT_FLOAT_LANES)
        ht_store_floats(row + x, ht_load_floats(row + x) + ht_load_floats(terms + x));
}

/* Left to the compiler, which packs into bytes better than the vector extensions can. */
static void develop(uint8_t *restrict pixels, const float *row, float gain, const float *offsets,
                    int count) {
    for (int x = 0; x < count; x++) {
        int level = (int)(row[x] * gain + offsets[x] + 0.5F);
        pixels[x] = (uint8_t)CLAMP(level, 0, 255);
    }
}

const ht_sim_paint_kernels HT_KERNEL_TABLE(ht_sim_paint) = {paint, multiply, add, develop};
