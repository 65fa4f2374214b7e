#include "stats/factors.h"

#include <glib.h>

enum {
    UNSEEN = HT_NO_LEVEL - 1,
    SEVERAL = HT_NO_LEVEL - 2
};

static int *codes_met(const ht_crossing *crossing, const int *codes) {
    int *met = g_new(int, crossing->participant_count);
    for (int i = 0; i < crossing->participant_count; i++)
        met[i] = UNSEEN;
    for (size_t trial = 0; trial < crossing->trial_count; trial++) {
        int who = crossing->participants[trial];
        if (who != HT_NO_LEVEL && codes[trial] != HT_NO_LEVEL)
            met[who] = met[who] == UNSEEN || met[who] == codes[trial] ? codes[trial] : SEVERAL;
    }
    return met;
}

int *ht_sole_codes(const ht_crossing *crossing, const int *codes) {
    int *met = codes_met(crossing, codes);
    for (int i = 0; i < crossing->participant_count; i++)
        met[i] = MAX(met[i], HT_NO_LEVEL);
    return met;
}

ht_factor_kind ht_factor_kind_of(const ht_crossing *crossing, int factor) {
    if (crossing->participant_count == 1)
        return HT_FACTOR_ONE_PERSON;
    const ht_factor *own = &crossing->factors[factor];
    g_autofree int *met = codes_met(crossing, own->levels);
    g_autofree bool *is_held = g_new0(bool, own->level_count);
    int lead = 0, held = 0;
    for (int i = 0; i < crossing->participant_count; i++) {
        lead += (met[i] >= 0) - (met[i] == SEVERAL);
        if (met[i] >= 0 && !is_held[met[i]]) {
            is_held[met[i]] = true;
            held++;
        }
    }
    return lead > 0 && held == own->level_count ? HT_FACTOR_BETWEEN : HT_FACTOR_WITHIN;
}

int *ht_other_factors(const ht_crossing *crossing, int factor, bool between, int *count) {
    int *codes = g_new0(int, crossing->trial_count);
    *count = 1;
    for (int i = 0; i < crossing->factor_count; i++) {
        if (i == factor || (ht_factor_kind_of(crossing, i) == HT_FACTOR_BETWEEN) != between)
            continue;
        const ht_factor *other = &crossing->factors[i];
        size_t width = (size_t)other->level_count + 1;
        g_autofree int *numbers = g_new0(int, *count *width);
        *count = 0;
        for (size_t trial = 0; trial < crossing->trial_count; trial++) {
            int *number = &numbers[codes[trial] * width + (other->levels[trial] + 1)];
            *number = *number ? *number : ++*count;
            codes[trial] = *number - 1;
        }
    }
    return codes;
}

size_t *ht_factor_trials(const ht_crossing *crossing, int factor) {
    const ht_factor *own = &crossing->factors[factor];
    size_t *counts = g_new0(size_t, own->level_count);
    for (size_t trial = 0; trial < crossing->trial_count; trial++)
        if (own->levels[trial] != HT_NO_LEVEL)
            counts[own->levels[trial]]++;
    return counts;
}
