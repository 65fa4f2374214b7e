/* What in the recordings themselves can pass for a difference between movements. */
#ifndef HT_REPORT_CAUTIONS_H
#define HT_REPORT_CAUTIONS_H

#include "report/report.h"

/* Adds a warning to `answer` for each. Only the trials and `segmenting` are read. */
void ht_state_cautions(GArray *answer, const ht_report_input *input);

#endif
