/* Tracking quality, by condition: if one condition is tracked worse, a model can learn that. */
#include "report/sections.h"
#include "report/smoothing.h"
#include "report/table.h"
#include "report/wording.h"

static void append_condition(GString *page, const ht_overview *overview, size_t index,
                             bool has_frames) {
    const ht_report_input *input = overview->input;
    g_autofree double *durations = g_new(double, overview->conditions[index].used);
    size_t count = 0, frames = 0, lost = 0, samples = 0, bridged = 0, spikes = 0;
    for (size_t i = 0; i < input->trial_count; i++) {
        if (overview->condition_of[i] != index)
            continue;
        frames += input->trials[i].frames.decoded;
        lost += input->trials[i].frames.lost;
        const ht_movement_summary *movement = ht_used_movement(&input->trials[i]);
        if (movement) {
            durations[count++] = movement->duration_seconds;
            samples += movement->sample_count;
            bridged += movement->bridged_count;
            spikes += movement->spike_count;
        }
    }
    ht_html_condition_row(page, &overview->conditions[index]);
    if (has_frames)
        ht_html_share_cell(page, lost, frames);
    ht_html_share_cell(page, bridged, samples);
    ht_html_share_cell(page, spikes, samples);
    ht_html_spread_cell(page, durations, count);
    ht_markup(page, "</tr>\n");
}

void ht_section_quality(GString *page, const void *subject) {
    const ht_overview *overview = subject;
    bool has_frames = false;
    for (size_t i = 0; i < overview->input->trial_count; i++)
        has_frames = has_frames || overview->input->trials[i].frames.decoded;
    ht_markup(page, "<p>");
    if (overview->input->joint)
        ht_markup(page, "All figures are of the point <code><bdi>%s</bdi></code>. ",
                  overview->input->joint);
    g_autofree char *rates = ht_sampling_rates(overview->input);
    if (rates)
        ht_markup(page, "Sampled at %s Hz. ", rates);
    ht_markup(page, "</p>\n");
    g_autofree char *headings = g_strconcat(
        "<th>Condition</th>", has_frames ? "<th class=\"number\">Lost frames</th>" : "",
        "<th class=\"number\">Bridged samples</th><th class=\"number\">Spikes replaced</th>"
        "<th class=\"number\">Duration (s)</th>",
        NULL);
    ht_html_table_open(page, "quality plain", headings);
    for (size_t i = 0; i < overview->condition_count; i++)
        append_condition(page, overview, i, has_frames);
    ht_html_table_close(page);
    ht_markup(page,
              "<p class=\"note\">%sBridged samples, spikes and durations (median and range) are "
              "those of the movements that were used.</p>\n",
              has_frames ? "Lost frames are counted over whole tracks, left-out trials included. "
                         : "");
    if (overview->input->further_view_count > 0)
        ht_markup(page, "<p class=\"note\">Those lost frames are the first view's. The table of "
                        "clocks counts every view.</p>\n");
    ht_append_clocks(page, overview->input);
    ht_append_smoothing(page, overview->input);
}
