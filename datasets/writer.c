#include "datasets/writer.h"

#include "datasets/cell.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

/* Every cell is followed by a comma, and ending the row turns the last one into the line end. */

void ht_csv_text(GString *csv, const char *text) {
    double number = 0;
    char mark = 0;
    bool quoted = strpbrk(text, ",;\t\"\r\n");
    if (quoted)
        g_string_append_c(csv, '"');
    if (ht_cell_starts_formula(text) && !ht_cell_number(text, &number, &mark))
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

/* Writes a magnitude from 1e-5 to below 1e15 backward from `end`, as a whole number of 15 digits
 * with a point put in: a tenth of printf's time. Gives the text's start. */
static char *format_plain(double magnitude, char *end) {
    int decimals = 0;
    double scale = 1;
    for (; magnitude * scale < 1e10; decimals += 5)
        scale *= 1e5;
    for (; magnitude * scale < 1e14; decimals++)
        scale *= 10;
    uint64_t digits = (uint64_t)llrint(magnitude * scale);
    for (; decimals >= 4 && digits % 10000 == 0; decimals -= 4)
        digits /= 10000;
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;
    for (int place = 0; digits || place <= decimals; place++, digits /= 10) {
        if (place == decimals && place > 0)
            *--end = '.';
        *--end = (char)('0' + digits % 10);
    }
    return end;
}

void ht_csv_number(GString *csv, double value) {
    char text[G_ASCII_DTOSTR_BUF_SIZE], *end = text + sizeof text;
    double magnitude = fabs(value);
    if (magnitude >= 1e-5 && magnitude < 1e15) {
        char *start = format_plain(magnitude, end);
        if (value < 0)
            *--start = '-';
        g_string_append_len(csv, start, end - start);
    } else if (value == 0) {
        g_string_append_c(csv, '0');
    } else if (isfinite(value)) {
        g_string_append(csv, g_ascii_formatd(text, sizeof text, "%.15g", value));
    }
    g_string_append_c(csv, ',');
}

void ht_csv_end_row(GString *csv) {
    csv->str[csv->len - 1] = '\n';
}

void ht_csv_numbers(GString *csv, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        ht_csv_number(csv, numbers[i]);
}
