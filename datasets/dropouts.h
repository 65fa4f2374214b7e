/* Many trackers write the origin for a point that they did not see. */
#ifndef HT_DATASETS_DROPOUTS_H
#define HT_DATASETS_DROPOUTS_H

#include "core/series.h"

/* One point's positions, in order of time. */
typedef struct {
    size_t count;
    int axes;
    double *first[HT_MAX_AXES];
    size_t stride; /* doubles from one position to the next */
} ht_strided_path;

/* Makes such positions missing. A point that really rests at the origin, or passes it, is kept. */
void ht_dropouts_blank(const ht_strided_path *path);

#endif
