/* Several attention-weighted correlation filters that answer as one. */
#ifndef HT_TRACKERS_SCT_H
#define HT_TRACKERS_SCT_H

#include "trackers/correlation.h"

typedef struct ht_sct ht_sct;

/* The target is so many cells wide and high, in the middle of the window. `correlator` is
 * borrowed. */
ht_sct *ht_sct_new(ht_correlator *correlator, int planes, double width_cells, double height_cells);
void ht_sct_free(ht_sct *sct);

/* As ht_correlation_learn and ht_correlation_respond. `prior` is the attention by place alone. */
void ht_sct_learn(ht_sct *sct, const ht_channels *channels, const ht_cells *prior, float rate);
void ht_sct_respond(ht_sct *sct, const ht_channels *channels, ht_cells *response);

#endif
