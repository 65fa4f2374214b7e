/* What the sections on scores share, and the tables that only larger comparisons need. */
#ifndef HT_REPORT_CANDIDATES_H
#define HT_REPORT_CANDIDATES_H

#include "report/overview.h"

/* "random forest", or where the transform needs saying "random forest with transform “pca”". The
 * caller frees it. */
char *ht_candidate_title(const ht_evaluation *evaluation, const ht_model_score *model);

/* A cell with the score, the mark to beat, and a bar with the interval. */
void ht_append_score_cell(GString *page, const ht_evaluation *evaluation,
                          const ht_model_score *model, bool balanced);

/* A line of caution, if the model predicts one class or nearly. */
void ht_append_one_class(GString *page, const ht_model_score *model);

/* Models by transforms: the balanced accuracies, and the accuracies beside those of the split. */
void ht_append_score_grid(GString *page, const ht_evaluation *evaluation);
void ht_append_split_grid(GString *page, const ht_overview *overview);

#endif
