/* Numbers take Clinger's fast path: digits and a power of ten that are both exact in floating point
 * need one division, which rounds correctly. All others go to strtod, which is several times
 * slower. */
#include "datasets/cell.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

const double HT_POWERS_OF_TEN[HT_EXACT_DIGITS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,
                                                      1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13,
                                                      1e14, 1e15, 1e16, 1e17, 1e18, 1e19};

bool ht_cell_is_missing(const char *text) {
    static const char *const words[] = {"NA",  "N/A",  "n/a",  "#N/A", "NaN", "nan",
                                        "NAN", "null", "NULL", "<NA>", NULL};
    return !*text || g_strv_contains(words, text);
}

void ht_cell_compose(char *text) {
    if (g_str_is_ascii(text))
        return;
    g_autofree char *composed = g_utf8_normalize(text, -1, G_NORMALIZE_NFC);
    if (strlen(composed) <= strlen(text))
        memcpy(text, composed, strlen(composed) + 1);
}

bool ht_cell_starts_formula(const char *text) {
    text += strspn(text, "'");
    return *text && strchr("=+-@\t\r", *text);
}

static const char *take_digits(const char *cursor, uint64_t *digits) {
    for (; *cursor >= '0' && *cursor <= '9'; cursor++)
        *digits = *digits * 10 + (uint64_t)(*cursor - '0');
    return cursor;
}

static bool divide_exactly(uint64_t digits, double power, double *quotient) {
    if (digits <= UINT64_C(1) << DBL_MANT_DIG) {
        *quotient = (double)(int64_t)digits / power;
        return true;
    }
    /* Rounding twice errs only when the wide quotient lies halfway between two doubles. */
    long double wide = (long double)digits / power;
    *quotient = (double)wide;
    long double mirrored = wide + (wide - *quotient);
    return LDBL_MANT_DIG >= 64 && (mirrored == wide || (double)mirrored != mirrored);
}

static bool parse_slowly(const char *text, double *magnitude) {
    g_autofree char *pointed = g_strdelimit(g_strdup(text), ",", '.');
    char *end = NULL;
    *magnitude = g_ascii_strtod(pointed, &end);
    return !*end && isfinite(*magnitude);
}

bool ht_cell_number(const char *text, double *value, char *mark) {
    const char *start = ht_cell_after_sign(text);
    bool negative = start > text && *text != '+';
    uint64_t digits = 0;
    const char *whole_end = take_digits(start, &digits), *end = whole_end;
    ptrdiff_t decimals = 0;
    *mark = '\0';
    if (*whole_end == '.' || *whole_end == ',') {
        *mark = *whole_end;
        end = take_digits(whole_end + 1, &digits);
        decimals = end - whole_end - 1;
    }
    ptrdiff_t count = whole_end - start + decimals;
    if (count == 0 || (*end && *end != 'e' && *end != 'E'))
        return false;
    double magnitude = 0;
    bool exact = !*end && count <= HT_EXACT_DIGITS &&
                 divide_exactly(digits, HT_POWERS_OF_TEN[decimals], &magnitude);
    if (!exact && !parse_slowly(start, &magnitude))
        return false;
    *value = negative ? -magnitude : magnitude;
    return true;
}

int ht_compare_cells(const void *first, const void *second) {
    const char *a = *(const char *const *)first, *b = *(const char *const *)second;
    double a_value = 0, b_value = 0;
    char mark = 0;
    bool a_is_number = ht_cell_number(a, &a_value, &mark);
    if (a_is_number != ht_cell_number(b, &b_value, &mark))
        return a_is_number ? -1 : 1;
    return a_is_number && a_value != b_value ? (a_value < b_value ? -1 : 1) : strverscmp(a, b);
}
