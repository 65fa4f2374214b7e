#include "report/page.h"

#include "plot/markup.h"
#include "report/style.h"

#include <string.h>

static void clear_statement(void *statement) {
    g_free(((ht_statement *)statement)->text);
}

GArray *ht_statements_new(void) {
    GArray *answer = g_array_new(false, false, sizeof(ht_statement));
    g_array_set_clear_func(answer, clear_statement);
    return answer;
}

void ht_state(GArray *answer, ht_statement_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ht_statement statement = {kind, g_strdup_vprintf(format, arguments), 0};
    va_end(arguments);
    g_array_append_val(answer, statement);
}

char *ht_statements_text(const GArray *answer) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < answer->len; i++) {
        const ht_statement *statement = &g_array_index(answer, ht_statement, i);
        g_string_append_printf(text, "%s%s\n", statement->kind == HT_SAY_ITEM ? "- " : "",
                               statement->text);
    }
    return g_string_free(text, false);
}

static void append_answer(GString *page, const GArray *answer, bool found) {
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

GString *ht_page_begin(const char *title, bool simulated, const char *summary, const GArray *answer,
                       bool found) {
    GString *page = g_string_new(NULL);
    ht_markup(page,
              "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"/>\n"
              "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\"/>\n"
              "<title>%s: handtrace report</title>\n<style>\n",
              title);
    g_string_append(page, ht_report_style);
    ht_markup(page, "</style></head><body>\n<header><h1><bdi>%s</bdi>", title);
    if (simulated)
        ht_markup(page, " <span class=\"warning\">simulated</span>");
    g_string_append_printf(page, "</h1><p>%s</p></header>\n", summary);
    append_answer(page, answer, found);
    return page;
}

GString *ht_page_end(GString *page, const ht_page_section *sections, size_t count,
                     const void *subject) {
    ht_markup(page, "<nav>");
    for (size_t i = 0; i < count; i++)
        if (sections[i].present)
            ht_markup(page, "<a href=\"#%s\">%s</a>", sections[i].name, sections[i].heading);
    ht_markup(page, "</nav>\n");
    for (size_t i = 0; i < count; i++)
        if (sections[i].present) {
            ht_markup(page, "<section id=\"%s\"><h2>%s</h2>\n", sections[i].name,
                      sections[i].heading);
            sections[i].append(page, subject);
            ht_markup(page, "</section>\n");
        }
    return g_string_append(page, "</body></html>\n");
}

static void append_settings(GString *page, const ht_option_group *groups) {
    ht_markup(page, "<details><summary>All settings</summary><p class=\"settings\">");
    for (; groups->options; groups++)
        for (const ht_option *option = groups->options; option->name; option++) {
            g_autofree char *value = ht_option_format(option, groups->settings);
            /* The page is the same for any number of threads. */
            if (value && strcmp(option->name, "threads") != 0)
                ht_markup(page, "<code>%s = <bdi>%s</bdi></code> ", option->name, value);
        }
    ht_markup(page, "</p></details>\n");
}

void ht_page_methods(GString *page, char *text, const char *references,
                     const ht_option_group *settings) {
    ht_markup(
        page,
        "<p class=\"note\">Written from the settings and counts of this run, to be adapted "
        "for a paper. It is also in <code>methods.txt</code>.</p>\n<p class=\"methods\">%s</p>\n",
        text);
    g_free(text);
    g_string_append(page, references);
    if (settings)
        append_settings(page, settings);
}
