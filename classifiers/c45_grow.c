/* Growing a C4.5 tree. Each column offers its best test; of those with at least the average gain,
 * the highest gain ratio wins. A numeric test pays for the choice of its threshold, by the minimum
 * description length. Numeric columns are sorted once, and each node hands their order down. */
#include "classifiers/c45_cases.h"
#include "classifiers/ranking.h"

/* A side of a numeric test needs this share of the rows per class, up to a limit. */
static const double LEAST_SIDE_SHARE = 0.1, MOST_NEEDED_IN_SIDE = 25;
/* A column with this many levels per row is much like a row's name, and would raise the average. */
static const double MANY_LEVELS_SHARE = 0.3;
static const double GAIN_SLACK_BITS = 1e-3, ERROR_SLACK = 1e-3;

typedef struct {
    double value;
    int row, label;
} entry;

/* The rows that have a value in a numeric column, by rising value. */
typedef struct {
    entry *list;
    size_t count;
} order;

typedef struct {
    double gain, ratio, threshold;
    bool is_possible;
} offer;

typedef struct {
    const ht_c45_table *table;
    size_t columns;
    const order *whole;
    double *weight_of; /* per row, at the node in hand; 0 between nodes */
    double *counts;    /* scratch: classes by branches */
    double *whole_bits;
    offer *offers;
    double many_levels;
} grower;

static int levels_of(const ht_c45_table *table, size_t column) {
    return table->levels ? table->levels[column] : 0;
}

/* w log2 w, from which all entropies are summed. Most weights are whole, and are looked up. */
static inline double bits(const grower *job, double weight) {
    if (weight < HT_C45_TOLERANCE)
        return 0;
    if (weight > (double)job->table->rows->rows || weight != (double)(long)weight)
        return weight * log2(weight);
    return job->whole_bits[(long)weight];
}

/* The entropy of the classes, times their `total` weight. */
static inline double disorder(const grower *job, const double *weights, double total) {
    double sum = bits(job, total);
    for (int label = 0; label < job->table->class_count; label++)
        sum -= bits(job, weights[label]);
    return sum;
}

/* `branch_bits` sums bits() over the branches, and over the rows that lack the value. */
static offer make_offer(const grower *job, double saved_bits, double branch_bits, double total) {
    double split_bits = bits(job, total) - branch_bits;
    return (offer){saved_bits / total, split_bits > HT_C45_TOLERANCE ? saved_bits / split_bits : 0,
                   NAN, true};
}

static offer offer_levels(const grower *job, size_t column, const ht_c45_cases *cases,
                          double total) {
    int levels = levels_of(job->table, column), classes = job->table->class_count, large = 0;
    double *all = memset(job->counts, 0, (size_t)(levels + 1) * classes * sizeof(double));
    for (size_t i = 0; i < cases->count; i++) {
        int row = cases->list[i].row, label = job->table->classes[row];
        double level = HT_AT(job->table->rows, row, column);
        if (!isnan(level)) {
            all[label] += cases->list[i].weight;
            all[((int)level + 1) * classes + label] += cases->list[i].weight;
        }
    }
    double known = 0, after = 0, branch_bits = 0;
    for (int level = 1; level <= levels; level++) {
        double weight = 0;
        for (int label = 0; label < classes; label++)
            weight += all[level * classes + label];
        known += weight;
        large += weight >= job->table->least_in_branch - HT_C45_TOLERANCE;
        after += disorder(job, all + level * classes, weight);
        branch_bits += bits(job, weight);
    }
    if (large < 2)
        return (offer){0};
    return make_offer(job, disorder(job, all, known) - after,
                      branch_bits + bits(job, total - known), total);
}

/* Whether a cut after `at` lies between two others, among rows of one class. It cannot be the best
 * (Fayyad and Irani 1992). */
static inline bool is_within_run(const order *sorted, const entry *at) {
    return at[0].label == at[1].label && at > sorted->list && at[-1].value < at[0].value &&
           at + 2 < sorted->list + sorted->count && at[1].value < at[2].value;
}

static offer offer_threshold(const grower *job, const order *sorted, double total) {
    int classes = job->table->class_count;
    double *below = memset(job->counts, 0, 2 * sizeof(double) * classes), *above = below + classes;
    const entry *end = sorted->list + sorted->count, *best = NULL;
    double known = 0, passed = 0, best_passed = 0, cuts = 0;
    for (const entry *at = sorted->list; at < end; at++) {
        above[at->label] += job->weight_of[at->row];
        known += job->weight_of[at->row];
    }
    double least = fmax(fmin(LEAST_SIDE_SHARE * known / classes, MOST_NEEDED_IN_SIDE),
                        job->table->least_in_branch) -
                   HT_C45_TOLERANCE;
    double before = disorder(job, above, known), after = before;
    for (const entry *at = sorted->list; at + 1 < end; at++) {
        double weight = job->weight_of[at->row];
        below[at->label] += weight;
        above[at->label] -= weight;
        passed += weight;
        if (at[0].value == at[1].value || passed < least || known - passed < least)
            continue;
        if (++cuts > 1 && is_within_run(sorted, at) &&
            known - passed - job->weight_of[at[1].row] >= least)
            continue;
        double left = disorder(job, below, passed) + disorder(job, above, known - passed);
        if (left < after - HT_C45_TOLERANCE * total) {
            after = left;
            best = at;
            best_passed = passed;
        }
    }
    if (!best || before - after - log2(cuts) <= HT_C45_TOLERANCE * total)
        return (offer){0};
    double branch_bits =
        bits(job, best_passed) + bits(job, known - best_passed) + bits(job, total - known);
    offer found = make_offer(job, before - after - log2(cuts), branch_bits, total);
    double middle = best[0].value / 2 + best[1].value / 2;
    found.threshold = middle < best[1].value ? MAX(middle, best[0].value) : best[0].value;
    return found;
}

/* The greatest value of the whole table that is not above `limit`, so that rules name real values.
 */
static double value_up_to(const order *whole, double limit) {
    size_t low = 0, high = whole->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(whole->list[middle].value <= limit ? &low : &high) = middle;
    }
    return whole->list[low].value;
}

static void load_weights(const grower *job, const ht_c45_cases *cases, bool are_in_hand) {
    for (size_t i = 0; i < cases->count; i++)
        job->weight_of[cases->list[i].row] = are_in_hand ? cases->list[i].weight : 0;
}

/* The column to test, whose offer stays in `offers`; or -1. */
static int choose_column(const grower *job, const ht_c45_cases *cases, const order *orders,
                         double total) {
    double gains = 0, counted = 0, best_ratio = 0;
    load_weights(job, cases, true);
    for (size_t column = 0; column < job->columns; column++) {
        int levels = levels_of(job->table, column);
        job->offers[column] = levels ? offer_levels(job, column, cases, total)
                                     : offer_threshold(job, &orders[column], total);
        if (job->offers[column].is_possible && levels < job->many_levels) {
            gains += job->offers[column].gain;
            counted++;
        }
    }
    load_weights(job, cases, false);
    int best = -1;
    for (size_t column = 0; counted > 0 && column < job->columns; column++) {
        const offer *test = &job->offers[column];
        if (test->is_possible && test->gain >= gains / counted - GAIN_SLACK_BITS &&
            test->ratio > best_ratio + HT_C45_TOLERANCE) {
            best_ratio = test->ratio;
            best = (int)column;
        }
    }
    return best;
}

/* One block, with the entries after the orders. Each has a spare entry, for narrow_orders. */
static order *new_orders(const grower *job, size_t rows) {
    size_t numeric = 0;
    for (size_t column = 0; column < job->columns; column++)
        numeric += !levels_of(job->table, column);
    order *orders = g_malloc(job->columns * sizeof(order) + numeric * (rows + 1) * sizeof(entry));
    entry *next = (entry *)(orders + job->columns);
    for (size_t column = 0; column < job->columns; column++) {
        orders[column] = (order){next, 0};
        next += levels_of(job->table, column) ? 0 : rows + 1;
    }
    return orders;
}

static order *narrow_orders(const grower *job, const order *wider, const ht_c45_cases *cases) {
    order *orders = new_orders(job, cases->count);
    load_weights(job, cases, true);
    for (size_t column = 0; column < job->columns; column++) {
        size_t count = 0;
        for (size_t i = 0; i < wider[column].count; i++) {
            orders[column].list[count] = wider[column].list[i];
            count += job->weight_of[wider[column].list[i].row] > 0;
        }
        orders[column].count = count;
    }
    load_weights(job, cases, false);
    return orders;
}

static ht_c45 *grow(const grower *job, const ht_c45_cases *cases, const order *wider, int depth) {
    ht_c45 *node = ht_c45_leaf_new(job->table->class_count);
    ht_c45_weigh(node, job->table, cases);
    if (node->total < 2 * job->table->least_in_branch - HT_C45_TOLERANCE ||
        ht_c45_leaf_errors(node) < HT_C45_TOLERANCE || depth == HT_C45_MOST_DEPTH)
        return node;
    g_autofree order *own = depth ? narrow_orders(job, wider, cases) : NULL;
    const order *orders = own ? own : wider;
    int column = choose_column(job, cases, orders, node->total);
    if (column < 0)
        return node;
    int levels = levels_of(job->table, column);
    node->column = column;
    node->branch_count = levels ? levels : 2;
    node->threshold =
        levels ? NAN : value_up_to(&job->whole[column], job->offers[column].threshold);
    node->branches = g_new(ht_c45 *, node->branch_count);
    g_autoptr(GPtrArray) parts = ht_c45_divide(node, job->table, cases);
    for (int branch = 0; branch < node->branch_count; branch++)
        node->branches[branch] = grow(job, parts->pdata[branch], orders, depth + 1);
    return node;
}

/* Cuts the subtrees that err on the training rows as much as a leaf would. Gives the errors. */
static double collapse(ht_c45 *node) {
    double errors = 0;
    for (int branch = 0; branch < node->branch_count; branch++)
        errors += collapse(node->branches[branch]);
    if (errors >= ht_c45_leaf_errors(node) - ERROR_SLACK)
        ht_c45_cut(node);
    return node->branch_count ? errors : ht_c45_leaf_errors(node);
}

static order *sort_columns(const grower *job) {
    const ht_matrix *rows = job->table->rows;
    order *orders = new_orders(job, rows->rows);
    g_autofree ht_keyed_row *items = g_new(ht_keyed_row, 2 * rows->rows);
    for (size_t column = 0; column < job->columns; column++) {
        if (levels_of(job->table, column))
            continue;
        ht_sort_column(rows, column, items);
        order *sorted = &orders[column];
        for (const ht_keyed_row *item = items; item < items + rows->rows; item++) {
            double value = HT_AT(rows, item->row, column);
            sorted->list[sorted->count] =
                (entry){value, (int)item->row, job->table->classes[item->row]};
            sorted->count += !isnan(value);
        }
    }
    return orders;
}

ht_c45 *ht_c45_fit(const ht_c45_table *table) {
    size_t rows = table->rows->rows, columns = table->rows->columns;
    int most_levels = 1, fewest_levels = INT_MAX;
    for (size_t column = 0; column < columns; column++) {
        most_levels = MAX(most_levels, levels_of(table, column));
        fewest_levels = MIN(fewest_levels, levels_of(table, column));
    }
    g_autofree double *weight_of = g_new0(double, rows), *whole_bits = g_new0(double, rows + 1);
    g_autofree double *counts = g_new(double, (size_t)(most_levels + 1) * table->class_count);
    g_autofree offer *offers = g_new(offer, columns);
    g_autoptr(ht_c45_cases) cases = ht_c45_cases_new(rows);
    for (cases->count = 0; cases->count < rows; cases->count++) {
        size_t row = cases->count;
        cases->list[row].row = (int)row;
        cases->list[row].weight = table->weights ? table->weights[row] : 1;
        whole_bits[row + 1] = (double)(row + 1) * log2((double)(row + 1));
    }
    double many = MANY_LEVELS_SHARE * (double)rows;
    grower job = {table,  columns,    NULL,   weight_of,
                  counts, whole_bits, offers, fewest_levels >= many ? INFINITY : many};
    g_autofree order *whole = sort_columns(&job);
    job.whole = whole;
    ht_c45 *tree = grow(&job, cases, whole, 0);
    collapse(tree);
    ht_c45_prune(tree, table, cases);
    return tree;
}
