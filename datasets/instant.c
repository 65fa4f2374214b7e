#include "datasets/instant.h"

#include "datasets/cell.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_WHOLE_DIGITS = 19,
    MAX_PLACE = 100,
};

static const char DIGITS[] = "0123456789";

/* `text` is a number without its sign. */
static void find_places(const char *text, ht_instant *instant) {
    const char *mark = text + strspn(text, DIGITS), *end = text + strcspn(text, "eE");
    long exponent = *end ? strtol(end + 1, NULL, 10) : 0;
    double written_place = (double)exponent - (double)MAX(end - mark - 1, 0);
    int place = (int)CLAMP(written_place, -MAX_PLACE, MAX_PLACE);
    instant->last_place = place;
    for (; end > text && (end[-1] == '0' || end - 1 == mark); end--)
        place += end[-1] == '0';
    instant->last_nonzero_place = end > text ? place : MAX_PLACE;
}

static bool parse_number(const char *text, ht_instant *instant) {
    double value = 0;
    char mark = 0;
    if (!ht_cell_number(text, &value, &mark))
        return false;
    const char *digits = ht_cell_after_sign(text);
    find_places(digits, instant);
    size_t whole_digits = strspn(digits, DIGITS);
    instant->whole = value;
    if (value > 0 && whole_digits <= MAX_WHOLE_DIGITS && !strpbrk(digits, "eE")) {
        instant->whole = g_ascii_strtoull(digits, NULL, 10);
        ht_cell_number(digits + whole_digits, &instant->fraction, &mark);
    }
    return true;
}

/* GLib keeps only microseconds, so the decimals are read apart. */
static bool parse_clock(const char *text, ht_instant *instant) {
    const char *colon = strchr(text, ':');
    if (!colon || strspn(colon + 1, DIGITS) != 2 || colon[3] != ':' ||
        strspn(colon + 4, DIGITS) != 2)
        return false;
    const char *mark = colon + strlen(":MM:SS"), *zone = mark;
    if (*mark == '.' || *mark == ',')
        zone += 1 + strspn(mark + 1, DIGITS);
    g_autofree char *decimals = g_strdup_printf("0%.*s", (int)(zone - mark), mark);
    const char *date = colon == text + 1 ? "1970-01-01T0" : colon == text + 2 ? "1970-01-01T" : "";
    g_autofree char *whole = g_strdup_printf("%s%.*s%s", date, (int)(mark - text), text, zone);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(whole, utc);
    if (!time || !parse_number(decimals, instant))
        return false;
    instant->whole += g_date_time_to_unix(time);
    instant->last_nonzero_place = MIN(instant->last_nonzero_place, 0);
    instant->is_clock = true;
    return true;
}

bool ht_instant_parse(const char *text, ht_instant *instant) {
    *instant = (ht_instant){0};
    return parse_number(text, instant) || parse_clock(text, instant);
}
