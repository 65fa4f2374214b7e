#include "core/series.h"

#include "core/memory.h"

ht_series *ht_series_new(size_t count, int axes) {
    ht_series *series = g_new0(ht_series, 1);
    series->count = count;
    series->axes = axes;
    series->time_seconds = ht_doubles_new(count);
    for (int axis = 0; axis < axes; axis++)
        series->position[axis] = ht_doubles_new(count);
    return series;
}

void ht_series_free(ht_series *series) {
    if (!series)
        return;
    g_free(series->time_seconds);
    for (int axis = 0; axis < HT_MAX_AXES; axis++)
        g_free(series->position[axis]);
    g_free(series);
}
