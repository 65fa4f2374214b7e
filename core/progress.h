#ifndef HT_CORE_PROGRESS_H
#define HT_CORE_PROGRESS_H

#include <glib.h>
#include <handtrace/progress.h>

/* Both accept a NULL `progress`. */
void ht_progress_step(const ht_progress *progress, const char *stage, size_t done, size_t total);
void ht_progress_note(const ht_progress *progress, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
