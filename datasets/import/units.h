/* Units of length and of time, by the names that other tools give them. */
#ifndef HT_DATASETS_IMPORT_UNITS_H
#define HT_DATASETS_IMPORT_UNITS_H

#include "core/options.h"

typedef struct {
    ht_choice choice;
    double per_base; /* how many make a metre or a second; 0 for pixels and frames */
} ht_unit;

const ht_choice *ht_length_unit_choice(size_t index);
const ht_choice *ht_time_unit_choice(size_t index);

/* By symbol or by word, in any letter case. NULL if unknown. */
const ht_unit *ht_unit_find(const ht_choice *(*choice)(size_t index), const char *name);

/* Parts a heading such as "x (mm)" in place, and gives the unit, or "" if there is none. */
const char *ht_heading_cut_unit(char *heading);

#endif
