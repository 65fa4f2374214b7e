/* The folder of an imported study. Its samples grow in a draft, which takes their place at the end.
 * Only tables that an import wrote, and that nobody has changed since, are ever replaced. */
#ifndef HT_DATASETS_IMPORT_OUTPUT_H
#define HT_DATASETS_IMPORT_OUTPUT_H

#include "core/error.h"

typedef struct ht_import_output ht_import_output;

/* Fails if the folder holds tables that may not be replaced. `inputs` ends in NULL. */
bool ht_import_output_check(const char *folder, const char *const *inputs, ht_error *error);

ht_import_output *ht_import_output_open(const char *folder, ht_error *error);

/* Removes the draft unless it has been finished. */
void ht_import_output_free(ht_import_output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_import_output, ht_import_output_free)

/* Adds to the samples, and empties `text`. A failure to write shows when finishing. */
void ht_import_output_add(ht_import_output *output, GString *text);

/* Keeps, or takes back, what was added since the last call. */
void ht_import_output_settle(ht_import_output *output, bool keeps);

bool ht_import_output_finish(ht_import_output *output, const GString *trials, ht_error *error);

#endif
