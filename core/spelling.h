#ifndef HT_CORE_SPELLING_H
#define HT_CORE_SPELLING_H

#include <stddef.h>

/* The candidate that `word` is most likely a mistyping of, or NULL when none is close. */
const char *ht_nearest_word(const char *word, const char *const *candidates, size_t count);

#endif
