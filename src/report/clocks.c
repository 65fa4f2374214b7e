/* Each clock with the movement durations that follow from it: a wrong rate shows as a reach that
 * takes seconds. */
#include "report/sections.h"
#include "report/table.h"
#include "report/wording.h"

enum {
    MOST_ROWS_UNFOLDED = 8
};

static const char HEADINGS[] =
    "<th>Source of the frames' times</th><th class=\"number\">Frames a second</th>"
    "<th class=\"number\">Trials</th><th class=\"number\">Duration (s)</th>"
    "<th class=\"number\">Frames decoded</th><th class=\"number\">Tracked</th>"
    "<th class=\"number\">Dropped</th><th class=\"number\">Repeated</th>";

typedef struct {
    const ht_report_trial *first;
    ht_numeral rate;
    size_t trials;
    ht_frame_counts frames;
    GArray *durations;
} clock_group;

static void clear_group(void *group) {
    g_array_unref(((clock_group *)group)->durations);
}

static clock_group *group_of(GArray *groups, const ht_report_trial *trial) {
    clock_group added = {trial, .rate = ht_significant(trial->frames_per_second, 3)};
    for (guint i = 0; i < groups->len; i++) {
        clock_group *group = &g_array_index(groups, clock_group, i);
        if (g_str_equal(group->first->clock, trial->clock) &&
            group->first->by_fields == trial->by_fields &&
            g_str_equal(group->rate.text, added.rate.text))
            return group;
    }
    added.durations = g_array_new(FALSE, FALSE, sizeof(double));
    g_array_append_val(groups, added);
    return &g_array_index(groups, clock_group, groups->len - 1);
}

static void add_trial(clock_group *group, const ht_report_trial *trial) {
    group->trials++;
    group->frames.decoded += trial->frames.decoded;
    group->frames.lost += trial->frames.lost;
    group->frames.dropped += trial->frames.dropped;
    group->frames.repeated += trial->frames.repeated;
    const ht_movement_summary *movement = ht_used_movement(trial);
    if (movement)
        g_array_append_val(group->durations, movement->duration_seconds);
}

static void append_row(GString *page, const clock_group *group) {
    ht_markup(page, "<tr><th>%s%s</th>", group->first->clock,
              group->first->by_fields ? ", field by field" : "");
    ht_html_number_cell(page, group->rate.text);
    ht_markup(page, "<td class=\"number\">%zu</td>", group->trials);
    ht_html_spread_cell(page, (double *)group->durations->data, group->durations->len);
    const size_t counts[] = {group->frames.decoded, ht_tracked_frames(group->frames),
                             group->frames.dropped, group->frames.repeated};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        ht_markup(page, "<td class=\"number\">%zu</td>", counts[i]);
    ht_markup(page, "</tr>\n");
}

void ht_append_clocks(GString *page, const ht_report_input *input) {
    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(clock_group));
    g_array_set_clear_func(groups, clear_group);
    for (size_t i = 0; i < input->trial_count; i++)
        if (input->trials[i].clock)
            add_trial(group_of(groups, &input->trials[i]), &input->trials[i]);
    for (size_t i = 0; i < input->further_view_count; i++)
        if (input->further_views[i].clock)
            add_trial(group_of(groups, &input->further_views[i]), &input->further_views[i]);
    if (groups->len == 0)
        return;
    ht_long_table table = {"clocks quality plain", HEADINGS, "clocks", groups->len,
                           MOST_ROWS_UNFOLDED};
    for (size_t i = 0; ht_html_next_row(page, &table, i); i++)
        append_row(page, &g_array_index(groups, clock_group, i));
    ht_markup(page,
              "<p class=\"note\">If the durations are several times too long, the clips were saved "
              "for slow playback: give the capture rate with <code>--fps</code>. Dropped frames "
              "are gaps in a clip's usual rate. Repeated frames only copy the one before, and give "
              "no position.</p>\n");
}
