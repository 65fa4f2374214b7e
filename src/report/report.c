#include "report/report.h"

#include "report/answer.h"
#include "report/sections.h"
#include "report/style.h"
#include "report/wording.h"

static void append_head(GString *page, const ht_overview *overview) {
    const ht_report_input *input = overview->input;
    const char *title = input->title ? input->title : "Study";
    ht_markup(page,
              "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"/>\n"
              "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\"/>\n"
              "<title>%s: handtrace report</title>\n<style>\n",
              title);
    g_string_append(page, ht_report_style);
    ht_markup(page, "</style></head><body>\n<header><h1><bdi>%s</bdi>", title);
    if (input->simulated)
        ht_markup(page, " <span class=\"warning\">simulated</span>");
    ht_markup(page, "</h1><p>%s", ht_counted(overview->used, "trial").text);
    if (overview->left_out)
        ht_markup(page, " used");
    if (overview->participant_count)
        ht_markup(page, " · %s", ht_counted(overview->participant_count, "participant").text);
    size_t conditions = 0;
    for (size_t i = 0; i < overview->condition_count; i++)
        conditions += overview->conditions[i].used && !overview->conditions[i].is_rest;
    if (conditions)
        ht_markup(page, " · %s in column <code><bdi>%s</bdi></code>",
                  ht_counted(conditions, "condition").text, input->label_name);
    ht_markup(page, "</p></header>\n");
}

static void append_answer(GString *page, const ht_overview *overview) {
    const ht_evaluation *evaluation = overview->input->evaluation;
    g_autoptr(GArray) answer = ht_answer_new(overview);
    bool found = evaluation && evaluation->verdict == HT_VERDICT_TOLD_APART;
    ht_markup(page, "<section id=\"answer\" class=\"%s\">\n", found ? "found" : "open");
    const ht_statement *all = &g_array_index(answer, ht_statement, 0);
    for (size_t i = 0; i < answer->len; i++)
        switch (all[i].kind) {
        case HT_SAY_HEADLINE:
            ht_markup(page, "<h2>%s</h2>\n", all[i].text);
            break;
        case HT_SAY_PARAGRAPH:
            ht_markup(page, "<p>%s</p>\n", all[i].text);
            break;
        case HT_SAY_WARNING:
            ht_markup(page, "<p class=\"warning\">%s</p>\n", all[i].text);
            break;
        case HT_SAY_ITEM: {
            g_autofree char *subject = g_strndup(all[i].text, all[i].subject_bytes);
            if (all[i - 1].kind != HT_SAY_ITEM)
                ht_markup(page, "<ul>");
            ht_markup(page, "<li><b>%s</b>%s</li>\n", subject, all[i].text + all[i].subject_bytes);
            if (i + 1 == answer->len || all[i + 1].kind != HT_SAY_ITEM)
                ht_markup(page, "</ul>\n");
            break;
        }
        }
    ht_markup(page, "</section>\n");
}

static void append_sections(GString *page, const ht_overview *overview) {
    const ht_report_input *input = overview->input;
    bool evaluated = input->evaluation != NULL, moved = overview->movement_count > 0;
    bool tracked = input->in_video_pixels && input->trial_count;
    bool started = false;
    for (size_t i = 0; i < input->trial_count; i++)
        started = started || input->trials[i].way != HT_START_NONE;
    const struct {
        const char *name, *heading;
        void (*append)(GString *page, const ht_overview *overview);
        bool present;
    } sections[] = {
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
        {"quality", "Tracking quality", ht_section_quality, moved || tracked},
        {"method", "Method", ht_section_method, true},
    };
    ht_markup(page, "<nav>");
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        if (sections[i].present)
            ht_markup(page, "<a href=\"#%s\">%s</a>", sections[i].name, sections[i].heading);
    ht_markup(page, "</nav>\n");
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        if (sections[i].present) {
            ht_markup(page, "<section id=\"%s\"><h2>%s</h2>\n", sections[i].name,
                      sections[i].heading);
            sections[i].append(page, overview);
            ht_markup(page, "</section>\n");
        }
}

GString *ht_report_page(const ht_report_input *input) {
    g_autoptr(ht_overview) overview = ht_overview_new(input);
    GString *page = g_string_new(NULL);
    append_head(page, overview);
    append_answer(page, overview);
    append_sections(page, overview);
    return g_string_append(page, "</body></html>\n");
}

char *ht_report_answer(const ht_report_input *input) {
    g_autoptr(ht_overview) overview = ht_overview_new(input);
    g_autoptr(GArray) answer = ht_answer_new(overview);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < answer->len; i++) {
        const ht_statement *statement = &g_array_index(answer, ht_statement, i);
        g_string_append_printf(text, "%s%s\n", statement->kind == HT_SAY_ITEM ? "- " : "",
                               statement->text);
    }
    return g_string_free(text, false);
}
