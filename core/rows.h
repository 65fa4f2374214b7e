/* A text of many rows, written as it is made. Several threads make it, and it is never held whole.
 */
#ifndef HT_CORE_ROWS_H
#define HT_CORE_ROWS_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    size_t count;
    /* Appends the rows from `first` to before `end`, after any header if `first` is 0. */
    void (*append)(const void *context, size_t first, size_t end, GString *text);
    const void *context;
    int threads;
} ht_rows;

/* Also flushes. After a failure, errno says why. */
bool ht_rows_print(const ht_rows *rows, FILE *file);

#endif
