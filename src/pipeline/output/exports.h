/* The results in the forms that a paper needs: methods.txt, results.xlsx and figures/. */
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

/* The workbook takes the tables among `file_names`, and the figures come from `page`. A file that
 * is not ours is never replaced: that export is skipped, with a note. */
bool ht_exports_write(const ht_exports *exports, const char *page, const char *methods,
                      ht_error *error);

#endif
