#include "classifiers/census.h"

#include "classifiers/model.h"

#include <math.h>

ht_census ht_census_take(const int *classes, size_t rows, const ht_model_settings *settings) {
    int sizes[HT_MAX_CLASSES] = {0};
    for (size_t row = 0; row < rows; row++)
        sizes[classes[row]]++;
    ht_census census = {0};
    for (int label = 0; label < HT_MAX_CLASSES; label++)
        if (sizes[label] > 0) {
            census.slots[label] = census.present.count;
            census.present.labels[census.present.count++] = label;
        }
    for (int slot = 0; slot < census.present.count; slot++) {
        int label = census.present.labels[slot];
        census.weights[label] = ht_balances_classes(settings)
                                    ? (double)rows / (census.present.count * sizes[label])
                                    : 1;
    }
    return census;
}

json_t *ht_class_list_save(const ht_class_list *list) {
    json_t *saved = json_array();
    for (int slot = 0; slot < list->count; slot++)
        json_array_append_new(saved, json_integer(list->labels[slot]));
    return saved;
}

bool ht_class_list_load(const json_t *saved, int class_count, ht_class_list *list) {
    if (json_array_size(saved) < 1 || json_array_size(saved) > (size_t)class_count)
        return false;
    list->count = (int)json_array_size(saved);
    for (int slot = 0; slot < list->count; slot++) {
        const json_t *label = json_array_get(saved, slot);
        json_int_t value = json_is_integer(label) ? json_integer_value(label) : -1;
        if (value < 0 || value >= class_count)
            return false;
        list->labels[slot] = (int)value;
    }
    return true;
}

void ht_shares_of_scores(const ht_class_list *list, const float *scores, float *shares) {
    const float lowest_exponent = -40; /* stays clear of slow subnormal numbers */
    int fixed = list->count - ht_score_count(list);
    float top = -INFINITY, sum = 0;
    for (int slot = 0; slot < list->count; slot++) {
        shares[slot] = slot >= fixed && isfinite(scores[slot - fixed]) ? scores[slot - fixed] : 0;
        top = MAX(top, shares[slot]);
    }
    for (int slot = 0; slot < list->count; slot++) {
        shares[slot] = expf(MAX(shares[slot] - top, lowest_exponent));
        sum += shares[slot];
    }
    for (int slot = 0; slot < list->count; slot++)
        shares[slot] /= sum;
}

int ht_support_of_scores(const ht_class_list *list, const float *scores, double *support,
                         int class_count) {
    float shares[HT_MAX_CLASSES];
    ht_shares_of_scores(list, scores, shares);
    memset(support, 0, class_count * sizeof *support);
    for (int slot = 0; slot < list->count; slot++)
        support[list->labels[slot]] = shares[slot];
    return ht_winning_class(support, class_count);
}
