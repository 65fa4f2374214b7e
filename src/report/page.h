/* The frame that every kind of page shares: head, answer box, navigation, sections and settings. */
#ifndef HT_REPORT_PAGE_H
#define HT_REPORT_PAGE_H

#include "core/options.h"

#define HT_SIMULATED_WARNING "This data is simulated. It says nothing about real people."

typedef enum {
    HT_SAY_HEADLINE,
    HT_SAY_PARAGRAPH,
    HT_SAY_ITEM, /* of a list */
    HT_SAY_WARNING,
} ht_statement_kind;

typedef struct {
    ht_statement_kind kind;
    char *text;
    size_t subject_bytes; /* the start of an item's text, to be stressed */
} ht_statement;

/* An answer is an array of ht_statement, the headline first. Free it with g_array_unref. */
GArray *ht_statements_new(void);
void ht_state(GArray *answer, ht_statement_kind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* As plain text, a statement a line. The caller frees it. */
char *ht_statements_text(const GArray *answer);

/* A page up to the end of its answer box, which is coloured if something was `found`. `summary` is
 * trusted markup, for the line under the title. */
GString *ht_page_begin(const char *title, bool simulated, const char *summary, const GArray *answer,
                       bool found);

typedef struct {
    const char *name, *heading;
    void (*append)(GString *page, const void *subject); /* what stands under the heading */
    bool present;
} ht_page_section;

/* Appends the navigation and the sections, and ends the page. Returns `page`. */
GString *ht_page_end(GString *page, const ht_page_section *sections, size_t count,
                     const void *subject);

/* The account of the method, which is also in methods.txt, and a folded list of the `settings`, if
 * there are any. Frees `text`. `references` is trusted markup. */
void ht_page_methods(GString *page, char *text, const char *references,
                     const ht_option_group *settings);

#endif
