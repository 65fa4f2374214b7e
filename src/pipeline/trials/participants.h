/* The participants of the trials that are in use. */
#ifndef HT_PIPELINE_TRIALS_PARTICIPANTS_H
#define HT_PIPELINE_TRIALS_PARTICIPANTS_H

#include "datasets/table.h"

typedef struct {
    GPtrArray *names; /* the table's text, sorted */
    GArray *rows;     /* size_t: of the table, for each used trial */
    GArray *numbers;  /* int: for each used trial, its place in `names` */
} ht_participants;

/* `outcomes` has one for each row of `trials`. Fails on names that differ by a slip. Clear `people`
 * in either case. */
bool ht_participants_number(const ht_table *trials, const GArray *outcomes, ht_participants *people,
                            ht_error *error);
void ht_participants_clear(ht_participants *people);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ht_participants, ht_participants_clear)

/* `lengths` has some usual length for each participant, which `what` names for the message. Fails
 * if they differ as units do. */
bool ht_participants_check_unit(const ht_participants *people, const double *lengths,
                                const char *what, ht_error *error);

#endif
