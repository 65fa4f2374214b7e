/* The text that a cell's stored value stands for. */
#ifndef HT_DATASETS_XLSX_VALUES_H
#define HT_DATASETS_XLSX_VALUES_H

#include <glib.h>
#include <stdbool.h>

/* The part of a number format that changes what a number means. Rounding, thousands separators,
 * percent signs and units do not. */
typedef struct {
    enum {
        HT_SHOWN_PLAIN,
        HT_SHOWN_AS_NAME, /* such as 01 or P007 */
        HT_SHOWN_AS_DATE,
        HT_SHOWN_AS_TIME, /* without a date */
    } kind;
    int digits;
    char prefix[32];
} ht_number_format;

ht_number_format ht_number_format_builtin(int id);
ht_number_format ht_number_format_parse(const char *code);

void ht_append_number(GString *text, const char *stored, const ht_number_format *format,
                      bool counts_from_1904);

/* Gives a date that is stored in the form of ISO 8601 the text of one stored as a number. */
void ht_append_iso_date(GString *text, const char *stored);

/* Undoes escapes such as _x000D_, and leaves line ends as LF. */
void ht_append_string(GString *text, const char *stored);

#endif
