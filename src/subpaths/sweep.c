/* A plane sweeps along the cluster's mean direction, and stops at the legs' ends. */
#include "core/order.h"
#include "subpaths/steps.h"

#include <stdlib.h>

static ht_spot mean_crossing(const GPtrArray *members, ht_spot direction, double place) {
    ht_spot sum = {0};
    double count = 0;
    for (guint i = 0; i < members->len; i++) {
        const ht_leg *own = members->pdata[i];
        double from = ht_spot_dot(own->from, direction), to = ht_spot_dot(own->to, direction);
        if (place < fmin(from, to) || place > fmax(from, to))
            continue;
        double share = to != from ? (place - from) / (to - from) : 0.5;
        sum = ht_spot_add(sum, 1, ht_spot_add(own->from, share, ht_spot_step(own->from, own->to)));
        count++;
    }
    return ht_spot_add((ht_spot){0}, 1 / count, sum);
}

GArray *ht_sweep_legs(const GPtrArray *members, int least, double spacing) {
    size_t count = members->len;
    ht_spot sum = {0};
    for (size_t i = 0; i < count; i++) {
        const ht_leg *own = members->pdata[i];
        sum = ht_spot_add(sum, 1, ht_spot_step(own->from, own->to));
    }
    ht_spot direction = ht_spot_direction(sum);
    g_autofree double *starts = g_new(double, count);
    g_autofree double *ends = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        const ht_leg *own = members->pdata[i];
        double from = ht_spot_dot(own->from, direction), to = ht_spot_dot(own->to, direction);
        starts[i] = fmin(from, to);
        ends[i] = fmax(from, to);
    }
    qsort(starts, count, sizeof *starts, ht_compare_doubles);
    qsort(ends, count, sizeof *ends, ht_compare_doubles);
    GArray *spots = g_array_new(FALSE, FALSE, sizeof(ht_spot));
    double previous = -INFINITY;
    for (size_t begun = 0, ended = 0; ended < count;) {
        bool begins = begun < count && starts[begun] <= ends[ended];
        double place = begins ? starts[begun++] : ends[ended];
        if (begun - ended >= (size_t)least && place - previous >= spacing) {
            ht_spot spot = mean_crossing(members, direction, previous = place);
            g_array_append_val(spots, spot);
        }
        ended += !begins;
    }
    return spots;
}
