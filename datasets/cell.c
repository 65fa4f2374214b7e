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
    bool starts_as_number = *text >= '+' && *text <= '9';
    return !*text || (!starts_as_number && g_strv_contains(words, text));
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
    for (uint64_t digit; (digit = (uint64_t)(unsigned char)*cursor - '0') < 10; cursor++)
        *digits = *digits * 10 + digit;
    return cursor;
}

/* Rounding twice errs only when the wide quotient lies halfway between two doubles. */
static bool divide_widely(uint64_t digits, double power, double *quotient) {
    long double wide = (long double)digits / power;
    *quotient = (double)wide;
    long double mirrored = wide + (wide - *quotient);
    return LDBL_MANT_DIG >= 64 && (mirrored == wide || (double)mirrored != mirrored);
}

static double with_sign(const char *text, double magnitude) {
    static const double signs[] = {1, -1}; /* a branch on a sign is unpredictable */
    return signs[(*text == '-') | (*text == '\xe2')] * magnitude;
}

/* Out of line, so that the usual number needs no stack. */
G_GNUC_NO_INLINE static bool parse_slowly(const char *text, double *value) {
    g_autofree char *pointed = g_strdelimit(g_strdup(ht_cell_after_sign(text)), ",", '.');
    char *end = NULL;
    double magnitude = g_ascii_strtod(pointed, &end);
    if (*end || !isfinite(magnitude))
        return false;
    *value = with_sign(text, magnitude);
    return true;
}

bool ht_cell_number(const char *text, double *value, char *mark) {
    const char *start = ht_cell_after_sign(text);
    uint64_t digits = 0;
    const char *whole_end = take_digits(start, &digits), *end = whole_end;
    ptrdiff_t decimals = 0;
    char found = '\0';
    if (*whole_end == '.' || *whole_end == ',') {
        found = *whole_end;
        end = take_digits(whole_end + 1, &digits);
        decimals = end - whole_end - 1;
    }
    ptrdiff_t count = whole_end - start + decimals;
    char next = *end;
    *mark = found;
    if (count == 0 || (next && next != 'e' && next != 'E'))
        return false;
    if (next || count > HT_EXACT_DIGITS)
        return parse_slowly(text, value);
    double magnitude = 0;
    if (G_LIKELY(digits <= UINT64_C(1) << DBL_MANT_DIG))
        magnitude = (double)(int64_t)digits / HT_POWERS_OF_TEN[decimals];
    else if (!divide_widely(digits, HT_POWERS_OF_TEN[decimals], &magnitude))
        return parse_slowly(text, value);
    *value = with_sign(text, magnitude);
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
