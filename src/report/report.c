#include "report/report.h"

#include "report/answer.h"
#include "report/sections.h"
#include "report/wording.h"

static GString *summarise(const ht_overview *overview) {
    const ht_report_input *input = overview->input;
    GString *summary = g_string_new(NULL);
    ht_markup(summary, "%s", ht_counted(overview->used, "trial").text);
    if (overview->left_out)
        ht_markup(summary, " used");
    if (overview->participant_count)
        ht_markup(summary, " · %s", ht_counted(overview->participant_count, "participant").text);
    size_t conditions = 0;
    for (size_t i = 0; i < overview->condition_count; i++)
        conditions += overview->conditions[i].used && !overview->conditions[i].is_rest;
    if (conditions)
        ht_markup(summary, " · %s in column <code><bdi>%s</bdi></code>",
                  ht_counted(conditions, "condition").text, input->label_name);
    return summary;
}

static GString *append_sections(GString *page, const ht_overview *overview) {
    const ht_report_input *input = overview->input;
    bool evaluated = input->evaluation != NULL, moved = overview->movement_count > 0;
    bool tracked = (input->in_video_pixels || input->is_calibrated) && input->trial_count;
    bool started = false;
    for (size_t i = 0; i < input->trial_count; i++)
        started = started || input->trials[i].way != HT_START_NONE;
    const ht_page_section sections[] = {
        {"movements", "Movements", ht_section_movements, moved},
        {"scores", "Scores", ht_section_scores, evaluated},
        {"pairs", "Pairs", ht_section_pairs, evaluated && input->evaluation->pair_count > 0},
        {"importance", "Feature importance", ht_section_importance, evaluated},
        {"effects", "Effects", ht_section_effects, input->effects != NULL},
        {"submovements", "Submovements", ht_section_submovements, ht_decomposed_count(input) > 0},
        {"confusion", "Confusion matrices", ht_section_confusion, evaluated},
        {"clusters", "Shared paths", ht_section_subpaths, input->subpaths != NULL},
        {"scatter", "Scatter plots", ht_section_scatter, input->embedding != NULL},
        {"recordings", "Recordings", ht_section_recordings, input->recording_count > 0},
        {"trials", "Trials", ht_section_trials, true},
        {"starts", "Start points", ht_section_starts, started},
        {"cameras", "Cameras", ht_section_cameras, input->is_calibrated},
        {"quality", "Tracking quality", ht_section_quality, moved || tracked},
        {"method", "Method", ht_section_method, true},
    };
    return ht_page_end(page, sections, G_N_ELEMENTS(sections), overview);
}

GString *ht_report_page(const ht_report_input *input) {
    g_autoptr(ht_overview) overview = ht_overview_new(input);
    g_autoptr(GString) summary = summarise(overview);
    g_autoptr(GArray) answer = ht_answer_new(overview);
    bool found = input->evaluation && input->evaluation->verdict == HT_VERDICT_TOLD_APART &&
                 !ht_assumes_interleaving(input->evaluation);
    GString *page = ht_page_begin(input->title ? input->title : "Study", input->simulated,
                                  summary->str, answer, found);
    return append_sections(page, overview);
}

char *ht_report_answer(const ht_report_input *input) {
    g_autoptr(ht_overview) overview = ht_overview_new(input);
    g_autoptr(GArray) answer = ht_answer_new(overview);
    return ht_statements_text(answer);
}
