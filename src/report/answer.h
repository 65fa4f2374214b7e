/* The plain answer, as sentences that the page and the command line both show. */
#ifndef HT_REPORT_ANSWER_H
#define HT_REPORT_ANSWER_H

#include "report/overview.h"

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

/* An array of ht_statement, the headline first. The caller frees it with g_array_unref. */
GArray *ht_answer_new(const ht_overview *overview);

#endif
