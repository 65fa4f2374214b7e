/* What in the recordings themselves can pass for a difference between movements. */
#ifndef HT_REPORT_CAUTIONS_H
#define HT_REPORT_CAUTIONS_H

#include "report/overview.h"

/* Adds a warning to `answer` for each. Of the input, only the trials and `segmenting` are needed.
 */
void ht_state_cautions(GArray *answer, const ht_overview *overview);

#endif
