#ifndef HT_CORE_SPELLING_H
#define HT_CORE_SPELLING_H

#include <stddef.h>

/* The candidate that `word` is most likely a mistyping of, or NULL when none is close. */
const char *ht_nearest_word(const char *word, const char *const *candidates, size_t count);

/* The same, or else the longest candidate that `word` holds, as random-forest does forest, or else
 * the only one that starts with `word`. For suggestions, where a wrong guess costs little. */
const char *ht_meant_word(const char *word, const char *const *candidates, size_t count);

/* "; did you mean 'NAME'?", or "". `names` is "a, b, c". The caller frees it. */
char *ht_suggestion(const char *word, const char *names);

#endif
