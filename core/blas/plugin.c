/* LAPACK stores columns where we store rows, so its lower triangle is our upper one. */
#include "core/blas/plugin.h"

#include <cblas.h>
#include <lapack.h>
#include <semaphore.h>
#include <string.h>

enum {
    /* OpenBLAS has a fixed number of work buffers, 50 in its smallest builds. */
    MOST_CALLERS = 48,
    /* Some kernels sum in an order that depends on the address. */
    ALIGNMENT = 64,
    WORK_PER_ROW = 70, /* enough for dsyevr to work in blocks */
    INTEGERS_PER_ROW = 10,
    PANEL = 64, /* rows of a banded matrix that are taken at once */
    SOLVING_PANEL = 32,
};

static sem_t free_places;

/* Only threaded builds of OpenBLAS have it. */
extern int blas_thread_shutdown_(void) __attribute__((weak));

/* OpenBLAS starts threads when it is loaded, and they would spin though they never get work. */
__attribute__((constructor)) static void keep_to_one_thread(void) {
    openblas_set_num_threads(1);
    if (blas_thread_shutdown_)
        blas_thread_shutdown_();
    sem_init(&free_places, 0, MOST_CALLERS);
}

static void enter(void) {
    while (sem_wait(&free_places) != 0)
        continue; /* interrupted by a signal */
}

static void leave(void) {
    sem_post(&free_places);
}

static enum CBLAS_TRANSPOSE transposed_if(bool transposed) {
    return transposed ? CblasTrans : CblasNoTrans;
}

static void multiply_doubles(ht_product product, const double *left, const double *right,
                             double *result) {
    enter();
    cblas_dgemm(CblasRowMajor, transposed_if(product.transpose_left),
                transposed_if(product.transpose_right), (int)product.rows, (int)product.columns,
                (int)product.depth, product.scale, left, (int)product.left_stride, right,
                (int)product.right_stride, product.keep, result, (int)product.result_stride);
    leave();
}

static void upper_gram(const ht_matrix *matrix, bool of_rows, ht_matrix *gram) {
    enter();
    cblas_dsyrk(CblasRowMajor, CblasUpper, transposed_if(!of_rows), (int)gram->rows,
                (int)(of_rows ? matrix->columns : matrix->rows), 1, matrix->values,
                (int)matrix->columns, 0, gram->values, (int)gram->rows);
    leave();
}

static void eigen(const ht_matrix *symmetric, double *values, ht_matrix *vectors) {
    size_t size = symmetric->rows, count = vectors->rows;
    int order = (int)size, first = (int)(size - count) + 1, found = 0, status = 0;
    int work_size = WORK_PER_ROW * order, integer_count = INTEGERS_PER_ROW * order;
    double *copy = g_aligned_alloc(size * (size + count + 1) + work_size, sizeof *copy, ALIGNMENT);
    double *rising_vectors = copy + size * size, *rising_values = rising_vectors + count * size;
    g_autofree int *integers = g_new(int, integer_count + 2 * size);
    memcpy(copy, symmetric->values, size * size * sizeof *copy);
    const double unused = 0;
    enter();
    LAPACK_dsyevr("V", "I", "L", &order, copy, &order, &unused, &unused, &first, &order, &unused,
                  &found, rising_values, rising_vectors, &order, integers + integer_count,
                  rising_values + size, &work_size, integers, &integer_count, &status);
    leave();
    memset(values, 0, count * sizeof *values);
    for (size_t i = 0; status == 0 && i < (size_t)found; i++) {
        size_t source = found - 1 - i;
        values[i] = rising_values[source];
        memcpy(&HT_AT(vectors, i, 0), rising_vectors + source * size, size * sizeof *copy);
    }
    g_aligned_free(copy);
}

static bool cholesky(ht_matrix *symmetric) {
    int order = (int)symmetric->rows, status = 0;
    enter();
    LAPACK_dpotrf("L", &order, symmetric->values, &order, &status);
    leave();
    return status == 0;
}

static void cholesky_solve(const ht_matrix *factor, double *sides, size_t count) {
    int order = (int)factor->rows, side_count = (int)count, status = 0;
    enter();
    LAPACK_dpotrs("L", &order, &side_count, factor->values, &order, sides, &order, &status);
    leave();
}

/* LAPACK's own banded routines take one width for all rows, and solve for one side at a time. */
static bool banded_cholesky(ht_matrix *symmetric, const int *ends) {
    int order = (int)symmetric->rows, status = 0;
    enter();
    for (int first = 0; first < order && status == 0; first += PANEL) {
        int height = MIN(PANEL, order - first), width = ends[first + height - 1] - first - height;
        double *corner = &HT_AT(symmetric, first, first), *beside = corner + height;
        LAPACK_dpotrf("L", &height, corner, &order, &status);
        if (width == 0)
            continue;
        cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, width, height,
                    1, corner, order, beside, order);
        cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, width, height, -1, beside, order, 1,
                    beside + (size_t)height * order, order);
    }
    leave();
    return status == 0;
}

static void solve_panel(const ht_matrix *factor, const int *ends, int first, bool forwards,
                        double *sides, int count) {
    int order = (int)factor->rows, height = MIN(SOLVING_PANEL, order - first);
    int width = ends[first + height - 1] - first - height;
    const double *corner = &HT_AT(factor, first, first), *beside = corner + height;
    double *own = sides + first, *later = own + height;
    if (!forwards)
        cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, height, count, width, -1, beside,
                    order, later, order, 1, own, order);
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, transposed_if(!forwards), CblasNonUnit,
                height, count, 1, corner, order, own, order);
    if (forwards)
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, width, count, height, -1, beside,
                    order, own, order, 1, later, order);
}

static void banded_solve(const ht_matrix *factor, const int *ends, double *sides, size_t count) {
    int first = 0;
    enter();
    for (; first < (int)factor->rows; first += SOLVING_PANEL)
        solve_panel(factor, ends, first, true, sides, (int)count);
    while ((first -= SOLVING_PANEL) >= 0)
        solve_panel(factor, ends, first, false, sides, (int)count);
    leave();
}

const ht_blas_plugin ht_plugin = {multiply_doubles, upper_gram,      eigen,       cholesky,
                                  cholesky_solve,   banded_cholesky, banded_solve};
