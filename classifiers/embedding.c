#include "classifiers/embedding.h"

#include "classifiers/nearest.h"
#include "classifiers/pca.h"
#include "classifiers/scaling.h"
#include "classifiers/strata.h"
#include "classifiers/transform_step.h"
#include "classifiers/tsne.h"
#include "core/random.h"

enum {
    LEAST_ROWS = 3
};

ht_embedding_settings ht_embedding_defaults(void) {
    return (ht_embedding_settings){.rows = 1000};
}

const ht_option ht_embedding_options[] = {
    {"scatter-trials", "N", "the most trials in the scatter plots; 0 for no plots",
     HT_OPTION_INTEGER, offsetof(ht_embedding_settings, rows), .minimum = 0, .maximum = 5000},
    {0},
};

/* The classes take turns to give a random row, so a rare one is not sampled out of the picture. */
static int *sample_rows(const ht_labelled_rows *table, size_t count, uint64_t seed) {
    size_t rows = table->features->rows;
    ht_random random = ht_random_stream(seed, 0);
    g_autofree int *taken = g_new(int, count), *is_taken = g_new0(int, rows);
    ht_sample_evenly(table->classes, rows, table->class_count, count, &random, taken);
    for (size_t i = 0; i < count; i++)
        is_taken[taken[i]] = 1;
    g_auto(ht_strata) by_fate = ht_strata_make(is_taken, rows, 2);
    return g_memdup2(ht_stratum_rows(&by_fate, 1), count * sizeof(int));
}

static bool find_strongest(const ht_evaluation *evaluation, size_t features[2]) {
    size_t found = 0;
    for (size_t rank = 0; evaluation->importance && rank < evaluation->feature_count && found < 2;
         rank++)
        if (!evaluation->importance[rank].unused)
            features[found++] = evaluation->importance[rank].feature;
    return found == 2;
}

static ht_matrix *feature_places(const ht_matrix *features, const ht_embedding *embedding) {
    ht_matrix *places = ht_matrix_new(embedding->count, 2);
    for (size_t i = 0; i < embedding->count; i++)
        for (size_t axis = 0; axis < 2; axis++)
            HT_AT(places, i, axis) = HT_AT(features, embedding->rows[i], embedding->features[axis]);
    return places;
}

static ht_matrix *lle_places(const ht_matrix *scaled) {
    const ht_chain chain = {.count = 1,
                            .steps = {{&ht_lle_transform, {2, HT_EMBEDDING_NEIGHBOURS}}}};
    ht_matrix *places = NULL;
    ht_fitted_chain_free(
        ht_chain_fit(&chain, &(ht_training_rows){scaled, .count = scaled->rows}, &places));
    return places;
}

static ht_company company_by(const int *keys, const ht_embedding *embedding,
                             const ht_neighbour *nearest) {
    if (!keys)
        return (ht_company){1, 1};
    size_t count = embedding->count, near_alike = 0, pairs_alike = 0;
    for (size_t i = 0; i < count; i++) {
        int key = keys[embedding->rows[i]];
        near_alike += key == keys[embedding->rows[nearest[i].row]];
        for (size_t other = 0; other < i; other++)
            pairs_alike += key == keys[embedding->rows[other]];
    }
    return (ht_company){(double)near_alike / (double)count,
                        2 * (double)pairs_alike / (double)(count * (count - 1))};
}

ht_embedding *ht_embed(const ht_labelled_rows *table, const ht_evaluation *evaluation,
                       const ht_embedding_settings *settings, const ht_work_settings *work) {
    ht_embedding made = {.count = MIN(table->features->rows, (size_t)settings->rows)};
    if (made.count < LEAST_ROWS || !find_strongest(evaluation, made.features))
        return NULL;
    made.rows = sample_rows(table, made.count, work->seed);
    g_autofree ht_column_scale *scales = ht_scales_fit(table->features, made.rows, made.count);
    g_autoptr(ht_matrix) scaled = ht_scales_apply(scales, table->features, made.rows, made.count);
    made.places[HT_VIEW_FEATURES] = feature_places(table->features, &made);
    made.places[HT_VIEW_PCA] = ht_principal_scores(scaled, 2, made.variance_shares);
    if (made.count >= HT_LEAST_ROWS_FOR_NEIGHBOURS) {
        made.places[HT_VIEW_LLE] = lle_places(scaled);
        made.places[HT_VIEW_TSNE] = ht_tsne(scaled, work->threads);
        made.perplexity = ht_tsne_perplexity(made.count);
    }
    g_autofree ht_neighbour *nearest = ht_nearest_rows(scaled, NULL, 1, work->threads);
    made.by_class = company_by(table->classes, &made, nearest);
    made.by_group = company_by(table->groups, &made, nearest);
    return g_memdup2(&made, sizeof made);
}

void ht_embedding_free(ht_embedding *embedding) {
    if (!embedding)
        return;
    for (int view = 0; view < HT_VIEW_COUNT; view++)
        g_free(embedding->places[view]);
    g_free(embedding->rows);
    g_free(embedding);
}
