/* The test stops at the tenth match (the Besag-Clifford rule), or at a checkpoint where the
 * matches so far put p at or below 1 / the checkpoints' spacing.
 *
 * Quoting matches / shuffles after such peeking would be too generous. The p-value is instead the
 * exact chance, with no effect, of stopping as significant sooner or of getting this far with no
 * more matches. With no effect the true score is as likely to hold one rank as another, so after
 * m matches in n shuffles the next matches with probability (m + 1) / (n + 2). */
#include "classifiers/sequential.h"

#include <glib.h>
#include <math.h>

enum {
    LEAST_SPACING = 100,
    CHECKPOINTS = 10,
};

ht_sequential_test ht_sequential_start(int limit, int least_shuffles) {
    limit = MAX(limit, least_shuffles);
    int spacing = MAX(LEAST_SPACING, (limit + 1) / CHECKPOINTS);
    spacing = MAX(spacing, least_shuffles + 1);
    return (ht_sequential_test){.limit = limit, .spacing = spacing, .running = {1}};
}

int ht_sequential_next_checkpoint(const ht_sequential_test *test, int shuffles) {
    return MIN(((shuffles + 1) / test->spacing + 1) * test->spacing - 1, test->limit);
}

void ht_sequential_add(ht_sequential_test *test, bool matched) {
    if (test->finished)
        return;
    test->running[HT_ENOUGH_MATCHES] = 0;
    for (int matches = HT_ENOUGH_MATCHES - 1; matches >= 0; matches--) {
        double rising = test->running[matches] * (matches + 1) / (test->shuffles + 2);
        test->running[matches + 1] += rising;
        test->running[matches] -= rising;
    }
    test->shuffles++;
    test->matches += matched;

    int scores = test->shuffles + 1;
    int clear_below = scores % test->spacing == 0 ? scores / test->spacing : 0;
    test->finished = test->matches < clear_below || test->matches == HT_ENOUGH_MATCHES ||
                     test->shuffles == test->limit;
    int counted = test->finished ? test->matches + 1 : MIN(clear_below, HT_ENOUGH_MATCHES);
    for (int matches = 0; matches < counted; matches++) {
        test->stopped_significant += test->running[matches];
        test->running[matches] = 0;
    }
    /* Rounded, so that an exact 0.05 does not come out a hair below it. */
    if (test->finished)
        test->p_value = round(test->stopped_significant * 1e12) / 1e12;
}
