/* The curves of single movements, and their means over participants at each level of a factor. */
#ifndef HT_REPORT_CURVES_H
#define HT_REPORT_CURVES_H

#include "report/summary.h"
#include "stats/means.h"

/* The curves that follow the positions. */
enum {
    HT_CURVE_SPEED = HT_MAX_AXES,
    HT_CURVE_DEVIATION,
    HT_CURVE_SECONDS,
    HT_CURVE_PROGRESS,
    HT_CURVE_COUNT
};

typedef struct {
    float values[HT_CURVE_COUNT][HT_CURVE_POINTS];
} ht_curves;

ht_curves ht_curves_of(const ht_movement_summary *movement);

typedef struct {
    const ht_movement_summary *const *movements; /* for each trial; an entry may be NULL */
    const int *levels;
    size_t trial_count;
    ht_means *means[HT_CURVE_COUNT];
} ht_mean_curves;

/* Borrows `movements`. A factor that cannot be freed of the others is taken as it is. */
ht_mean_curves *ht_mean_curves_new(const ht_crossing *crossing, int factor,
                                   const ht_movement_summary *const *movements);
void ht_mean_curves_free(ht_mean_curves *curves);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_mean_curves, ht_mean_curves_free)

ht_curves ht_mean_curves_at(const ht_mean_curves *all, int level);

/* An outline: along one edge, and back along the other. */
typedef struct {
    float x[2 * HT_CURVE_POINTS], y[2 * HT_CURVE_POINTS];
} ht_band;

/* The pointwise 95% interval of `mean`, the level's: across the line for a path, else up and down.
 * False with fewer than two units. */
bool ht_mean_curves_band(const ht_mean_curves *all, int level, const ht_curves *mean, int across,
                         int up, ht_band *band);

#endif
