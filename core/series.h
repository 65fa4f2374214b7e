#ifndef HT_CORE_SERIES_H
#define HT_CORE_SERIES_H

#include <glib.h>

enum {
    HT_MAX_AXES = 3
};

/* One point's positions over time. Times never fall, but may repeat. NaN marks a missing position.
 */
typedef struct {
    size_t count;
    int axes; /* 2 or 3 */
    double *time_seconds;
    double *position[HT_MAX_AXES];
} ht_series;

/* The arrays are uninitialised. */
ht_series *ht_series_new(size_t count, int axes);
void ht_series_free(ht_series *series);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_series, ht_series_free)

#endif
