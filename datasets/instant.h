/* A point in time, as one cell gives it. */
#ifndef HT_DATASETS_INSTANT_H
#define HT_DATASETS_INSTANT_H

#include <stdbool.h>

/* In two parts, since a double holds neither nanoseconds since 1970 nor their fraction. */
typedef struct {
    long double whole;
    double fraction;
    bool is_clock; /* a date and time, or a time of day; so in seconds */
    /* The powers of ten of the last digit, and of the last that is not 0. */
    int last_place, last_nonzero_place;
} ht_instant;

/* Reads a number, a date and time in the form of ISO 8601, or H:MM:SS with any decimals. */
bool ht_instant_parse(const char *text, ht_instant *instant);

static inline double ht_instant_since(const ht_instant *instant, const ht_instant *origin) {
    return (double)(instant->whole - origin->whole + (instant->fraction - origin->fraction));
}

#endif
