/* Baum-Welch with one table of chances for all, started from k-means. */
#include "classifiers/displacements.h"

#include "core/random.h"

#include <math.h>

enum {
    /* A few Gaussians need no more, and some designs learn them anew for every shuffle. */
    MOST_SEQUENCES = 256,
    MOST_SEEDING_STEPS = 2000,
    SEEDING_ROUNDS = 10,
    LEARNING_ROUNDS = 15,
};

/* Of the steps' mean square. A hand at rest would otherwise make a state of infinite density. */
static const double LEAST_VARIANCE_SHARE = 1e-4;
static const double LEAST_CHANCE = 1e-7;

double ht_chances_update(const double *counts, const double *prior, int states, double *chances) {
    double change = 0;
    for (size_t row = 0; row < ht_chance_count(states); row += states) {
        double total = 1;
        for (int to = 0; to < states; to++)
            total += counts[row + to];
        for (size_t i = row; i < row + states; i++) {
            double chance = (counts[i] + (prior ? prior[i] : 1.0 / states)) / total;
            chance = MAX(chance, LEAST_CHANCE);
            change = MAX(change, fabs(chance - chances[i]));
            chances[i] = chance;
        }
    }
    return change;
}

/* Evenly spaced among all the steps; one step of 0 if there is none. */
static ht_matrix *sample_steps(const ht_matrix *const *sequences, size_t count) {
    size_t total = 0, axes = sequences[0]->columns;
    for (size_t i = 0; i < count; i++)
        total += sequences[i]->rows;
    ht_matrix *sample = ht_matrix_new(CLAMP(total, 1, MOST_SEEDING_STEPS), axes);
    for (size_t i = 0, passed = 0; i < count; i++)
        for (size_t step = 0; step < sequences[i]->rows; step++, passed++)
            for (size_t axis = 0; axis < axes; axis++)
                HT_AT(sample, passed * sample->rows / total, axis) =
                    HT_AT(sequences[i], step, axis);
    return sample;
}

/* Of the first `count` means, the one nearest to the step. `squares` receives the distance. */
static int nearest_state(const ht_displacement_models *models, int count, const double *step,
                         double *squares) {
    int nearest = 0;
    *squares = INFINITY;
    for (int state = 0; state < count; state++) {
        double sum = 0;
        for (int axis = 0; axis < models->axes; axis++)
            sum += pow(step[axis] - models->gaussians[state].mean[axis], 2);
        if (sum < *squares) {
            *squares = sum;
            nearest = state;
        }
    }
    return nearest;
}

/* As k-means++ does: each mean is a step, drawn by its squared distance from the earlier means. */
static void scatter_means(ht_displacement_models *models, const ht_matrix *steps,
                          ht_random *random) {
    for (int state = 0; state < models->states; state++) {
        double total = 0;
        for (size_t row = 0; row < steps->rows; row++) {
            double weight = 1;
            if (state > 0)
                nearest_state(models, state, &HT_AT(steps, row, 0), &weight);
            total += weight;
            if (ht_random_uniform(random, 0, total) >= weight)
                continue;
            for (int axis = 0; axis < models->axes; axis++)
                models->gaussians[state].mean[axis] = (float)HT_AT(steps, row, axis);
        }
    }
}

static void fit_states(ht_displacement_models *models, const ht_state_tally *tallies,
                       double least_variance) {
    for (int state = 0; state < models->states; state++)
        models->gaussians[state] = ht_gaussian_fit(&tallies[state], models->axes, least_variance);
}

/* Returns the least variance. */
static double seed_states(ht_displacement_models *models, const ht_matrix *steps,
                          ht_random *random) {
    double squares = 0;
    for (size_t i = 0; i < steps->rows * steps->columns; i++)
        squares += pow(steps->values[i], 2);
    double least_variance = fmax(LEAST_VARIANCE_SHARE * squares / (double)steps->rows, 1e-30);
    scatter_means(models, steps, random);
    for (int round = 0; round < SEEDING_ROUNDS; round++) {
        ht_state_tally tallies[HT_MAX_STATES] = {0};
        for (size_t row = 0; row < steps->rows; row++) {
            const double *step = &HT_AT(steps, row, 0);
            int state = nearest_state(models, models->states, step, &squares);
            ht_state_tally_add(&tallies[state], step, models->axes, 1);
        }
        fit_states(models, tallies, least_variance);
    }
    return least_variance;
}

ht_displacement_models ht_displacements_learn(const ht_matrix *const *sequences, size_t count,
                                              int states, double *chances) {
    ht_random random = ht_random_stream(0, 0);
    const ht_matrix *sample[MOST_SEQUENCES] = {sequences[0]};
    size_t taken = 0;
    for (size_t i = 0; i < count; i++)
        if (ht_random_below(&random, count - i) < MOST_SEQUENCES - taken)
            sample[taken++] = sequences[i];
    g_autoptr(ht_matrix) steps = sample_steps(sample, taken);
    ht_displacement_models models = {.states = states, .axes = (int)steps->columns};
    double least_variance = seed_states(&models, steps, &random);

    g_autoptr(ht_walks) walks = ht_walks_new(sample, taken, states);
    for (size_t i = 0; i < ht_chance_count(states); i++)
        chances[i] = 1.0 / states;
    for (int round = 0; round < LEARNING_ROUNDS; round++) {
        ht_state_tally tallies[HT_MAX_STATES] = {0};
        g_autofree double *counts = g_new0(double, ht_chance_count(states));
        ht_walks_emit(walks, models.gaussians);
        ht_walks_expect(walks, NULL, chances, counts, tallies);
        ht_chances_update(counts, NULL, states, chances);
        fit_states(&models, tallies, least_variance);
    }
    return models;
}
