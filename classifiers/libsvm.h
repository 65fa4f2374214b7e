/* The calls to LIBSVM, which is always handed its kernel precomputed. */
#ifndef HT_CLASSIFIERS_LIBSVM_H
#define HT_CLASSIFIERS_LIBSVM_H

#include <glib.h>
#include <svm.h>

/* Of LIBSVM's test for the optimum, which is its default. */
#define HT_SVM_TOLERANCE 1e-3

/* LIBSVM's form of a kernel: for each of `count` rows, its number from 1 and then its `count`
 * values. */
typedef struct {
    size_t count;
    struct svm_node *nodes, **lines;
} ht_libsvm_kernel;

/* The values are yet to be set. */
ht_libsvm_kernel ht_libsvm_kernel_make(size_t count);
void ht_libsvm_kernel_clear(ht_libsvm_kernel *kernel);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ht_libsvm_kernel, ht_libsvm_kernel_clear)

#define HT_LIBSVM_AT(kernel, row, column) ((kernel)->lines[row][(column) + 1].value)

/* Fills in the parameters that concern the kernel, and prints nothing. `steps` may be NULL. Free
 * the result with svm_free_and_destroy_model. */
struct svm_model *ht_libsvm_train(const ht_libsvm_kernel *kernel, double *targets,
                                  struct svm_parameter parameters, double *steps);

/* For a model of no classes: fills a coefficient for each row, and gives the offset. */
double ht_libsvm_solve(const ht_libsvm_kernel *kernel, double *targets,
                       struct svm_parameter parameters, double *coefficients);

#endif
