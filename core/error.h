#ifndef HT_CORE_ERROR_H
#define HT_CORE_ERROR_H

#include <glib.h>
#include <handtrace/error.h>
#include <stdbool.h>

void ht_error_set(ht_error *error, ht_error_kind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Puts the place, followed by ": ", in front of the message that `error` already holds. */
void ht_error_prefix(ht_error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* For `return ht_fail(error, ...)`. Macros, so that the compiler sees the `false`. */
#define ht_fail(error, ...) (ht_error_set(error, HT_ERROR_INPUT, __VA_ARGS__), false)
#define ht_fail_usage(error, ...) (ht_error_set(error, HT_ERROR_USAGE, __VA_ARGS__), false)

#endif
