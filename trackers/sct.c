/* SCT (Choi, Chang, Jeong, Demiris and Choi 2016).
 *
 * Disintegration: four units, each a correlation filter with one feature (gradients; brightness and
 * colour) and one kernel (Gaussian, linear). Each feature has an attention map: a prior by place,
 * sharpened by a learned estimate of which cells are the target's, as far as that estimate is good.
 *
 * Integration: before they learn a window, the units are tried on it. A unit's reliability falls
 * with its error. Priority goes first to the unit of least error, then to the one that does best
 * where those before it did worst. Both weigh the units' responses until the next window.
 *
 * Unlike the authors' program, this uses our KCF's features and window, a linear kernel in place of
 * a polynomial one, and attention in learning only. */
#include "trackers/sct.h"

#include "trackers/sct_attention.h"

#include <math.h>

enum {
    CELLS = HT_CELL_SIDE,
    FEATURES = 2,
    KERNELS = 2,
    UNITS = FEATURES * KERNELS
};

/* These two are the authors' values. */
static const float ATTENTION_DOUBT = 3, PRIORITY_POWER = -1.5F;

struct ht_sct {
    ht_correlator *correlator;
    bool has_learned, inside[HT_CELL_AREA];
    ht_cells ideal;
    float ideal_energy;
    ht_attention_tree tree[FEATURES];
    ht_cells attention[FEATURES];
    ht_correlation_filter unit[UNITS];
    float weight[UNITS];
};

ht_sct *ht_sct_new(ht_correlator *correlator, int planes, double width_cells, double height_cells) {
    ht_sct *sct = g_aligned_alloc0(1, sizeof *sct, alignof(ht_sct));
    sct->correlator = correlator;
    sct->tree[0] = (ht_attention_tree){.pair_count = HT_GRADIENT_PAIRS};
    sct->tree[1] = (ht_attention_tree){HT_BRIGHTNESS_PAIR,
                                       .pair_count = ht_channel_pairs(planes) - HT_BRIGHTNESS_PAIR};
    for (int i = 0; i < UNITS; i++) {
        sct->unit[i].kernel = i % KERNELS ? HT_KERNEL_LINEAR : HT_KERNEL_GAUSSIAN;
        sct->unit[i].first_pair = sct->tree[i / KERNELS].first_pair;
        sct->unit[i].pair_count = sct->tree[i / KERNELS].pair_count;
    }
    double middle = (CELLS - 1) / 2.0;
    for (int i = 0; i < HT_CELL_AREA; i++) {
        int row = i / CELLS, column = i % CELLS;
        sct->inside[i] = fabs(column - middle) <= MAX(width_cells, 1) / 2 &&
                         fabs(row - middle) <= MAX(height_cells, 1) / 2;
        float shift =
            hypotf(MIN(row, CELLS - row), MIN(column, CELLS - column)) / HT_BUMP_WIDTH_CELLS;
        sct->ideal.at[i] = expf(-shift * shift / 2);
        sct->ideal_energy += sct->ideal.at[i] * sct->ideal.at[i];
    }
    return sct;
}

void ht_sct_free(ht_sct *sct) {
    g_aligned_free(sct);
}

static void attend(ht_sct *sct, int feature, const ht_channels *channels, const ht_cells *prior,
                   float rate) {
    ht_cells chance;
    ht_attention_estimate(&sct->tree[feature], channels, sct->inside, &chance);
    float squares = 0;
    for (int i = 0; i < HT_CELL_AREA; i++)
        squares += (chance.at[i] - sct->inside[i]) * (chance.at[i] - sct->inside[i]);
    float trust = expf(-ATTENTION_DOUBT * squares / HT_CELL_AREA);
    float *attention = sct->attention[feature].at;
    for (int i = 0; i < HT_CELL_AREA; i++)
        attention[i] += rate * (prior->at[i] * (1 - trust + trust * chance.at[i]) - attention[i]);
}

static float weighted_sum(const ht_cells *values, const ht_cells *weights) {
    float sum = 0;
    for (int i = 0; i < HT_CELL_AREA; i++)
        sum += values->at[i] * weights->at[i];
    return sum;
}

/* Stresses the shifts where a chosen unit erred. */
static void stress_errors(const ht_cells *errors, ht_cells *stress) {
    float worst = 1e-9F;
    for (int i = 0; i < HT_CELL_AREA; i++)
        worst = MAX(worst, errors->at[i]);
    for (int i = 0; i < HT_CELL_AREA; i++)
        stress->at[i] *= expf(errors->at[i] / worst);
}

static void integrate(ht_sct *sct, const ht_channels *channels) {
    ht_cells errors[UNITS], stress;
    for (int i = 0; i < HT_CELL_AREA; i++)
        stress.at[i] = 1;
    for (int unit = 0; unit < UNITS; unit++) {
        float *error = errors[unit].at;
        ht_correlation_respond(sct->correlator, &sct->unit[unit], channels, &errors[unit]);
        for (int i = 0; i < HT_CELL_AREA; i++)
            error[i] = (error[i] - sct->ideal.at[i]) * (error[i] - sct->ideal.at[i]);
        sct->weight[unit] = expf(-sqrtf(weighted_sum(&errors[unit], &stress) / sct->ideal_energy));
    }
    bool ranked[UNITS] = {0};
    float total = 0;
    for (int rank = 1; rank <= UNITS; rank++) {
        int best = 0;
        float least = INFINITY;
        for (int unit = 0; unit < UNITS; unit++) {
            float error = ranked[unit] ? INFINITY : weighted_sum(&errors[unit], &stress);
            best = error < least ? unit : best;
            least = MIN(least, error);
        }
        ranked[best] = true;
        sct->weight[best] *= powf((float)rank, PRIORITY_POWER);
        total += sct->weight[best];
        stress_errors(&errors[best], &stress);
    }
    /* The joint response then means what one filter's does. */
    for (int unit = 0; unit < UNITS; unit++)
        sct->weight[unit] /= total;
}

void ht_sct_learn(ht_sct *sct, const ht_channels *channels, const ht_cells *prior, float rate) {
    if (sct->has_learned)
        integrate(sct, channels);
    for (int feature = 0; feature < FEATURES; feature++)
        attend(sct, feature, channels, prior, rate);
    for (int unit = 0; unit < UNITS; unit++)
        ht_correlation_learn(sct->correlator, &sct->unit[unit], channels,
                             &sct->attention[unit / KERNELS], rate);
    if (!sct->has_learned)
        integrate(sct, channels);
    sct->has_learned = true;
}

void ht_sct_respond(ht_sct *sct, const ht_channels *channels, ht_cells *response) {
    ht_cells own;
    *response = (ht_cells){0};
    for (int unit = 0; unit < UNITS; unit++) {
        ht_correlation_respond(sct->correlator, &sct->unit[unit], channels, &own);
        for (int i = 0; i < HT_CELL_AREA; i++)
            response->at[i] += sct->weight[unit] * own.at[i];
    }
}
