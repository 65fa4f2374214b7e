/* True times from frame numbers, rates and columns of rounded times. */
#ifndef HT_DATASETS_IMPORT_CLOCK_H
#define HT_DATASETS_IMPORT_CLOCK_H

#include <stddef.h>

/* What a file says of one row. NaN for what it does not say. */
typedef struct {
    double frame, seconds;
    double last_digit_seconds;     /* what the time's last digit other than 0 is worth */
    double mantissa_digit_seconds; /* of a time with an exponent, its last written digit; else 0 */
    size_t line;
} ht_stamp;

/* Fills the time from the text of a number that was read as `value`. */
void ht_stamp_set_time(ht_stamp *stamp, const char *text, double value, double per_second);

/* How far the written time may lie from the true one. */
double ht_stamp_slack_seconds(const ht_stamp *stamp);

/* Looks for a steady rate of which the times, which must not fall, are the rounded ticks. Gives
 * that rate and each row's count of ticks from the first, or NaN if there is none. */
double ht_clock_find_rate(const ht_stamp *stamps, size_t count, double *ticks);

#endif
