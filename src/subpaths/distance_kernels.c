#include "subpaths/distance_kernels.h"

#include "core/vector.h"

#include <math.h>

static inline float norm(float x, float y, float z) {
    return sqrtf(x * x + y * y + z * z);
}

static inline float lesser(float a, float b) {
    return a < b ? a : b;
}

static void distances_from(const ht_leg_columns *all, size_t longer, float *distances) {
    const float *x = all->from[0], *y = all->from[1], *z = all->from[2], *lengths = all->length;
    const float *dx = all->step[0], *dy = all->step[1], *dz = all->step[2];
    float length = lengths[longer], x0 = x[longer], y0 = y[longer], z0 = z[longer];
    float ux = dx[longer] / length, uy = dy[longer] / length, uz = dz[longer] / length;
    size_t count = all->count;
#pragma omp simd
    for (size_t i = longer + 1; i < count; i++) {
        float ox = x[i] - x0, oy = y[i] - y0, oz = z[i] - z0;
        float start = ox * ux + oy * uy + oz * uz, advance = dx[i] * ux + dy[i] * uy + dz[i] * uz;
        /* What is left of the offset and of the step, across the longer leg. */
        ox -= start * ux, oy -= start * uy, oz -= start * uz;
        float sx = dx[i] - advance * ux, sy = dy[i] - advance * uy, sz = dz[i] - advance * uz;
        float first = norm(ox, oy, oz), second = norm(ox + sx, oy + sy, oz + sz);
        float perpendicular = (first * first + second * second) / (first + second + 1e-30F);
        float end = start + advance;
        float parallel = lesser(lesser(fabsf(start), fabsf(start - length)),
                                lesser(fabsf(end), fabsf(end - length)));
        float sideways = norm(sx, sy, sz), whole = lengths[i];
        distances[i] = perpendicular + parallel + (advance > 0 ? sideways : whole);
    }
}

const ht_leg_kernels HT_KERNEL_TABLE(ht_leg_kernel_table) = {distances_from};
