/* docs/trajectories.md describes the columns. */
#include "pipeline/analysis/subpaths.h"

#include "datasets/writer.h"
#include "pipeline/trials/length_unit.h"

static const char CLUSTERS_NAME[] = "clusters.csv", SEGMENTS_NAME[] = "cluster_segments.csv",
                  SHARES_NAME[] = "cluster_shares.csv";

void ht_subpaths_name_files(GPtrArray *names) {
    g_ptr_array_add(names, (char *)CLUSTERS_NAME);
    g_ptr_array_add(names, (char *)SEGMENTS_NAME);
    g_ptr_array_add(names, (char *)SHARES_NAME);
}

static ht_subpaths *cluster_paths(const GPtrArray *used, const ht_subpath_settings *settings,
                                  ht_error *error) {
    g_autofree ht_path *paths = g_new(ht_path, used->len);
    g_autofree ht_spot *spots = g_new0(ht_spot, (size_t)used->len * HT_CURVE_POINTS);
    for (size_t i = 0; i < used->len; i++) {
        const ht_movement_summary *movement = &((ht_outcome *)used->pdata[i])->measurement->summary;
        ht_spot *own = spots + i * HT_CURVE_POINTS;
        paths[i] = (ht_path){own, 0};
        for (int point = 0; point < HT_CURVE_POINTS; point++) {
            double sum = 0;
            for (int axis = 0; axis < movement->axes; axis++)
                sum += own[paths[i].count].at[axis] = movement->position[axis][point];
            paths[i].count += isfinite(sum) != 0;
        }
    }
    return ht_subpaths_find(paths, used->len, settings, error);
}

static void append_spot(GString *csv, const ht_spot *spot, int axes) {
    for (int axis = 0; axis < HT_MAX_AXES; axis++)
        ht_csv_number(csv, axis < axes ? spot->at[axis] : NAN);
}

/* `unit` is the last column of a table, unless it is NULL. */
static GString *start_table(const char *names, const char *unit) {
    return g_string_append(g_string_new(names), unit ? "," HT_LENGTH_UNIT "\n" : "\n");
}

static void end_row(GString *csv, const char *unit) {
    if (unit)
        ht_csv_text(csv, unit);
    ht_csv_end_row(csv);
}

static GString *clusters_table(const ht_subpaths *found, int axes, const char *unit) {
    GString *csv = start_table("cluster,trials,point,x,y,z", unit);
    for (guint i = 0; i < found->clusters->len; i++) {
        const ht_subpath *cluster = &g_array_index(found->clusters, ht_subpath, i);
        for (guint point = 0; point < cluster->representative->len; point++) {
            ht_csv_number(csv, i + 1);
            ht_csv_number(csv, (double)cluster->path_count);
            ht_csv_number(csv, point + 1);
            append_spot(csv, &g_array_index(cluster->representative, ht_spot, point), axes);
            end_row(csv, unit);
        }
    }
    return csv;
}

static GString *segments_table(const ht_subpaths *found, const GPtrArray *used, int axes,
                               const char *unit) {
    GString *csv =
        start_table("participant,trial,cluster,from_x,from_y,from_z,to_x,to_y,to_z", unit);
    for (guint i = 0; i < found->legs->len; i++) {
        const ht_leg *leg = &g_array_index(found->legs, ht_leg, i);
        const ht_outcome *outcome = used->pdata[leg->path];
        ht_csv_text(csv, outcome->participant);
        ht_csv_text(csv, outcome->trial);
        ht_csv_number(csv, leg->cluster == HT_NO_CLUSTER ? NAN : leg->cluster + 1.0);
        append_spot(csv, &leg->from, axes);
        append_spot(csv, &leg->to, axes);
        end_row(csv, unit);
    }
    return csv;
}

static GString *shares_table(const ht_subpaths *found, const ht_crossing *crossing) {
    GString *csv = g_string_new("factor,level,cluster,trials,of_trials,share\n");
    for (int i = 0; i < crossing->factor_count; i++) {
        const ht_factor *factor = &crossing->factors[i];
        g_autofree size_t *totals = ht_factor_trials(crossing, i);
        for (guint cluster = 0; cluster < found->clusters->len; cluster++) {
            g_autofree size_t *counts = g_new0(size_t, factor->level_count);
            ht_subpaths_count(found, (int)cluster, factor->levels, counts);
            for (int level = 0; level < factor->level_count; level++) {
                ht_csv_text(csv, factor->name);
                ht_csv_text(csv, factor->level_names[level]);
                ht_csv_number(csv, cluster + 1);
                ht_csv_number(csv, (double)counts[level]);
                ht_csv_number(csv, (double)totals[level]);
                ht_csv_number(csv, (double)counts[level] / (double)totals[level]);
                ht_csv_end_row(csv);
            }
        }
    }
    return csv;
}

bool ht_results_write_subpaths(ht_results *results, const char *folder, ht_error *error) {
    if (!results->settings.subpaths.is_wanted)
        return true;
    g_autoptr(GPtrArray) used = g_ptr_array_new();
    for (guint i = 0; i < results->outcomes->len; i++)
        if (HT_OUTCOME(results->outcomes, i)->fate == HT_FATE_USED)
            g_ptr_array_add(used, HT_OUTCOME(results->outcomes, i));
    if (used->len == 0)
        return true;
    int axes = ((ht_outcome *)used->pdata[0])->measurement->summary.axes;
    const ht_subpaths *found = results->subpaths =
        cluster_paths(used, &results->settings.subpaths, &results->not_clustered);
    const char *unit = results->settings.length_unit;
    unit = ht_length_unit_is_written(unit) ? unit : NULL;
    return !found ||
           (ht_output_write(folder, CLUSTERS_NAME, clusters_table(found, axes, unit), error) &&
            ht_output_write(folder, SEGMENTS_NAME, segments_table(found, used, axes, unit),
                            error) &&
            (!results->effects ||
             ht_output_write(folder, SHARES_NAME, shares_table(found, &results->effects->crossing),
                             error)));
}
