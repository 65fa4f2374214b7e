/* One file's frames, as rows of samples.csv. */
#ifndef HT_DATASETS_IMPORT_CONVERT_H
#define HT_DATASETS_IMPORT_CONVERT_H

#include "datasets/import/format.h"
#include "datasets/import/output.h"

/* The columns of samples.csv. */
typedef struct {
    GPtrArray *joints;
    int axes;
    bool has_confidence;
} ht_sample_layout;

void ht_convert_header(const ht_sample_layout *layout, ht_import_output *output);

/* `joints` names each of the source's points, and `identity` starts with participant and trial.
 * `rows` is the study's count so far, and grows. */
bool ht_convert_frames(ht_source *source, const GPtrArray *joints, char **identity,
                       const ht_sample_layout *layout, ht_import_output *output, size_t *rows,
                       GPtrArray *notes, ht_error *error);

#endif
