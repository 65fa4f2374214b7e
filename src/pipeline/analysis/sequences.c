#include "pipeline/analysis/sequences.h"

#include "kinematics/displacements.h"

const ht_matrix **ht_outcomes_sequences(const GArray *outcomes, ht_error *error) {
    g_autofree const ht_matrix **sequences = g_new(const ht_matrix *, outcomes->len + 1);
    for (guint i = 0, count = 0; i < outcomes->len; i++) {
        const ht_outcome *outcome = HT_OUTCOME(outcomes, i);
        if (outcome->fate != HT_FATE_USED)
            continue;
        sequences[count++] = outcome->measurement->displacements;
        if (!outcome->measurement->displacements) {
            ht_error_set(error, HT_ERROR_INPUT,
                         "the movement of the trial at %s %zu lasts over %d s, the limit for the "
                         "hmm; check that its times are seconds, or exclude it",
                         outcome->line_word, outcome->line, HT_MOST_SEQUENCE_SECONDS);
            return NULL;
        }
    }
    return g_steal_pointer(&sequences);
}
