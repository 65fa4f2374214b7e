/* Decomposition, as in Joachims's SVM-light. LIBSVM passes over all variables at each of its steps.
 * Here it sees only those that most break the conditions for the optimum, and the gradient of the
 * others follows by vector arithmetic.
 *
 * Such a part has a linear term, and a sum other than 0. Of LIBSVM's problems only the one-class
 * SVM can express that: minimise s' Q s / 2 for shares s from 0 to 1 with a given total. So each
 * variable moves within a window of its range, all of one width, and as the total is fixed, adding
 * (c[i] + c[j]) / total to Q[i][j] adds c' s to the objective. */
#include "classifiers/working_set.h"

#include "classifiers/libsvm.h"
#include "classifiers/model_kernels.h"

#include <math.h>

/* Small sets are quickest, unless the kernel is of low rank. They double while the end is not
 * reached. */
enum {
    LEAST_MEMBERS = 32,
    MOST_MEMBERS = 256,
    VISITS_PER_SIZE = 8, /* of each variable, on average */
    LEAST_STEPS_PER_SIZE = 30,
};

typedef struct {
    const ht_dual *dual;
    const ht_model_kernels *kernels;
    double *values, *gradient;
    float *rises, *falls; /* see open_slopes */
    double gap, middle;   /* between the steepest rise and fall; the optimum has no gap */
    int size, members[MOST_MEMBERS]; /* the oldest first */
} descent;

typedef struct {
    int variable, row;
    double start, share; /* where it starts, and how far into it the value lies */
} window;

static bool is_free(const descent *at, size_t variable) {
    return at->values[variable] != 0 && at->values[variable] != at->dual->limits[variable];
}

static const float *line_of(const descent *at, int row) {
    return at->dual->kernel + row * at->dual->rows;
}

static void enlist(descent *at, int variable) {
    for (int i = 0; i < at->size; i++)
        if (at->members[i] == variable)
            return;
    at->members[at->size++] = variable;
}

/* The newest of the members that are off their bounds stay, or the sets would zigzag. */
static void keep_members(descent *at, int most) {
    int first = at->size;
    for (int i = at->size - 1; i >= 0 && at->size - first < most; i--)
        if (is_free(at, at->members[i]))
            at->members[--first] = at->members[i];
    at->size -= first;
    memmove(at->members, at->members + first, at->size * sizeof *at->members);
}

static void choose_members(descent *at, int most) {
    keep_members(at, most / 2);
    int count = (int)at->dual->count, wanted = MIN((most - at->size) / 2, count);
    int rising[MOST_MEMBERS], falling[MOST_MEMBERS];
    at->kernels->open_slopes(at->values, at->dual->limits, at->gradient, count, at->rises,
                             at->falls);
    at->kernels->least(at->rises, count, wanted, rising);
    at->kernels->least(at->falls, count, wanted, falling);
    for (int i = 0; i < wanted; i++) {
        enlist(at, rising[i]);
        enlist(at, falling[i]);
    }
    double lowest = at->gradient[rising[0]], highest = at->gradient[falling[0]];
    at->gap = highest - lowest;
    at->middle = (highest + lowest) / 2;
}

static int compare_shares_falling(const void *first, const void *second, G_GNUC_UNUSED void *data) {
    double a = ((const window *)first)->share, b = ((const window *)second)->share;
    return (a < b) - (a > b);
}

/* Gives their width. LIBSVM starts with the first shares at 1 and the rest at 0, so sorting them
 * lets it start near the values so far. */
static double place_windows(const descent *at, window *windows) {
    const double largest_product = 200; /* LIBSVM keeps Q in single precision */
    double width = INFINITY;
    for (int i = 0; i < at->size; i++) {
        int variable = at->members[i], row = variable % (int)at->dual->rows;
        windows[i] = (window){variable, .row = row};
        width = MIN(width, fabs(at->dual->limits[variable]));
        width = MIN(width, largest_product / line_of(at, row)[row]);
    }
    for (window *one = windows; one < windows + at->size; one++) {
        double value = at->values[one->variable], limit = at->dual->limits[one->variable];
        one->start = CLAMP(value - width / 2, MIN(limit, 0), MAX(limit, 0) - width);
        one->share = (value - one->start) / width;
    }
    g_qsort_with_data(windows, at->size, sizeof *windows, compare_shares_falling, NULL);
    return width;
}

static void solve_windows(const descent *at, const window *windows, double width, double *shares) {
    g_auto(ht_libsvm_kernel) part = ht_libsvm_kernel_make(at->size);
    double total = 0, tilts[MOST_MEMBERS], unread_targets[MOST_MEMBERS] = {0};
    for (int i = 0; i < at->size; i++)
        total += windows[i].share;
    for (int i = 0; i < at->size; i++) {
        const float *line = line_of(at, windows[i].row);
        double tilt = at->gradient[windows[i].variable] - at->middle;
        for (int j = 0; j < at->size; j++) {
            HT_LIBSVM_AT(&part, i, j) = width * line[windows[j].row];
            tilt -= HT_LIBSVM_AT(&part, i, j) * windows[j].share;
        }
        tilts[i] = tilt / total;
    }
    for (int i = 0; i < at->size; i++)
        for (int j = 0; j < at->size; j++)
            HT_LIBSVM_AT(&part, i, j) += tilts[i] + tilts[j];
    struct svm_parameter parameters = {.svm_type = ONE_CLASS,
                                       .nu = total / at->size,
                                       .eps = MAX(HT_SVM_TOLERANCE / 2, at->gap / 10)};
    ht_libsvm_solve(&part, unread_targets, parameters, shares);
}

static void step(descent *at) {
    const ht_dual *dual = at->dual;
    window windows[MOST_MEMBERS];
    double width = place_windows(at, windows), rounding = 1e-10 * width, shares[MOST_MEMBERS];
    solve_windows(at, windows, width, shares);
    for (int i = 0; i < at->size; i++) {
        const window *one = &windows[i];
        double value = one->start + width * shares[i], limit = dual->limits[one->variable];
        value = fabs(value) < rounding ? 0 : fabs(value - limit) < rounding ? limit : value;
        double change = value - at->values[one->variable];
        at->values[one->variable] = value;
        for (size_t first = 0; change != 0 && first < dual->count; first += dual->rows)
            at->kernels->add_scaled(at->gradient + first, change, line_of(at, one->row),
                                    dual->rows);
    }
}

/* As LIBSVM takes it: the mean over the free variables, if there are any. */
static double offset_of(const descent *at) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < at->dual->count; i++)
        if (is_free(at, i)) {
            sum += at->gradient[i];
            count++;
        }
    return count > 0 ? sum / count : at->middle;
}

/* Otherwise a window could be lost in the rounding of its value. */
static bool are_windows_wide(const ht_dual *dual) {
    for (size_t row = 0; row < dual->rows; row++)
        if (dual->kernel[row * dual->rows + row] * fabs(dual->limits[row]) > 1e8)
            return false;
    return true;
}

bool ht_solve_by_working_sets(const ht_dual *dual, double *values, double *offset) {
    if (!are_windows_wide(dual))
        return false;
    g_autofree double *gradient = g_memdup2(dual->slopes, dual->count * sizeof(double));
    g_autofree float *slopes = g_new(float, 2 * dual->count);
    memset(values, 0, dual->count * sizeof *values);
    descent at = {dual,   ht_best_model_kernels(),      values, gradient,
                  slopes, .falls = slopes + dual->count};
    for (int most = LEAST_MEMBERS; most <= MOST_MEMBERS; most *= 2)
        for (size_t i = 0; i < LEAST_STEPS_PER_SIZE + VISITS_PER_SIZE * dual->count / most; i++) {
            choose_members(&at, most);
            if (at.gap < HT_SVM_TOLERANCE) {
                *offset = offset_of(&at);
                return true;
            }
            step(&at);
        }
    return false;
}
