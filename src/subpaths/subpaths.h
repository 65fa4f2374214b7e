/* The stretches that many paths share: the partition-and-group clustering (TRACLUS) of Lee, Han and
 * Whang. docs/trajectories.md describes it. */
#ifndef HT_SUBPATHS_SUBPATHS_H
#define HT_SUBPATHS_SUBPATHS_H

#include "core/options.h"
#include "core/series.h"

enum {
    HT_NO_CLUSTER = -1,
    HT_MAX_LEGS = 100000 /* grouping compares every pair */
};

/* Lengths are in the paths' unit. NaN, or 0 for `least_paths`, leaves the choice to the data. */
typedef struct {
    bool is_wanted;
    double detail, radius;
    int least_paths;
} ht_subpath_settings;

ht_subpath_settings ht_subpath_defaults(void);
bool ht_subpath_check(const ht_subpath_settings *settings, ht_error *error);
extern const ht_option ht_subpath_options[];

/* z is 0 in a plane. */
typedef struct {
    double at[HT_MAX_AXES];
} ht_spot;

/* All finite. */
typedef struct {
    const ht_spot *spots;
    size_t count;
} ht_path;

/* A straight piece of a path, which the docs call a segment. */
typedef struct {
    ht_spot from, to;
    size_t path;
    int cluster;
} ht_leg;

typedef struct {
    size_t path_count;
    GArray *representative; /* ht_spot; two or more, in the direction of travel */
} ht_subpath;

typedef struct {
    ht_subpath_settings chosen;
    GArray *legs;     /* path by path, in the order of travel */
    GArray *clusters; /* ht_subpath; those of the most paths first */
} ht_subpaths;

/* Fails past HT_MAX_LEGS. */
ht_subpaths *ht_subpaths_find(const ht_path *paths, size_t count,
                              const ht_subpath_settings *settings, ht_error *error);
void ht_subpaths_free(ht_subpaths *found);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_subpaths, ht_subpaths_free)

/* Adds to `counts[groups[path]]` for each path in the cluster, unless that group is negative. */
void ht_subpaths_count(const ht_subpaths *found, int cluster, const int *groups, size_t *counts);

#endif
