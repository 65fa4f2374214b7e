#include "report/prose.h"
#include "report/sections.h"

#include <string.h>

/* The caller frees the text. */
static ht_prose prose_of(const ht_overview *overview) {
    ht_prose prose = {overview, .text = g_string_new(NULL)};
    ht_say_measurement(&prose);
    ht_say_statistics(&prose);
    g_string_truncate(prose.text, prose.text->len - 1);
    return prose;
}

char *ht_report_methods(const ht_report_input *input) {
    g_autoptr(ht_overview) overview = ht_overview_new(input);
    ht_prose prose = prose_of(overview);
    g_autoptr(GString) text = g_string_append_c(prose.text, '\n');
    const char *heading = "\nReferences\n";
    for (int work = 0; work < HT_WORK_COUNT; work++)
        if (prose.cited[work]) {
            ht_say(&prose, "%s%s\n", heading, ht_reference(work));
            heading = "";
        }
    return g_utf8_make_valid(text->str, -1);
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

void ht_section_method(GString *page, const ht_overview *overview) {
    ht_prose prose = prose_of(overview);
    g_autoptr(GString) text = prose.text;
    ht_markup(
        page,
        "<p class=\"note\">Written from the settings and counts of this run, to be adapted "
        "for a paper. It is also in <code>methods.txt</code>.</p>\n<p class=\"methods\">%s</p>\n",
        text->str);
    for (int work = 0; work < HT_WORK_COUNT; work++)
        if (prose.cited[work])
            ht_markup(page, "<p class=\"note cited\">%s</p>\n", ht_reference(work));
    if (overview->input->settings)
        append_settings(page, overview->input->settings);
}
