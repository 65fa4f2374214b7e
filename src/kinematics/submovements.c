#include "kinematics/submovements.h"

#include "core/order.h"
#include "kinematics/decompose.h"
#include "kinematics/roles.h"
#include "kinematics/vectors.h"

G_STATIC_ASSERT(HT_MOST_SUBMOVEMENTS + 1 == HT_MOST_FITTED);

const char *const HT_ROLE_NAMES[HT_ROLES] = {"early", "primary", "merged", "corrective"};

static double fit_error(const ht_trace *trace, const ht_piece_fit *fit) {
    double measured[HT_MAX_AXES] = {0}, sum[HT_MAX_AXES] = {0}, squares = 0;
    for (int i = 0; i <= trace->count; i++) {
        double miss[HT_MAX_AXES] = {0};
        for (int piece = 0; piece < fit->count; piece++)
            ht_piece_add_position(&fit->pieces[piece], trace->time_seconds[i], miss);
        for (int axis = 0; axis < trace->axes; axis++) {
            measured[axis] += i ? trace->step[axis][i - 1] : 0;
            miss[axis] -= measured[axis];
            sum[axis] += miss[axis];
        }
        squares += ht_dot3(miss, miss);
    }
    double points = trace->count + 1;
    return sqrt(fmax(squares - ht_dot3(sum, sum) / points, 0) / points);
}

/* On the smoothed path, held at the movement's ends. */
static vector place_at(const ht_motion *motion, const ht_segment *segment, double seconds) {
    const double *time = motion->time_seconds;
    size_t after = segment->first;
    while (after < segment->last && time[after] < seconds)
        after++;
    vector place = point_at(motion, after);
    if (after == segment->first || time[after] <= seconds)
        return place;
    vector back = between(place, point_at(motion, after - 1));
    double share = (time[after] - seconds) / (time[after] - time[after - 1]);
    return moved(place, back, share);
}

static double distance_at(const ht_motion *motion, const ht_segment *segment, double seconds,
                          size_t sample) {
    return length(between(place_at(motion, segment, seconds), point_at(motion, sample)));
}

static int compare_peaks(const void *first, const void *second) {
    return ht_compare_doubles(&((const ht_submovement *)first)->peak_seconds,
                              &((const ht_submovement *)second)->peak_seconds);
}

ht_submovements *ht_submovements_find(const ht_series *series, const ht_motion *motion,
                                      const ht_segment *segment) {
    g_autofree ht_trace *trace = ht_trace_new(series, motion, segment);
    ht_piece_fit fit;
    if (!trace || !ht_decompose(trace, &fit))
        return NULL;
    ht_submovements *found = g_malloc0(sizeof *found + fit.count * sizeof *found->each);
    found->count = fit.count;
    found->first_seconds = motion->time_seconds[segment->first];
    found->last_seconds = motion->time_seconds[segment->last];
    found->primary_end_seconds = segment->offset_seconds;
    found->fit_error = fit_error(trace, &fit);
    for (int i = 0; i < fit.count; i++) {
        ht_submovement *one = &found->each[i];
        one->piece = fit.pieces[i];
        one->piece.middle_seconds += trace->origin_seconds;
        one->peak_seconds = ht_piece_peak_seconds(&one->piece);
        one->peak_speed = ht_pieces_speed(&one->piece, 1, one->peak_seconds);
        one->distance_to_end =
            distance_at(motion, segment, ht_piece_start(&one->piece), segment->last);
    }
    qsort(found->each, found->count, sizeof *found->each, compare_peaks);
    ht_roles_assign(found);
    found->primary_distance =
        distance_at(motion, segment, found->primary_end_seconds, segment->first);
    found->primary_distance_to_end =
        distance_at(motion, segment, found->primary_end_seconds, segment->last);
    return found;
}
