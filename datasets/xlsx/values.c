#include "datasets/xlsx/values.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    TICKS_PER_SECOND = 100000, /* a date that is stored with 15 digits holds no finer time */
    LAST_DAY = 2957003,        /* in the year 9999 on either count */
    MAX_NAME_DIGITS = 20,
};

ht_number_format ht_number_format_builtin(int id) {
    if ((id >= 18 && id <= 21) || id == 32 || id == 33 || (id >= 45 && id <= 47))
        return (ht_number_format){.kind = HT_SHOWN_AS_TIME};
    bool is_date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
    return (ht_number_format){.kind = is_date ? HT_SHOWN_AS_DATE : HT_SHOWN_PLAIN};
}

/* Splits the code for positive numbers into its symbols and the literal text before the first of
 * them. Gives whether any literal text comes later. */
static bool split_code(const char *code, GString *prefix, GString *symbols) {
    bool has_suffix = false;
    while (*code && *code != ';') {
        size_t length = 1, pair_length = 1 + g_utf8_skip[(guchar)code[1]];
        if (*code == '"' || *code == '\\') {
            length = *code == '"' ? strcspn(code + 1, "\"") + 2 : pair_length;
            if (symbols->len == 0)
                g_string_append_len(prefix, code + 1,
                                    (gssize)strnlen(code + 1, length - 1 - (*code == '"')));
            has_suffix |= symbols->len > 0;
        } else if (*code == '[') { /* a colour, a language, a condition, or elapsed time */
            length = strcspn(code, "]") + 1;
            if (length > 2 && strspn(code + 1, "hmsHMS") == length - 2)
                g_string_append_c(symbols, 'h');
        } else if (*code == '_' || *code == '*') { /* padding */
            length = pair_length;
        } else {
            g_string_append_c(symbols, g_ascii_tolower(*code));
        }
        code += strnlen(code, length);
    }
    return has_suffix;
}

ht_number_format ht_number_format_parse(const char *code) {
    g_autoptr(GString) prefix = g_string_new(NULL), symbols = g_string_new(NULL);
    bool has_suffix = split_code(code, prefix, symbols);
    ht_number_format format = {.kind = HT_SHOWN_PLAIN};
    if (strpbrk(symbols->str, "dymhs") && !strstr(symbols->str, "standard")) {
        bool is_time = strpbrk(symbols->str, "hs") && !strpbrk(symbols->str, "dy");
        format.kind = is_time ? HT_SHOWN_AS_TIME : HT_SHOWN_AS_DATE;
    } else if (strspn(symbols->str, "0") == symbols->len && symbols->len <= MAX_NAME_DIGITS &&
               !has_suffix && prefix->len < sizeof format.prefix &&
               (prefix->len ? g_unichar_isalpha(g_utf8_get_char(prefix->str)) : symbols->len > 1)) {
        format = (ht_number_format){HT_SHOWN_AS_NAME, .digits = (int)symbols->len};
        g_strlcpy(format.prefix, prefix->str, sizeof format.prefix);
    }
    return format;
}

static void append_time(GString *text, gint64 ticks) {
    gint64 seconds = ticks / TICKS_PER_SECOND;
    g_string_append_printf(text, "%02d:%02d:%02d.%05d", (int)(seconds / 3600),
                           (int)(seconds / 60 % 60), (int)(seconds % 60),
                           (int)(ticks % TICKS_PER_SECOND));
    while (text->str[text->len - 1] == '0')
        g_string_truncate(text, text->len - 1);
    g_string_truncate(text, text->len - (text->str[text->len - 1] == '.'));
}

static void append_date(GString *text, gint64 ticks, bool counts_from_1904) {
    const gint64 ticks_per_day = (gint64)TICKS_PER_SECOND * 24 * 3600;
    guint days = (guint)(ticks / ticks_per_day);
    GDate date = {0};
    g_date_set_dmy(&date, 31, G_DATE_DECEMBER, counts_from_1904 ? 1903 : 1899);
    /* The count from 1900 has a 29 February in that year, as its day 60. */
    g_date_add_days(&date, counts_from_1904 ? days + 1 : days - (days >= 60));
    g_string_append_printf(text, "%04d-%02d-%02d", g_date_get_year(&date), g_date_get_month(&date),
                           g_date_get_day(&date));
    if (ticks % ticks_per_day)
        append_time(g_string_append_c(text, ' '), ticks % ticks_per_day);
}

/* Whether significant digits 13 to 15 are 000 or 999 with more after them, as in the
 * 0.10000000000000001 that Excel stores for 0.1. Few other numbers pay for a closer look. */
static bool may_be_short(const char *stored) {
    char digits[16];
    size_t count = 0;
    for (stored += strspn(stored, "-0."); count < sizeof digits; stored++)
        if (g_ascii_isdigit(*stored))
            digits[count++] = *stored;
        else if (*stored != '.')
            return false;
    return memcmp(digits + 12, "000", 3) == 0 || memcmp(digits + 12, "999", 3) == 0;
}

static void append_plain(GString *text, const char *stored) {
    char shorter[G_ASCII_DTOSTR_BUF_SIZE], *end = NULL;
    const char *mark = strchr(stored, '.');
    size_t length = strlen(stored);
    if (mark && mark > stored && g_str_equal(mark, ".0")) { /* as Java's writers store 1 */
        length -= strlen(mark);
    } else if ((mark && may_be_short(stored)) || strchr(stored, 'E')) {
        double value = g_ascii_strtod(stored, &end);
        g_ascii_formatd(shorter, sizeof shorter, "%.15g", value);
        if (!*end && fabs(g_ascii_strtod(shorter, NULL) - value) <= 2 * DBL_EPSILON * fabs(value))
            length = strlen(stored = shorter);
    }
    g_string_append_len(text, stored, (gssize)length);
}

void ht_append_number(GString *text, const char *stored, const ht_number_format *format,
                      bool counts_from_1904) {
    char *end = NULL;
    double value = format->kind == HT_SHOWN_PLAIN ? NAN : g_ascii_strtod(stored, &end);
    bool fits =
        format->kind == HT_SHOWN_AS_NAME ? value == floor(value) && value < 1e15 : value < LAST_DAY;
    if (!fits || value < 0 || *end) {
        append_plain(text, stored);
    } else if (format->kind == HT_SHOWN_AS_NAME) {
        g_string_append_printf(text, "%s%0*.0f", format->prefix, format->digits, value);
    } else {
        gint64 ticks = llroundl((long double)value * 24 * 3600 * TICKS_PER_SECOND);
        /* A time of day keeps the date that it hides; a duration has none. */
        if (value < (format->kind == HT_SHOWN_AS_TIME ? 366 : 1))
            append_time(text, ticks);
        else
            append_date(text, ticks, counts_from_1904);
    }
}

void ht_append_iso_date(GString *text, const char *stored) {
    g_autofree char *spaced = g_strdelimit(g_strdup(stored), "T", ' ');
    size_t length = strlen(spaced);
    if (g_str_has_suffix(spaced, " 00:00:00"))
        length -= strlen(" 00:00:00");
    g_string_append_len(text, spaced, (gssize)length);
}

/* The character that an escape at `text` stands for, or 0. */
static gunichar escaped_character(const char *text) {
    if (text[0] != '_' || text[1] != 'x' || strspn(text + 2, "0123456789abcdefABCDEF") != 4 ||
        text[6] != '_')
        return 0;
    gunichar character = (gunichar)g_ascii_strtoull(text + 2, NULL, 16);
    return g_unichar_validate(character) ? character : 0;
}

void ht_append_string(GString *text, const char *stored) {
    for (;;) {
        size_t length = strcspn(stored, "_\r");
        g_string_append_len(text, stored, (gssize)length);
        if (!*(stored += length))
            return;
        gunichar escaped = escaped_character(stored);
        gunichar character = escaped ? escaped : (gunichar)*stored;
        stored += escaped ? strlen("_x0000_") : 1;
        if (character != '\r' || *stored != '\n')
            g_string_append_unichar(text, character == '\r' ? '\n' : character);
    }
}
