/* Limited-memory BFGS. Its first guess at the curvature is that of least squares, which undoes the
 * correlation of the columns and so saves most of the passes over the rows. */
#include "classifiers/logistic.h"

#include "classifiers/model_kernels.h"
#include "core/linalg.h"
#include "core/parallel.h"

#include <math.h>

enum {
    MEMORY = 20,
    MOST_STEPS = 300,
    MOST_HALVINGS = 40,
};

typedef struct {
    const ht_examples *examples;
    const ht_census *census;
    const ht_matrix *means, *factor;
    const ht_training *training;
    size_t columns, scores, size;
    const double *weights; /* being tried */
    ht_matrix *shards;     /* a row each: its gradient, then its loss */
    ht_dot_product dot;
} problem;

/* The last changes of the weights and of the gradient, a row each, in a ring. */
typedef struct {
    ht_matrix *moves, *turns;
    size_t count;
} history;

static void add_scaled(double *sums, double scale, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        sums[i] += scale * values[i];
}

/* Replaces a row's scores by the loss's slopes, and gives the loss. Single precision, as in
 * ht_shares_of_scores, would blur the last steps. */
static double row_loss(const problem *task, int label, double *scores) {
    int fixed = task->census->present.count - (int)task->scores;
    int own = task->census->slots[label] - fixed;
    double weight = task->census->weights[label], top = fixed ? 0 : -INFINITY;
    for (size_t i = 0; i < task->scores; i++)
        top = MAX(top, scores[i]);
    double sum = fixed ? exp(-top) : 0, loss = top - (own < 0 ? 0 : scores[own]);
    for (size_t i = 0; i < task->scores; i++)
        sum += scores[i] = exp(scores[i] - top);
    for (size_t i = 0; i < task->scores; i++)
        scores[i] = weight * (scores[i] / sum - ((int)i == own));
    return weight * (loss + log(sum));
}

static void sum_shard(void *context, size_t shard, G_GNUC_UNUSED int worker) {
    const problem *task = context;
    size_t columns = task->columns, stride = columns + 1, scores = task->scores;
    double *gradient = memset(&HT_AT(task->shards, shard, 0), 0, (task->size + 1) * sizeof(double));
    double offsets[HT_MAX_CLASSES];
    for (size_t i = 0; i < scores; i++)
        offsets[i] = task->weights[i * stride + columns] -
                     task->dot(task->weights + i * stride, task->means->values, columns);
    g_autofree double *slopes = g_new(double, HT_LINEAR_CHUNK_ROWS *scores);
    for (size_t first = shard * HT_LINEAR_CHUNK_ROWS; first < task->examples->count;
         first += (size_t)HT_LINEAR_SHARDS * HT_LINEAR_CHUNK_ROWS) {
        size_t count = MIN(HT_LINEAR_CHUNK_ROWS, task->examples->count - first);
        const double *rows = &HT_AT(task->examples->rows, first, 0);
        ht_multiply_doubles((ht_product){count, scores, columns, .transpose_right = true,
                                         .right_stride = stride, .scale = 1},
                            rows, task->weights, slopes);
        for (size_t row = 0; row < count; row++) {
            double *own = slopes + row * scores;
            add_scaled(own, 1, offsets, scores);
            gradient[task->size] += row_loss(task, task->examples->classes[first + row], own);
            for (size_t i = 0; i < scores; i++)
                gradient[i * stride + columns] += own[i];
        }
        ht_multiply_doubles((ht_product){scores, columns, count, .transpose_left = true,
                                         .result_stride = stride, .scale = 1, .keep = 1},
                            slopes, rows, gradient);
    }
}

/* Gives the loss. */
static double evaluate(problem *task, const double *weights, double *gradient) {
    size_t columns = task->columns;
    task->weights = weights;
    ht_parallel_for(HT_LINEAR_SHARDS, task->training->threads, sum_shard, task);
    memset(gradient, 0, task->size * sizeof *gradient);
    double loss = 0, penalty = task->training->settings->linear_penalty;
    for (size_t shard = 0; shard < HT_LINEAR_SHARDS; shard++) {
        add_scaled(gradient, 1, &HT_AT(task->shards, shard, 0), task->size);
        loss += HT_AT(task->shards, shard, task->size);
    }
    for (size_t first = 0; first < task->size; first += columns + 1) {
        add_scaled(gradient + first, -gradient[first + columns], task->means->values, columns);
        add_scaled(gradient + first, penalty, weights + first, columns);
        loss += penalty / 2 * task->dot(weights + first, weights + first, columns);
    }
    return loss;
}

static void precondition(const problem *task, double *vector) {
    for (size_t first = 0; first < task->size; first += task->columns + 1) {
        ht_cholesky_solve(task->factor, vector + first, 1);
        vector[first + task->columns] /= (double)task->examples->count;
    }
}

/* Multiplies `vector` by the estimate of the inverse curvature. */
static void apply_history(const problem *task, const history *past, double *vector) {
    size_t size = task->size, kept = MIN(past->count, MEMORY);
    double shares[MEMORY], curvatures[MEMORY], scale = 2;
    for (size_t age = 0; age < kept; age++) {
        size_t at = (past->count - 1 - age) % MEMORY;
        const double *move = &HT_AT(past->moves, at, 0), *turn = &HT_AT(past->turns, at, 0);
        curvatures[age] = task->dot(move, turn, size);
        shares[age] = task->dot(move, vector, size) / curvatures[age];
        add_scaled(vector, -shares[age], turn, size);
        if (age > 0)
            continue;
        g_autofree double *eased = g_memdup2(turn, size * sizeof *turn);
        precondition(task, eased);
        scale = curvatures[age] / task->dot(turn, eased, size);
    }
    precondition(task, vector);
    add_scaled(vector, scale - 1, vector, size);
    for (size_t age = kept; age-- > 0;) {
        size_t at = (past->count - 1 - age) % MEMORY;
        double back = task->dot(&HT_AT(past->turns, at, 0), vector, size) / curvatures[age];
        add_scaled(vector, shares[age] - back, &HT_AT(past->moves, at, 0), size);
    }
}

/* Takes one step, and gives whether another is worth taking. */
static bool descend(problem *task, history *past, double *weights, double *gradient, double *loss) {
    const double least_gain = 1e-9, due_share = 1e-4;
    size_t size = task->size;
    g_autofree double *direction = g_memdup2(gradient, size * sizeof *gradient);
    g_autofree double *tried = g_new(double, size);
    apply_history(task, past, direction);
    double *move = &HT_AT(past->moves, past->count % MEMORY, 0);
    double *turn = &HT_AT(past->turns, past->count % MEMORY, 0);
    double promised = task->dot(direction, gradient, size);
    for (int halvings = 0; promised > least_gain * *loss && halvings < MOST_HALVINGS; halvings++) {
        double length = ldexp(1, -halvings);
        for (size_t i = 0; i < size; i++)
            tried[i] = weights[i] + (move[i] = -length * direction[i]);
        double reached = evaluate(task, tried, turn);
        if (!(reached <= *loss - due_share * length * promised))
            continue;
        *loss = reached;
        add_scaled(turn, -1, gradient, size);
        add_scaled(gradient, 1, turn, size);
        add_scaled(weights, 1, move, size);
        past->count++;
        return task->dot(move, turn, size) > 0;
    }
    return false;
}

ht_matrix *ht_logistic_fit(const ht_examples *examples, const ht_census *census,
                           const ht_matrix *means, const ht_matrix *factor,
                           const ht_training *training) {
    size_t columns = means->columns, scores = ht_score_count(&census->present);
    size_t size = scores * (columns + 1);
    g_autoptr(ht_matrix) shards = ht_matrix_new(HT_LINEAR_SHARDS, size + 1);
    g_autoptr(ht_matrix) moves = ht_matrix_new(MEMORY, size), turns = ht_matrix_new(MEMORY, size);
    problem task = {examples,
                    census,
                    means,
                    factor,
                    training,
                    columns,
                    scores,
                    size,
                    NULL,
                    shards,
                    ht_best_model_kernels()->dot};
    history past = {moves, turns, 0};
    ht_matrix *weights = ht_matrix_new(scores, columns + 1);
    g_autofree double *gradient = g_new(double, size);
    double loss = evaluate(&task, weights->values, gradient);
    while (past.count < MOST_STEPS && descend(&task, &past, weights->values, gradient, &loss))
        continue;
    return weights;
}
