/* Times written to the millisecond put 12% of jitter into speeds at 240 fps. So each row is given a
 * whole count of ticks, and a line is fitted to time against ticks. It stands only if it passes
 * every time to within that time's rounding. */
#include "datasets/import/clock.h"

#include "core/steps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A time such as 2 or 2.5 is round by chance, and is good to this at least. */
static const double COARSEST_DIGIT_SECONDS = 0.01;

/* By the value, since 0.017 is also printed as 0.01700, 0.0170000009 and 1.7000000000000001E-2. */
static double last_digit(double value) {
    double scale = 1;
    while (scale < 1e8 && fabs(value * scale - rint(value * scale)) > 1e-7 * fabs(value * scale))
        scale *= 10;
    return 1 / scale;
}

void ht_stamp_set_time(ht_stamp *stamp, const char *text, double value, double per_second) {
    stamp->seconds = value / per_second;
    stamp->last_digit_seconds = last_digit(value) / per_second;
    const char *exponent = strpbrk(text, "eE");
    if (!exponent || value == 0)
        return;
    const char *mark = strpbrk(text, ".,");
    double decimals = mark ? (double)(exponent - mark - 1) : 0;
    stamp->mantissa_digit_seconds =
        exp10((double)strtol(exponent + 1, NULL, 10) - decimals) / per_second;
}

double ht_stamp_slack_seconds(const ht_stamp *stamp) {
    return fmax(stamp->mantissa_digit_seconds,
                fmin(stamp->last_digit_seconds, COARSEST_DIGIT_SECONDS));
}

static double fit_rate(const ht_stamp *stamps, size_t count, const double *ticks) {
    double mean_tick = 0, mean_time = 0, finest = INFINITY, spread = 0, together = 0;
    for (size_t i = 0; i < count; i++) {
        mean_tick += ticks[i] / (double)count;
        mean_time += stamps[i].seconds / (double)count;
        finest = fmin(finest, ht_stamp_slack_seconds(&stamps[i]));
    }
    for (size_t i = 0; i < count; i++) {
        spread += (ticks[i] - mean_tick) * (ticks[i] - mean_tick);
        together += (ticks[i] - mean_tick) * (stamps[i].seconds - mean_time);
    }
    double period = together / spread;
    for (size_t i = 0; i < count; i++) {
        double slack = fmax(stamps[i].mantissa_digit_seconds, finest);
        /* Tools also round to single precision, or to a microsecond, before they print. */
        slack = fmax(0.75 * slack, 1e-6 + 2e-7 * fabs(stamps[i].seconds));
        if (!(fabs(stamps[i].seconds - mean_time - period * (ticks[i] - mean_tick)) <= slack))
            return NAN;
    }
    return period > 0 && isfinite(1 / period) ? 1 / period : NAN;
}

double ht_clock_find_rate(const ht_stamp *stamps, size_t count, double *ticks) {
    if (count < 2)
        return NAN;
    if (!isnan(stamps[0].frame)) {
        for (size_t i = 0; i < count; i++)
            ticks[i] = stamps[i].frame - stamps[0].frame;
        return fit_rate(stamps, count, ticks);
    }
    for (size_t i = 0; i < count; i++)
        ticks[i] = stamps[i].seconds;
    ht_usual_step usual = ht_usual_step_of(ticks, count, 0, 1.6);
    size_t gaps = usual.unusual_count;
    double step = usual.mean > 0 ? usual.mean : NAN;
    for (size_t i = 0; i < count; i++)
        ticks[i] = (double)i;
    /* Rounding can double a step again and again; one or two doubled steps are absent rows. */
    double rate = gaps == 1 || gaps == 2 ? NAN : fit_rate(stamps, count, ticks);
    if (!isnan(rate))
        return rate;
    for (size_t i = 1; i < count; i++)
        ticks[i] = ticks[i - 1] + round((stamps[i].seconds - stamps[i - 1].seconds) / step);
    return fit_rate(stamps, count, ticks);
}
