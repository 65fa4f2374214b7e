/* Terms are averaged like the times, trial by trial, so that a form that holds for trials holds
 * exactly for the means, however a continuous distance or direction was classed.
 *
 * A slow person who did only the hard targets would raise only their means. So the means are those
 * of least squares, with an effect for each condition and an offset for each participant, found by
 * fitting the two in turn. Where everyone has every condition, those are the plain means. */
#include "kinematics/fitts_means.h"

#include "kinematics/fitts_classes.h"

#include <math.h>

enum {
    MOST_PASSES = 1000,
    MOST_REFITTED_MEANS = 100000 /* over all who are held out */
};

static const double SETTLED_SECONDS = 1e-12;

#define MEAN(array, index) (&g_array_index(array, ht_fitts_mean, index))

static void add_weighted(ht_fitts_mean *sum, const ht_fitts_mean *part, double weight) {
    sum->distance += weight * part->distance;
    sum->width += weight * part->width;
    sum->inclination += weight * part->inclination;
    sum->sine += weight * part->sine;
    sum->cosine += weight * part->cosine;
    sum->seconds += weight * part->seconds;
    for (int form = 0; form < HT_FORM_SPATIAL; form++)
        sum->difficulty[form] += weight * part->difficulty[form];
}

ht_fitts_mean ht_fitts_mean_of(const ht_fitts_trial *trials, size_t count) {
    ht_fitts_mean mean = {trials->participant, .trials = count};
    for (const ht_fitts_trial *trial = trials; trial < trials + count; trial++) {
        const double *task = trial->task;
        double ratio = task[HT_TASK_DISTANCE] / task[HT_TASK_WIDTH];
        double azimuth = task[HT_TASK_AZIMUTH] * M_PI / 180;
        ht_fitts_mean one = {
            .distance = task[HT_TASK_DISTANCE],
            .width = task[HT_TASK_WIDTH],
            .inclination = task[HT_TASK_INCLINATION],
            .sine = isnan(azimuth) ? 0 : sin(azimuth),
            .cosine = isnan(azimuth) ? 0 : cos(azimuth),
            .difficulty = {log2(2 * ratio), log2(ratio + 0.5), log2(ratio + 1), sqrt(ratio)},
            .seconds = trial->seconds,
        };
        add_weighted(&mean, &one, 1.0 / (double)count);
    }
    return mean;
}

static void average_conditions(const ht_fitts_means *all) {
    for (guint i = 0; i < all->conditions->len; i++) {
        ht_fitts_mean *condition = MEAN(all->conditions, i);
        *condition =
            (ht_fitts_mean){.trials = condition->trials, .participants = condition->participants};
    }
    for (guint i = 0; i < all->own->len; i++) {
        const ht_fitts_mean *mean = MEAN(all->own, i);
        ht_fitts_mean *condition = MEAN(all->conditions, mean->condition);
        double weight = 1.0 / (double)condition->participants;
        add_weighted(condition, mean, weight);
        add_weighted(condition, &all->offsets[mean->participant], -weight);
    }
}

/* Gives the greatest change of one, in seconds. `sum` receives them all. */
static double fit_offsets(const ht_fitts_means *all, ht_fitts_mean *sum) {
    double change = 0;
    for (guint first = 0, end = 0; first < all->own->len; first = end) {
        int participant = MEAN(all->own, first)->participant;
        ht_fitts_mean above = {0}, offset = {0};
        for (; end < all->own->len && MEAN(all->own, end)->participant == participant; end++) {
            add_weighted(&above, MEAN(all->own, end), 1);
            add_weighted(&above, MEAN(all->conditions, MEAN(all->own, end)->condition), -1);
        }
        add_weighted(&offset, &above, 1.0 / (end - first));
        add_weighted(sum, &offset, 1);
        change = fmax(change, fabs(offset.seconds - all->offsets[participant].seconds));
        all->offsets[participant] = offset;
    }
    return change;
}

static bool is_complete(const ht_fitts_means *all) {
    return all->own->len == all->people * all->conditions->len;
}

/* Fills in the people, their offsets and the conditions' means. */
static void balance(ht_fitts_means *all) {
    int numbers = 0;
    for (guint i = 0; i < all->own->len; i++) {
        all->people += MEAN(all->own, i)->participant >= numbers;
        numbers = MEAN(all->own, i)->participant + 1;
    }
    all->offsets = g_new0(ht_fitts_mean, numbers);
    average_conditions(all);
    double change = is_complete(all) ? 0 : INFINITY;
    for (int pass = 0; pass < MOST_PASSES && change > SETTLED_SECONDS; pass++) {
        ht_fitts_mean sum = {0};
        change = fit_offsets(all, &sum);
        for (int participant = 0; participant < numbers; participant++)
            add_weighted(&all->offsets[participant], &sum, -1.0 / (double)all->people);
        average_conditions(all);
    }
}

int ht_fitts_compare_participants(const void *first, const void *second) {
    return ((const ht_fitts_mean *)first)->participant -
           ((const ht_fitts_mean *)second)->participant;
}

ht_fitts_means ht_fitts_average(const ht_fitts_trial *trials, size_t count, GArray *conditions) {
    ht_fitts_means all = {conditions, .own = g_array_new(FALSE, FALSE, sizeof(ht_fitts_mean))};
    for (size_t i = 0, run = 0; i < count; i += run) {
        run = ht_fitts_run(trials + i, count - i, HT_TASK_PARTS);
        if (i == 0 || !ht_fitts_share_condition(trials + i - 1, trials + i, HT_TASK_PARTS))
            g_array_set_size(conditions, conditions->len + 1);
        ht_fitts_mean mean = ht_fitts_mean_of(trials + i, run);
        mean.condition = conditions->len - 1;
        MEAN(conditions, mean.condition)->trials += run;
        MEAN(conditions, mean.condition)->participants++;
        g_array_append_val(all.own, mean);
    }
    g_array_sort(all.own, ht_fitts_compare_participants);
    balance(&all);
    return all;
}

void ht_fitts_means_clear(ht_fitts_means *means) {
    g_array_unref(means->own);
    g_free(means->offsets);
}

static ht_fitts_mean *refit_without(const ht_fitts_means *all, const ht_fitts_mean *own,
                                    size_t count) {
    g_auto(ht_fitts_means) rest = {g_array_copy(all->conditions), .own = g_array_copy(all->own)};
    g_array_remove_range(rest.own, (guint)(own - MEAN(all->own, 0)), (guint)count);
    for (const ht_fitts_mean *mean = own; mean < own + count; mean++) {
        MEAN(rest.conditions, mean->condition)->trials -= mean->trials;
        MEAN(rest.conditions, mean->condition)->participants--;
    }
    balance(&rest);
    return (ht_fitts_mean *)g_array_free(rest.conditions, FALSE);
}

/* Fitting the offsets again for each takes quadratic time. In a large study the others keep theirs,
 * in which one person has next to no part. */
ht_fitts_mean *ht_fitts_means_without(const ht_fitts_means *all, const ht_fitts_mean *own,
                                      size_t count) {
    if (!is_complete(all) && all->people * all->own->len <= MOST_REFITTED_MEANS)
        return refit_without(all, own, count);
    const ht_fitts_mean *offset = &all->offsets[own->participant];
    ht_fitts_mean *others = g_memdup2(all->conditions->data, all->conditions->len * sizeof *others);
    for (const ht_fitts_mean *mean = own; mean < own + count; mean++) {
        ht_fitts_mean with = others[mean->condition], rest = {.trials = with.trials - mean->trials};
        double people = (double)with.participants;
        if (rest.trials) {
            add_weighted(&rest, &with, people / (people - 1));
            add_weighted(&rest, mean, -1 / (people - 1));
            add_weighted(&rest, offset, 1 / (people - 1));
        }
        others[mean->condition] = rest;
    }
    for (guint i = 0; all->people > 1 && i < all->conditions->len; i++)
        add_weighted(&others[i], offset, -1.0 / (double)(all->people - 1));
    return others;
}
