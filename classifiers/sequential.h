/* A Monte Carlo p-value that stops as soon as the answer is clear, in either direction. */
#ifndef HT_CLASSIFIERS_SEQUENTIAL_H
#define HT_CLASSIFIERS_SEQUENTIAL_H

#include <stdbool.h>

enum {
    HT_ENOUGH_MATCHES = 10
};

typedef struct {
    int limit, spacing, shuffles; /* checkpoints lie one short of each multiple of `spacing` */
    int matches;                  /* shuffles that scored at least as high as the true labels */
    bool finished;
    double p_value; /* once finished */
    /* With no effect, the chance of still running with each number of matches, and the chance of
     * having stopped as significant. */
    double running[HT_ENOUGH_MATCHES + 1], stopped_significant;
} ht_sequential_test;

/* For at most `limit` shuffles, 1 or more. A clear effect gets `least_shuffles`, even past the
 * limit. */
ht_sequential_test ht_sequential_start(int limit, int least_shuffles);

/* Counts one more shuffle, unless the test has finished. */
void ht_sequential_add(ht_sequential_test *test, bool matched);

/* The number of shuffles at which a clear effect would next stop the test. */
int ht_sequential_next_checkpoint(const ht_sequential_test *test, int shuffles);

#endif
