#include "datasets/writer.h"

#include "datasets/cell.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum {
    NUMBER_ROOM = 48,
    NUMBERS_AT_ONCE = 16,
};

/* Every cell is followed by a comma, and ending the row turns the last one into the line end. */

void ht_csv_text(GString *csv, const char *text) {
    size_t plain = 0;
    while (g_ascii_isalnum(text[plain]))
        plain++;
    double number = 0;
    char mark = 0;
    bool quoted = text[plain] && strpbrk(text + plain, ",;\t\"\r\n");
    if (quoted)
        g_string_append_c(csv, '"');
    if (!plain && ht_cell_starts_formula(text) && !ht_cell_number(text, &number, &mark))
        g_string_append_c(csv, '\'');
    for (; *text; text++) {
        if (*text == '"')
            g_string_append_c(csv, '"');
        g_string_append_c(csv, *text);
    }
    if (quoted)
        g_string_append_c(csv, '"');
    g_string_append_c(csv, ',');
}

/* The eight digits of a number below 1e8, as bytes from the lowest on. Each step halves all the
 * parts at once, dividing by a multiplication and a shift. */
static uint64_t eight_digits(uint64_t number) {
    uint64_t fours = number / 10000 | number % 10000 << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x7f0000007f;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = twos * 103 >> 10 & 0xf000f000f000f;
    return tens | (twos - 10 * tens) << 8;
}

/* Writes 16 characters, of which the first are those of `digits` less the `skipped`. */
static void put_digits(char *text, const uint64_t digits[2], int skipped) {
    const uint64_t zeros = UINT64_MAX / 255 * '0';
    __uint128_t rest = ((__uint128_t)digits[1] << 64 | digits[0]) >> (8 * skipped % 128);
    uint64_t first = GUINT64_TO_LE(zeros + (uint64_t)rest);
    uint64_t second = GUINT64_TO_LE(zeros + (uint64_t)(rest >> 64));
    memcpy(text, &first, sizeof first);
    memcpy(text + sizeof first, &second, sizeof second);
}

static bool is_plain(double magnitude) {
    return magnitude >= 1e-5 && magnitude < 1e15;
}

/* A whole number of 15 digits, and how many of them follow the point. */
typedef struct {
    uint64_t digits[2];
    int decimals;
} decimal;

static inline decimal decimal_of(double plain) {
    uint64_t bits = 0;
    memcpy(&bits, &plain, sizeof bits);
    /* 1233 / 4096 is the logarithm of 2. The guess is right, or one too low. */
    int decimals = MAX(321 - (int)(((bits >> 52) * 1233 + 208) >> 12), 0);
    decimals += plain * HT_POWERS_OF_TEN[decimals] < 1e14;
    uint64_t whole = (uint64_t)llrint(plain * HT_POWERS_OF_TEN[decimals]);
    return (decimal){{eight_digits(whole / 100000000), eight_digits(whole % 100000000)}, decimals};
}

/* Gives the text's end, and may spoil the room after it. */
static inline char *put_decimal(char *text, decimal number) {
    const uint64_t *digits = number.digits;
    /* Places among these 16. Only rounding up fills the first. */
    int start = !(digits[0] & 0xff), point = 16 - number.decimals;
    int end = digits[1] ? 16 - __builtin_clzll(digits[1]) / 8 : 8 - __builtin_clzll(digits[0]) / 8;
    if (point <= start) {
        memcpy(text, "0.00000", sizeof "0.00000");
        put_digits(text + 2 + start - point, digits, start);
        return text + 2 + end - point;
    }
    put_digits(text, digits, start);
    text += point - start;
    *text = '.';
    put_digits(text + 1, digits, point);
    return end > point ? text + 1 + end - point : text;
}

/* Where a number goes depends on the one before. Its digits do not, so those of all are found
 * first, which lets the processor work on several at once. */
static inline void append_numbers(GString *csv, const double *numbers, size_t count) {
    decimal decimals[NUMBERS_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        decimals[i] = decimal_of(is_plain(fabs(numbers[i])) ? fabs(numbers[i]) : 1);
    size_t length = csv->len;
    if (length + count * NUMBER_ROOM >= csv->allocated_len)
        g_string_set_size(csv, length + count * NUMBER_ROOM);
    char *end = csv->str + length;
    for (size_t i = 0; i < count; i++) {
        double value = numbers[i];
        *end = '-';
        if (is_plain(fabs(value)))
            end = put_decimal(end + (value < 0), decimals[i]);
        else if (value == 0)
            *end++ = '0';
        else if (isfinite(value))
            end += strlen(g_ascii_formatd(end, NUMBER_ROOM, "%.15g", value));
        *end++ = ',';
    }
    *end = '\0';
    csv->len = (size_t)(end - csv->str);
}

void ht_csv_number(GString *csv, double value) {
    append_numbers(csv, &value, 1);
}

void ht_csv_numbers(GString *csv, const double *numbers, size_t count) {
    for (size_t first = 0; first < count; first += NUMBERS_AT_ONCE)
        append_numbers(csv, numbers + first, MIN(count - first, NUMBERS_AT_ONCE));
}

void ht_csv_end_row(GString *csv) {
    csv->str[csv->len - 1] = '\n';
}
