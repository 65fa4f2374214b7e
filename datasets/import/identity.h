/* Which trial each imported file is: its row of trials.csv. */
#ifndef HT_DATASETS_IMPORT_IDENTITY_H
#define HT_DATASETS_IMPORT_IDENTITY_H

#include "core/error.h"
#include "datasets/repeats.h"

typedef struct ht_identities ht_identities;

/* `pattern` may be NULL. `paths` ends in NULL. */
ht_identities *ht_identities_new(const char *pattern, const char *const *paths, ht_error *error);
void ht_identities_free(ht_identities *identities);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_identities, ht_identities_free)

/* participant, trial, the pattern's labels and source_file, in a list that ends in NULL. */
const char *const *ht_identities_columns(const ht_identities *identities);

/* The file's cells for those columns, which the caller frees. Fails if an earlier file has the same
 * participant, trial and labels. */
GStrv ht_identities_add(ht_identities *identities, const char *path, ht_error *error);

/* Points into `cells`, which are those of ht_identities_add. */
ht_named_trial ht_identity_names(GStrv cells);

#endif
