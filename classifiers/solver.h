/* The optimisation of a support vector machine: by working sets, which is quickest, or else by one
 * call of LIBSVM. */
#ifndef HT_CLASSIFIERS_SOLVER_H
#define HT_CLASSIFIERS_SOLVER_H

#include "classifiers/census.h"
#include "core/matrix.h"

typedef struct {
    float *values; /* `count` by `count` */
    size_t count;
    /* If not, there may be several optima, and the one is wanted that LIBSVM alone reaches. */
    bool is_convex;
    /* The cost asked for may then take hours. It is approached from below, for as long as that is
     * quick, and the last solution is given. */
    bool is_unscaled;
} ht_svm_kernel;

/* Of classes, as in ht_duels but for every row; or of numbers, with no classes. */
typedef struct {
    ht_class_list classes;
    ht_matrix *coefficients; /* a column for each row */
    double *offsets;
} ht_svm_solution;

void ht_svm_solution_clear(ht_svm_solution *solution);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ht_svm_solution, ht_svm_solution_clear)

ht_svm_solution ht_solve_svm(const ht_svm_kernel *kernel, const int *classes,
                             const ht_model_settings *settings);

/* Epsilon-regression of each column of `targets`. */
ht_svm_solution ht_solve_svr(const ht_svm_kernel *kernel, const ht_matrix *targets,
                             const ht_model_settings *settings, int threads);

#endif
