#include "report/page.h"
#include "report/prose.h"
#include "report/sections.h"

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

void ht_section_method(GString *page, const void *subject) {
    const ht_overview *overview = subject;
    ht_prose prose = prose_of(overview);
    g_autoptr(GString) references = g_string_new(NULL);
    for (int work = 0; work < HT_WORK_COUNT; work++)
        if (prose.cited[work])
            ht_markup(references, "<p class=\"note cited\">%s</p>\n", ht_reference(work));
    ht_page_methods(page, g_string_free(prose.text, false), references->str,
                    overview->input->settings);
}
