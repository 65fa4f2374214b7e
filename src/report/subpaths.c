/* The clusters' representatives over a sample of the paths, and who travels along each. */
#include "core/random.h"
#include "plot/lines.h"
#include "report/sections.h"
#include "report/table.h"
#include "report/wording.h"

enum {
    MOST_PATHS_DRAWN = 150,
    MOST_CLUSTERS_DRAWN = 21 /* as many as there are pens */
};

static ht_pen pen_of(size_t cluster) {
    return ht_pen_of_group(cluster, MOST_CLUSTERS_DRAWN, false);
}

static void add_paths(GArray *lines, const ht_overview *overview, int across, int up) {
    ht_random random = ht_random_stream(0, 0);
    size_t left = overview->movement_count;
    for (size_t i = 0; i < overview->input->trial_count; i++) {
        const ht_movement_summary *movement = ht_used_movement(&overview->input->trials[i]);
        if (!movement || ht_random_below(&random, left--) >= MOST_PATHS_DRAWN - lines->len)
            continue;
        ht_line line = {movement->position[across],
                        movement->position[up],
                        HT_CURVE_POINTS,
                        {"#55606e", "none"},
                        NULL};
        g_array_append_val(lines, line);
    }
}

static void append_figure(GString *page, const ht_overview *overview, int across, int up,
                          const char *title) {
    const GArray *clusters = overview->input->subpaths->clusters;
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(ht_line));
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    add_paths(lines, overview, across, up);
    for (guint i = 0; i < MIN(clusters->len, MOST_CLUSTERS_DRAWN); i++) {
        const GArray *spots = g_array_index(clusters, ht_subpath, i).representative;
        float *values = g_new(float, 2 * (size_t)spots->len);
        for (guint point = 0; point < spots->len; point++) {
            values[point] = (float)g_array_index(spots, ht_spot, point).at[across];
            values[spots->len + point] = (float)g_array_index(spots, ht_spot, point).at[up];
        }
        ht_line line = {values, values + spots->len, spots->len, pen_of(i),
                        g_strdup_printf("Cluster %u", i + 1)};
        g_ptr_array_add(owned, values);
        g_ptr_array_add(owned, (char *)line.name);
        g_array_append_val(lines, line);
    }
    g_autofree char *x_title = g_strdup_printf("%c (%s)", 'x' + across, overview->length_unit);
    g_autofree char *y_title = g_strdup_printf("%c (%s)", 'x' + up, overview->length_unit);
    ht_markup(page, "<figure><h3>%s</h3>", title);
    ht_plot_lines(page, &(ht_line_chart){title, x_title, y_title, &g_array_index(lines, ht_line, 0),
                                         lines->len, .is_path = true,
                                         .y_down = overview->input->in_video_pixels && up == 1});
    ht_markup(page,
              "<figcaption>Each cluster's representative path, from its dot onwards, over up "
              "to %d trials.</figcaption></figure>\n",
              MOST_PATHS_DRAWN);
}

static void append_cluster(GString *page, const ht_overview *overview, guint index,
                           const ht_crossing *crossing, int factor) {
    const ht_subpaths *found = overview->input->subpaths;
    size_t paths = g_array_index(found->clusters, ht_subpath, index).path_count;
    ht_pen pen = pen_of(index);
    ht_markup(page, "<tr><th scope=\"row\">");
    if (index < MOST_CLUSTERS_DRAWN)
        ht_plot_swatch(page, &pen);
    ht_markup(page, "%u</th>", index + 1);
    ht_html_number_cell(page, ht_percent((double)paths / (double)overview->used).text);
    if (crossing) {
        const ht_factor *own = &crossing->factors[factor];
        g_autofree size_t *totals = ht_factor_trials(crossing, factor);
        g_autofree size_t *counts = g_new0(size_t, own->level_count);
        ht_subpaths_count(found, (int)index, own->levels, counts);
        for (int level = 0; level < own->level_count; level++)
            ht_html_number_cell(page,
                                ht_percent((double)counts[level] / (double)totals[level]).text);
    }
    ht_markup(page, "</tr>\n");
}

/* `crossing` may be NULL. */
static void append_shares(GString *page, const ht_overview *overview, const ht_crossing *crossing,
                          int factor) {
    g_autoptr(GString) headings = g_string_new("<th>Cluster</th><th class=\"number\">All</th>");
    for (int level = 0; crossing && level < crossing->factors[factor].level_count; level++)
        ht_markup(headings, "<th class=\"number\"><bdi>%s</bdi></th>",
                  crossing->factors[factor].level_names[level]);
    ht_markup(page, "<h3>Share of trials%s<bdi>%s</bdi></h3>", crossing ? " by " : "",
              crossing ? crossing->factors[factor].name : "");
    ht_long_table table = {"plain", headings->str, "clusters, not drawn",
                           overview->input->subpaths->clusters->len, MOST_CLUSTERS_DRAWN};
    for (size_t i = 0; ht_html_next_row(page, &table, i); i++)
        append_cluster(page, overview, i, crossing, factor);
}

void ht_section_subpaths(GString *page, const void *subject) {
    const ht_overview *overview = subject;
    const ht_report_input *input = overview->input;
    const ht_subpaths *found = input->subpaths;
    if (found->legs->len == 0) {
        ht_markup(page, "<p>No path is long enough to cluster; lower --cluster-detail.</p>\n");
        return;
    }
    size_t grouped = 0;
    for (guint i = 0; i < found->legs->len; i++)
        grouped += g_array_index(found->legs, ht_leg, i).cluster != HT_NO_CLUSTER;
    ht_markup(page,
              "<p class=\"note\">The paths were cut into %s, of which %zu fall into %s "
              "(partition-and-group clustering, with a detail of %s %s, a radius of %s %s, and at "
              "least %d trials a cluster). A trial can pass through several clusters. The shares "
              "describe these trials and are not tested.</p>\n",
              ht_counted(found->legs->len, "straight segment").text, grouped,
              ht_counted(found->clusters->len, "cluster").text,
              ht_significant(found->chosen.detail, 3).text, overview->length_unit,
              ht_significant(found->chosen.radius, 3).text, overview->length_unit,
              found->chosen.least_paths);
    if (found->clusters->len == 0) {
        ht_markup(page, "<p>No stretch is shared by that many trials. A larger --cluster-radius or "
                        "a smaller --cluster-trials asks for less.</p>\n");
        return;
    }
    bool in_depth = false;
    for (size_t i = 0; i < input->trial_count; i++)
        in_depth |= input->trials[i].movement && input->trials[i].movement->axes == 3;
    ht_markup(page, "<div class=\"grid\">");
    append_figure(page, overview, 0, 1, in_depth ? "Clusters in x and y" : "Clusters");
    if (in_depth) {
        append_figure(page, overview, 0, 2, "Clusters in x and z");
        append_figure(page, overview, 2, 1, "Clusters in z and y");
    }
    ht_markup(page, "</div>\n");
    const ht_crossing *crossing = input->effects ? &input->effects->crossing : NULL;
    for (int factor = 0; factor < (crossing ? crossing->factor_count : 1); factor++)
        append_shares(page, overview, crossing, factor);
}
