/* This folder is a plugin (core/plugin.h): all that touches libxlsxwriter. */
#ifndef HT_DATASETS_XLSXWRITER_PLUGIN_H
#define HT_DATASETS_XLSXWRITER_PLUGIN_H

#include "core/error.h"

/* Within Excel's limits. The first row holds the headings. */
typedef struct {
    char *name;
    size_t columns;
    GPtrArray *cells; /* text, row after row */
    bool *is_number;  /* for each column */
} ht_sheet_content;

typedef struct {
    /* The file's content, which the caller frees. */
    GString *(*make)(const ht_sheet_content *sheets, size_t count, ht_error *error);
} ht_xlsxwriter_plugin;

#endif
