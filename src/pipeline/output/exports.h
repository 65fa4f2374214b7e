/* The report, and the results as a paper needs them: methods.txt, results.xlsx and figures/. */
#ifndef HT_PIPELINE_OUTPUT_EXPORTS_H
#define HT_PIPELINE_OUTPUT_EXPORTS_H

#include "core/options.h"
#include "core/progress.h"
#include "pipeline/output/output.h"

typedef struct {
    unsigned figure_formats; /* a bit for each */
    const char *workbook;
} ht_export_settings;

extern const ht_option ht_export_options[];

typedef struct {
    const ht_export_settings *settings;
    ht_output *output;
    GPtrArray *file_names; /* those claimed so far; it receives the exports' too */
    const ht_progress *progress;
    bool simulated;
    const char *long_table; /* one that stays out of the workbook, or NULL */
} ht_exports;

/* Writes `page` as the report, and takes the figures from it. The workbook takes the tables among
 * `file_names`. A file that is not ours is never replaced: that export is skipped, with a note. */
bool ht_exports_write(const ht_exports *exports, const GString *page, const char *methods,
                      ht_error *error);

#endif
