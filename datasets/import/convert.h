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

/* The study so far. */
typedef struct {
    size_t rows;
    size_t positions, doubted; /* the second are those of the first below `least_confidence` */
    double least_confidence, worst_share;
    const char *worst_path; /* of the file with the greatest share of doubted positions */
} ht_import_tally;

void ht_convert_header(const ht_sample_layout *layout, ht_import_output *output);

/* `joints` names each of the source's points, and `identity` starts with participant and trial. */
bool ht_convert_frames(ht_source *source, const GPtrArray *joints, char **identity,
                       const ht_sample_layout *layout, ht_import_output *output,
                       ht_import_tally *tally, GPtrArray *notes, ht_error *error);

#endif
