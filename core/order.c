#include "core/order.h"

#include "core/random.h"

#include <glib.h>
#include <math.h>

enum {
    FEWEST_SAMPLED = 1024,
    LARGEST_SAMPLE = 512,
};

/* Moves the values below `limit` to the front, and counts them. It does not branch on the values,
 * since half of such branches would be mispredicted. */
static size_t gather_below(double *values, size_t count, double limit) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += value < limit;
    }
    return below;
}

static void place_rank(double *values, size_t count, size_t rank);

static double draw(const double *values, size_t count, ht_random *random) {
    return values[ht_random_below(random, (uint32_t)MIN(count, UINT32_MAX))];
}

/* Drawn at random, so that no pattern in the values can keep it at one end. Among many values it
 * lies just beyond the rank, towards the middle, so that two passes leave few (Floyd and Rivest).
 */
static double choose_pivot(const double *values, size_t count, size_t rank, ht_random *random) {
    if (count < FEWEST_SAMPLED) {
        double a = draw(values, count, random), b = draw(values, count, random);
        double c = draw(values, count, random);
        return MAX(MIN(a, b), MIN(MAX(a, b), c));
    }
    double sample[LARGEST_SAMPLE];
    size_t size = MIN((size_t)sqrt((double)count), LARGEST_SAMPLE);
    for (size_t i = 0; i < size; i++)
        sample[i] = draw(values, count, random);
    size_t at = rank * size / count, margin = (size_t)sqrt((double)MIN(at, size - at)) + 1;
    at = 2 * rank < count ? at + margin : at - margin;
    place_rank(sample, size, at);
    return sample[at];
}

/* Leaves the value of that rank in its place, with none smaller after it. */
static void place_rank(double *values, size_t count, size_t rank) {
    ht_random random = {count};
    while (count > 1) {
        double pivot = choose_pivot(values, count, rank, &random);
        size_t done = gather_below(values, count, pivot);
        if (rank < done) {
            count = done;
            continue;
        }
        if (done == 0) {
            /* The pivot is the least, so these are its equals. */
            done = gather_below(values, count, nextafter(pivot, INFINITY));
            if (rank < done || done == 0)
                return;
        }
        values += done;
        count -= done;
        rank -= done;
    }
}

double ht_quantile(double *values, size_t count, double share) {
    if (count == 0)
        return NAN;
    double position = share * (double)(count - 1);
    size_t rank = (size_t)position;
    place_rank(values, count, rank);
    if (position == (double)rank)
        return values[rank];
    double above = values[rank + 1];
    for (size_t i = rank + 2; i < count; i++)
        above = values[i] < above ? values[i] : above;
    return values[rank] + (above - values[rank]) * (position - (double)rank);
}

int ht_compare_doubles(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}
