#include "core/error.h"

void ht_error_set(ht_error *error, ht_error_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    /* Messages end up in JSON and HTML, so neither a file name nor the cut may break UTF-8. */
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_strlcpy(error->message, valid, sizeof error->message);
    const char *end = NULL;
    g_utf8_validate(error->message, -1, &end);
    error->message[end - error->message] = '\0';
    error->kind = kind;
}

void ht_error_prefix(ht_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *place = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    ht_error_set(error, error->kind, "%s: %s", place, error->message);
}
