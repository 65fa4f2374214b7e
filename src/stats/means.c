/* Trials are first averaged in cells: one participant, one level, and one stratum, which is a
 * combination of the other factors. A mean then weighs its strata alike, however many trials they
 * hold. Where cells are empty, it is the least-squares fit of row + stratum to the cells that there
 * are, as in an incomplete block design: over one participant's rows for a factor within
 * participants, and over everyone's for a factor between them. */
#include "stats/means.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_SWEEPS = 5000
};

typedef struct {
    int participant, level, stratum;
    size_t trial; /* the first */
    size_t row;   /* of the means */
} cell;

typedef struct {
    double effect, sum, count;
    bool is_reached;
} margin;

typedef struct {
    cell *cells;
    size_t cell_count, row_count;
    ht_matrix *sums, *counts; /* a row a cell */
    margin *rows, *strata;
    const cell **known; /* the cells being fitted */
    double *known_values;
    size_t known_count;
} layout;

static int compare_cells(const void *first, const void *second) {
    const cell *a = first, *b = second;
    return a->participant != b->participant ? a->participant - b->participant
           : a->level != b->level           ? a->level - b->level
                                            : a->stratum - b->stratum;
}

static int compare_trials(const void *first, const void *second) {
    int order = compare_cells(first, second);
    return order ? order : ((const cell *)first)->trial < ((const cell *)second)->trial ? -1 : 1;
}

/* Groups are compared only in the strata that all of them met, and without those who changed group.
 */
static size_t keep_comparable(const ht_crossing *crossing, const ht_factor *factor, int strata,
                              cell *trials, size_t count) {
    g_autofree int *sole = ht_sole_codes(crossing, factor->levels);
    g_autofree bool *is_met = g_new0(bool, (size_t)strata * factor->level_count);
    g_autofree int *levels_met = g_new0(int, strata);
    for (const cell *own = trials; own < trials + count; own++) {
        bool *met = &is_met[(size_t)own->stratum * factor->level_count + own->level];
        if (sole[own->participant] != HT_NO_LEVEL && !*met) {
            *met = true;
            levels_met[own->stratum]++;
        }
    }
    size_t kept = 0;
    for (const cell *own = trials; own < trials + count; own++)
        if (sole[own->participant] != HT_NO_LEVEL &&
            levels_met[own->stratum] == factor->level_count)
            trials[kept++] = *own;
    return kept;
}

/* Turns the `count` sorted trials in `own->cells` into cells, in place. */
static void fill_cells(layout *own, size_t count, const ht_matrix *values, ht_mean_row *rows) {
    size_t cells = 0;
    for (size_t i = 0; i < count; i++)
        cells += i == 0 || compare_cells(&own->cells[i - 1], &own->cells[i]) != 0;
    own->sums = ht_matrix_new(cells, values->columns);
    own->counts = ht_matrix_new(cells, values->columns);
    for (size_t i = 0; i < count; i++) {
        cell trial = own->cells[i];
        const cell *last = i ? &own->cells[own->cell_count - 1] : NULL;
        if (!last || last->participant != trial.participant || last->level != trial.level)
            rows[own->row_count++] = (ht_mean_row){trial.participant, trial.level, 0};
        trial.row = own->row_count - 1;
        rows[trial.row].trials++;
        if (!last || compare_cells(last, &trial) != 0)
            own->cells[own->cell_count++] = trial;
        for (size_t column = 0; column < values->columns; column++)
            if (isfinite(HT_AT(values, trial.trial, column))) {
                HT_AT(own->sums, own->cell_count - 1, column) += HT_AT(values, trial.trial, column);
                HT_AT(own->counts, own->cell_count - 1, column)++;
            }
    }
}

/* Whether shared strata link every row to every other. If not, row and stratum are confounded. */
static bool is_connected(const layout *own) {
    own->rows[own->known[0]->row].is_reached = true;
    size_t reached = 0, before = 0;
    do {
        before = reached;
        reached = 0;
        for (size_t i = 0; i < own->known_count; i++) {
            margin *row = &own->rows[own->known[i]->row];
            margin *stratum = &own->strata[own->known[i]->stratum];
            row->is_reached = stratum->is_reached = row->is_reached || stratum->is_reached;
            reached += row->is_reached;
        }
    } while (reached > before && reached < own->known_count);
    return reached == own->known_count;
}

/* Fits the rows to what the strata leave over, or the reverse. Returns the largest change. */
static double sweep(const layout *own, bool of_rows) {
    double change = 0;
    for (int is_summed = 0; is_summed < 2; is_summed++)
        for (size_t i = 0; i < own->known_count; i++) {
            margin *row = &own->rows[own->known[i]->row];
            margin *stratum = &own->strata[own->known[i]->stratum];
            margin *fitted = of_rows ? row : stratum;
            if (!is_summed) {
                fitted->sum += own->known_values[i] - row->effect - stratum->effect;
                continue;
            }
            change = MAX(change, fabs(fitted->sum / fitted->count));
            fitted->effect += fitted->sum / fitted->count;
            fitted->sum = 0;
        }
    return change;
}

/* Takes up the cells from `first` to `end` that have a value. Returns the largest in size. */
static double gather(layout *own, size_t first, size_t end, size_t column) {
    double largest = 0;
    own->known_count = 0;
    for (size_t i = first; i < end; i++)
        own->rows[own->cells[i].row] = own->strata[own->cells[i].stratum] = (margin){0};
    for (size_t i = first; i < end; i++) {
        if (HT_AT(own->counts, i, column) == 0)
            continue;
        double value = HT_AT(own->sums, i, column) / HT_AT(own->counts, i, column);
        own->known_values[own->known_count] = value;
        own->known[own->known_count++] = &own->cells[i];
        own->rows[own->cells[i].row].count++;
        own->strata[own->cells[i].stratum].count++;
        largest = MAX(largest, fabs(value));
    }
    return largest;
}

/* False if the rows are confounded with the strata. */
static bool fit(layout *own, size_t first, size_t end, size_t column, ht_matrix *means) {
    double largest = gather(own, first, end, column);
    if (own->known_count == 0)
        return true;
    if (!is_connected(own))
        return false;
    sweep(own, true);
    for (int round = 0; round < MOST_SWEEPS; round++) {
        sweep(own, false);
        if (!(sweep(own, true) > 1e-14 * largest))
            break;
    }
    double effects = 0, strata = 0;
    for (size_t i = 0; i < own->known_count; i++) {
        const margin *stratum = &own->strata[own->known[i]->stratum];
        effects += stratum->effect / stratum->count;
        strata += 1 / stratum->count;
    }
    for (size_t i = 0; i < own->known_count; i++) {
        size_t row = own->known[i]->row;
        HT_AT(means, row, column) = own->rows[row].effect + effects / strata;
    }
    return true;
}

static void fit_all(layout *own, int strata, ht_means *means) {
    g_autofree margin *margins = own->rows = g_new(margin, own->row_count + strata);
    g_autofree const cell **known = own->known = g_new(const cell *, own->cell_count);
    g_autofree double *known_values = g_new(double, own->cell_count);
    own->known_values = known_values;
    own->strata = margins + own->row_count;
    size_t compared = 0, confounded = 0;
    for (size_t first = 0, end = 0; first < own->cell_count; first = end) {
        while (end < own->cell_count &&
               (means->kind == HT_FACTOR_BETWEEN ||
                own->cells[end].participant == own->cells[first].participant))
            end++;
        for (size_t column = 0; column < means->values->columns; column++)
            if (!fit(own, first, end, column, means->values))
                confounded++;
            else if (own->known_count)
                compared += known[0]->row != known[own->known_count - 1]->row;
    }
    means->is_confounded = compared == 0 && (confounded > 0 || own->cell_count == 0);
}

ht_means *ht_means_new(const ht_crossing *crossing, int factor, const ht_matrix *values) {
    const int *levels = crossing->factors[factor].levels;
    int strata = 0;
    g_autofree int *stratum_of = ht_other_factors(crossing, factor, false, &strata);
    g_autofree cell *trials = g_new(cell, crossing->trial_count + 1);
    size_t count = 0;
    for (size_t i = 0; i < crossing->trial_count; i++)
        if (crossing->participants[i] != HT_NO_LEVEL && levels[i] != HT_NO_LEVEL)
            trials[count++] = (cell){crossing->participants[i], levels[i], stratum_of[i], i, 0};
    ht_means *means = g_new0(ht_means, 1);
    means->kind = ht_factor_kind_of(crossing, factor);
    if (means->kind == HT_FACTOR_BETWEEN)
        count = keep_comparable(crossing, &crossing->factors[factor], strata, trials, count);
    qsort(trials, count, sizeof *trials, compare_trials);

    layout own = {.cells = trials};
    means->rows = g_new(ht_mean_row, count);
    fill_cells(&own, count, values, means->rows);
    means->values = ht_matrix_new(own.row_count, values->columns);
    for (size_t i = 0; i < own.row_count * values->columns; i++)
        means->values->values[i] = NAN;
    fit_all(&own, strata, means);
    g_free(own.sums);
    g_free(own.counts);
    return means;
}

void ht_means_free(ht_means *means) {
    if (!means)
        return;
    g_free(means->rows);
    g_free(means->values);
    g_free(means);
}

bool ht_factor_is_uneven(const ht_factor *factor, const int *classes, int class_count,
                         size_t rows) {
    const double least_gain = 0.05;
    g_autofree double *sizes = g_new0(double, class_count);
    g_autoptr(ht_matrix) counts = ht_matrix_new((size_t)factor->level_count + 1, class_count);
    for (size_t row = 0; row < rows; row++) {
        int level = factor->levels[row] == HT_NO_LEVEL ? factor->level_count : factor->levels[row];
        HT_AT(counts, level, classes[row])++;
        sizes[classes[row]]++;
    }
    double recalls = 0;
    for (size_t level = 0; level < counts->rows; level++) {
        double best = 0;
        for (int label = 0; label < class_count; label++)
            best = MAX(best, HT_AT(counts, level, label) / MAX(sizes[label], 1));
        recalls += best;
    }
    return (recalls - 1) / class_count > least_gain;
}
