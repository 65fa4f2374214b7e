/* The dual problem of a support vector machine, handed to LIBSVM a few variables at a time. */
#ifndef HT_CLASSIFIERS_WORKING_SET_H
#define HT_CLASSIFIERS_WORKING_SET_H

#include <stdbool.h>
#include <stddef.h>

/* Minimise x' K x / 2 + slopes' x, where x sums to 0 and each value lies between 0 and its limit.
 * There are limits of both signs. */
typedef struct {
    const float *kernel; /* `rows` by `rows`, positive semi-definite */
    size_t rows;
    size_t count; /* of variables: `rows` or twice that. Variable i is of row i % rows. */
    const double *slopes, *limits;
} ht_dual;

/* Fills `values`, which pass LIBSVM's test for the optimum, and the `offset` that is taken from
 * K x. False where that would take longer than LIBSVM takes for the whole problem. */
bool ht_solve_by_working_sets(const ht_dual *dual, double *values, double *offset);

#endif
