#include "core/order.h"
#include "subpaths/steps.h"

/* The default detail, as a share of the extent. */
static const double DETAIL_SHARE = 0.02;

const ht_option ht_subpath_options[] = {
    {"clusters", NULL, "find the stretches that many trials' paths share", HT_OPTION_FLAG,
     .offset = offsetof(ht_subpath_settings, is_wanted)},
    {"cluster-detail", "D", "bends smaller than this length are ignored (default: from the data)",
     HT_OPTION_NUMBER, offsetof(ht_subpath_settings, detail), .minimum = 1e-9, .maximum = 1e9},
    {"cluster-radius", "D", "segments this near are neighbours (default: from the data)",
     HT_OPTION_NUMBER, offsetof(ht_subpath_settings, radius), .minimum = 1e-9, .maximum = 1e9},
    {"cluster-trials", "N", "the fewest trials that make a cluster (default: from the data)",
     HT_OPTION_INTEGER, offsetof(ht_subpath_settings, least_paths), .minimum = 2, .maximum = 1e6},
    {0},
};

ht_subpath_settings ht_subpath_defaults(void) {
    return (ht_subpath_settings){.detail = NAN, .radius = NAN};
}

bool ht_subpath_check(const ht_subpath_settings *settings, ht_error *error) {
    const char *given = !isnan(settings->detail)   ? "detail"
                        : !isnan(settings->radius) ? "radius"
                        : settings->least_paths    ? "trials"
                                                   : NULL;
    return settings->is_wanted || !given ||
           ht_fail_usage(error,
                         "--cluster-%s does nothing without --clusters; add that, or leave it out",
                         given);
}

/* How far a usual path gets from its start; NaN if none moves. */
static double usual_extent(const ht_path *paths, size_t count) {
    g_autofree double *extents = g_new(double, count);
    size_t moving = 0;
    for (const ht_path *path = paths; path < paths + count; path++) {
        double extent = 0;
        for (size_t i = 1; i < path->count; i++)
            extent = fmax(extent, ht_spot_length(ht_spot_step(path->spots[0], path->spots[i])));
        if (extent > 0)
            extents[moving++] = extent;
    }
    return ht_quantile(extents, moving, 0.5);
}

static size_t count_paths(const GPtrArray *members) {
    size_t count = 0;
    const ht_leg *const *all = (const ht_leg *const *)members->pdata;
    for (guint i = 0; i < members->len; i++)
        count += i == 0 || all[i]->path != all[i - 1]->path;
    return count;
}

static int compare_sizes(const void *first, const void *second) {
    size_t a = count_paths(*(GPtrArray *const *)first),
           b = count_paths(*(GPtrArray *const *)second);
    return (a < b) - (a > b);
}

/* Numbers the clusters that have enough paths and a representative; the others become noise. */
static void keep_clusters(ht_subpaths *found) {
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autofree GPtrArray **group_of = g_new0(GPtrArray *, found->legs->len);
    for (guint i = 0; i < found->legs->len; i++) {
        ht_leg *leg = &g_array_index(found->legs, ht_leg, i);
        if (leg->cluster == HT_NO_CLUSTER)
            continue;
        if (!group_of[leg->cluster])
            g_ptr_array_add(groups, group_of[leg->cluster] = g_ptr_array_new());
        g_ptr_array_add(group_of[leg->cluster], leg);
        leg->cluster = HT_NO_CLUSTER;
    }
    g_ptr_array_sort(groups, compare_sizes);
    int least = found->chosen.least_paths;
    for (guint i = 0; i < groups->len && count_paths(groups->pdata[i]) >= (size_t)least; i++) {
        const GPtrArray *members = groups->pdata[i];
        g_autoptr(GArray) spots = ht_sweep_legs(members, least, 2 * found->chosen.detail);
        if (spots->len < 2)
            continue;
        for (guint member = 0; member < members->len; member++)
            ((ht_leg *)members->pdata[member])->cluster = (int)found->clusters->len;
        ht_subpath cluster = {count_paths(members), g_steal_pointer(&spots)};
        g_array_append_val(found->clusters, cluster);
    }
}

ht_subpaths *ht_subpaths_find(const ht_path *paths, size_t count,
                              const ht_subpath_settings *settings, ht_error *error) {
    g_autoptr(ht_subpaths) found = g_new(ht_subpaths, 1);
    *found = (ht_subpaths){*settings, g_array_new(FALSE, FALSE, sizeof(ht_leg)),
                           g_array_new(FALSE, FALSE, sizeof(ht_subpath))};
    double extent = usual_extent(paths, count);
    if (isnan(settings->detail))
        found->chosen.detail = DETAIL_SHARE * extent;
    for (size_t i = 0; i < count; i++) {
        ht_partition_path(&paths[i], i, found->chosen.detail, found->legs);
        if (found->legs->len > HT_MAX_LEGS) {
            ht_error_set(error, HT_ERROR_INPUT,
                         "the paths have over %d straight segments, the limit for --clusters; "
                         "raise --cluster-detail, or take fewer trials",
                         HT_MAX_LEGS);
            return NULL;
        }
    }
    if (found->legs->len > 0) {
        ht_group_legs(found->legs, count, extent, &found->chosen);
        keep_clusters(found);
    }
    return g_steal_pointer(&found);
}

void ht_subpaths_free(ht_subpaths *found) {
    if (!found)
        return;
    for (guint i = 0; i < found->clusters->len; i++)
        g_array_unref(g_array_index(found->clusters, ht_subpath, i).representative);
    g_array_unref(found->clusters);
    g_array_unref(found->legs);
    g_free(found);
}

void ht_subpaths_count(const ht_subpaths *found, int cluster, const int *groups, size_t *counts) {
    size_t last = G_MAXSIZE;
    for (guint i = 0; i < found->legs->len; i++) {
        const ht_leg *leg = &g_array_index(found->legs, ht_leg, i);
        if (leg->cluster == cluster && leg->path != last && groups[leg->path] >= 0)
            counts[groups[last = leg->path]]++;
    }
}
