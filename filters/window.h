/* --window auto: one window for a whole study, from its positions alone. */
#ifndef HT_FILTERS_WINDOW_H
#define HT_FILTERS_WINDOW_H

#include "core/progress.h"
#include "filters/smooth.h"

/* Does nothing unless the window is HT_OPTION_AUTO. Otherwise puts a length in its place, and says
 * which. Where nothing moves, that is the default. The result is the same for any `threads`. */
void ht_window_choose(ht_smooth_settings *settings, const ht_series *const *trials, size_t count,
                      int threads, const ht_progress *progress);

#endif
