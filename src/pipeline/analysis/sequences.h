/* From measured trials to the sequences that some models read. */
#ifndef HT_PIPELINE_ANALYSIS_SEQUENCES_H
#define HT_PIPELINE_ANALYSIS_SEQUENCES_H

#include "core/matrix.h"
#include "pipeline/trials/outcome.h"

/* Those of the used trials, in order, which keep owning them. Fails if one was too long. The caller
 * frees the list. */
const ht_matrix **ht_outcomes_sequences(const GArray *outcomes, ht_error *error);

#endif
