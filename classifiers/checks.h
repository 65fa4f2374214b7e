/* Which tables cannot be evaluated, and what the user should know about the others. */
#ifndef HT_CLASSIFIERS_CHECKS_H
#define HT_CLASSIFIERS_CHECKS_H

#include "classifiers/design.h"

/* Must pass before a layout is made. */
bool ht_check_table(const ht_labelled_rows *table, ht_error *error);

bool ht_check_layout(const ht_layout *layout, const ht_progress *progress, ht_error *error);

#endif
