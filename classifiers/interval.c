/* A score is a weighted share of hits. Its variance is taken from how the participants' hits
 * scatter about it, and turned into the number of independent trials that would be as uncertain.
 * Wilson's interval for that many, with Student's t, stays within 0 to 1 and keeps a width when
 * every trial is right. */
#include "classifiers/interval.h"

#include <math.h>

/* Participants' hits are not independent: each is in the others' training sets, so two that agree
 * by luck are both recognised. Near chance that covariance is about as large as the variance. */
static const double overlap_factor = 2;

typedef struct {
    double score;
    double weights[HT_MAX_CLASSES];  /* of one trial; all trials' sum to 1 */
    double expected[HT_MAX_CLASSES]; /* a trial's chance of being a hit */
} hit_rates;

static hit_rates measure_rates(const ht_layout *layout, const int *predictions, bool balanced) {
    const ht_labelled_rows *table = layout->table;
    size_t rows = table->features->rows;
    int hits[HT_MAX_CLASSES] = {0}, present = 0;
    for (size_t row = 0; row < rows; row++)
        hits[table->classes[row]] += predictions[row] == table->classes[row];
    for (int label = 0; label < table->class_count; label++)
        present += layout->class_trials[label] > 0;
    hit_rates rates = {0};
    for (int label = 0; label < table->class_count; label++) {
        double trials = MAX(layout->class_trials[label], 1);
        rates.weights[label] = 1 / (balanced ? present * trials : (double)rows);
        rates.expected[label] = hits[label] / trials;
        rates.score += rates.weights[label] * hits[label];
    }
    for (int label = 0; !balanced && label < table->class_count; label++)
        rates.expected[label] = rates.score;
    return rates;
}

static double effective_trials(const ht_layout *layout, const int *predictions,
                               const hit_rates *rates) {
    const ht_strata *units = &layout->units;
    double variance = 0, trial_squares = 0, unit_squares = 0;
    for (int unit = 0; unit < units->count; unit++) {
        double excess = 0, unit_weight = 0;
        for (int i = 0; i < ht_stratum_size(units, unit); i++) {
            int row = ht_stratum_rows(units, unit)[i], label = layout->table->classes[row];
            double weight = rates->weights[label];
            excess += weight * ((predictions[row] == label) - rates->expected[label]);
            unit_weight += weight;
            trial_squares += weight * weight;
        }
        variance += excess * excess * units->count / (units->count - 1);
        unit_squares += unit_weight * unit_weight;
    }
    double count = 1 / trial_squares, single_variance = rates->score * (1 - rates->score);
    if (variance > 0 && single_variance > 0)
        count = MIN(count, single_variance / variance);
    count /= overlap_factor;
    /* People of one class each tend to be missed whole, which a small sample may not show. */
    return layout->design == HT_DESIGN_BETWEEN_GROUPS ? MIN(count, 1 / unit_squares) : count;
}

ht_bounds ht_interval_of_score(const ht_layout *layout, const int *predictions, bool balanced) {
    hit_rates rates = measure_rates(layout, predictions, balanced);
    double score = CLAMP(rates.score, 0, 1);
    double t = ht_t_reach(layout->units.count - 1);
    double pull = t * t / effective_trials(layout, predictions, &rates);
    double centre = (score + pull / 2) / (1 + pull);
    double reach = sqrt(pull * score * (1 - score) + pull * pull / 4) / (1 + pull);
    return (ht_bounds){MAX(centre - reach, 0), MIN(centre + reach, 1)};
}
