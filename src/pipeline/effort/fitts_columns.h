/* Which columns of a table describe a Fitts task, and in what units. */
#ifndef HT_PIPELINE_EFFORT_FITTS_COLUMNS_H
#define HT_PIPELINE_EFFORT_FITTS_COLUMNS_H

#include "datasets/table.h"
#include "pipeline/settings.h"

typedef struct {
    int index;        /* HT_NO_COLUMN if there is none */
    const char *unit; /* NULL if nothing states it; it lives as long as the process */
} ht_fitts_column;

typedef enum {
    HT_PLACE_START,
    HT_PLACE_END,
    HT_PLACE_TARGET,
    HT_PLACES,
} ht_fitts_place;

typedef struct {
    ht_fitts_column time, distance, width, overshoot, inclination, azimuth, hit, miss;
    ht_fitts_column places[HT_PLACES][HT_MAX_AXES];
    int participant, by, exclude;
    int axes;                /* that start and target share; 0 if they cannot be used */
    bool has_ends;           /* on those axes */
    const char *why_no_ends; /* NULL with those, or with an overshoot */
    const char *place_unit;  /* of the places or the overshoot */
    double seconds_per_unit; /* of the time */
    double width_scale;      /* into the distance's unit */
    double place_scale;      /* from that into the places'; NaN between pixels and lengths */
} ht_fitts_columns;

bool ht_fitts_columns_find(const ht_table *table, const ht_settings *settings,
                           ht_fitts_columns *columns, ht_error *error);

#endif
