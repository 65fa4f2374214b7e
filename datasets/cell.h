/* What the text of one cell means, for the reader and the writer alike. */
#ifndef HT_DATASETS_CELL_H
#define HT_DATASETS_CELL_H

#include <stdbool.h>

/* A 64-bit integer holds any so many digits. */
enum {
    HT_EXACT_DIGITS = 19
};
extern const double HT_POWERS_OF_TEN[HT_EXACT_DIGITS + 1];

/* Faster than strcmp on a short cell that has only just been cut. */
static inline bool ht_cell_is(const char *cell, const char *text) {
    for (; *cell == *text; cell++, text++)
        if (!*cell)
            return true;
    return false;
}

/* Empty, or a usual word for "no value", such as NA or NaN. */
bool ht_cell_is_missing(const char *text);

/* The text after its sign, if any. Some languages' spreadsheets write Unicode's minus. */
static inline const char *ht_cell_after_sign(const char *text) {
    if (text[0] == '\xe2' && text[1] == '\x88' && text[2] == '\x92')
        return text + 3;
    return text + (*text == '-' || *text == '+');
}

/* Reads a finite decimal number, correctly rounded. `mark` receives its decimal mark: a point, a
 * comma, or 0 for none. */
bool ht_cell_number(const char *text, double *value, char *mark);

/* For g_ptr_array_sort: numbers by their value, then text, in which a2 comes before a10. */
int ht_compare_cells(const void *first, const void *second);

/* Composes accents in place, as Unicode's form NFC does, so that equal names have equal bytes. */
void ht_cell_compose(char *text);

/* Whether the text, after any apostrophes, begins as a spreadsheet's formula does. */
bool ht_cell_starts_formula(const char *text);

/* Without the apostrophe that keeps a spreadsheet from running the text as a formula. */
static inline char *ht_cell_unguarded(char *cell) {
    return cell + (*cell == '\'' && ht_cell_starts_formula(cell));
}

#endif
