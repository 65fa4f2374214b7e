#include "plot/markup.h"

#include <math.h>
#include <string.h>

void ht_markup(GString *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(escaped, -1);
    g_string_append(out, valid);
}

static ht_numeral numeral(double value, int precision, char conversion) {
    ht_numeral result = {"–"};
    if (isfinite(value)) {
        char format[16];
        g_snprintf(format, sizeof format, "%%.%d%c", precision, conversion);
        g_ascii_formatd(result.text, sizeof result.text, format, value);
    }
    return result;
}

ht_numeral ht_fixed(double value, int decimals) {
    if (fabs(value) >= 1e15)
        return numeral(value, 3, 'g');
    ht_numeral result = numeral(value, decimals, 'f');
    return strpbrk(result.text, "123456789") ? result : numeral(fabs(value), decimals, 'f');
}

ht_numeral ht_significant(double value, int digits) {
    double size = fabs(value);
    if (size == 0 || !isfinite(size))
        return ht_fixed(value, 0);
    if (size < 1e-4 || size >= 1e7)
        return numeral(value, digits, 'g');
    /* The power is that of the rounded value, so that 99.99 and 100 read alike. */
    ht_numeral rounded = numeral(size, digits - 1, 'e');
    int power = (int)g_ascii_strtoll(strchr(rounded.text, 'e') + 1, NULL, 10);
    return ht_fixed(value, MAX(0, digits - 1 - power));
}
