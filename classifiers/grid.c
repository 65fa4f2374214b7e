#include "classifiers/grid.h"

enum {
    MAX_CHAINS = 64
};

static bool parse_chains(const char *names, ht_grid *grid, ht_error *error) {
    g_autofree char *known = ht_choice_names(ht_transform_choice);
    names = g_strcmp0(names, "all") == 0 ? known : names;
    g_auto(GStrv) words = g_strsplit(names ? names : "", ",", -1);
    size_t count = g_strv_length(words);
    if (count == 0 || count > MAX_CHAINS)
        return ht_fail_usage(error, "transforms takes all, or 1 to %d chains of %s", MAX_CHAINS,
                             known);
    grid->chains = g_new(ht_chain, count);
    grid->chain_count = count;
    for (size_t i = 0; i < count; i++) {
        if (!ht_chain_parse(words[i], &grid->chains[i], error))
            return false;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (ht_chain_equal(&grid->chains[earlier], &grid->chains[i]))
                return ht_fail_usage(error,
                                     "transforms names '%s' and '%s', which do the same; name one",
                                     grid->chains[earlier].name, grid->chains[i].name);
    }
    return true;
}

bool ht_grid_parse(const ht_evaluation_settings *settings, bool for_pairs, ht_grid *grid,
                   ht_error *error) {
    *grid = (ht_grid){.tunes = settings->tune};
    ht_model_list list;
    if (!ht_model_list_parse(settings->models, &list, error))
        return false;
    grid->learners = g_new(ht_learner, list.count);
    grid->learner_count = list.count;
    for (size_t i = 0; i < list.count; i++)
        grid->learners[i] = (ht_learner){list.models[i], settings->model};
    bool has_own = for_pairs && settings->pair_transforms;
    const char *reader = ht_evaluation_sequence_model(settings);
    return parse_chains(has_own ? settings->pair_transforms : settings->transforms, grid, error) &&
           (!reader || grid->chain_count == 1 ||
            ht_fail_usage(error,
                          "transforms are of features, which '%s' does not read; give it one "
                          "transform, or a run of its own",
                          reader));
}

ht_grid ht_grid_for_tuning(const ht_grid *outer, size_t chain) {
    GArray *learners = g_array_new(FALSE, FALSE, sizeof(ht_learner));
    for (size_t i = 0; i < outer->learner_count; i++) {
        const ht_learner *given = &outer->learners[i];
        for (size_t choice = 0; choice < ht_model_candidate_count(given->model); choice++) {
            ht_learner learner = {given->model,
                                  ht_model_candidate(given->model, &given->settings, choice)};
            g_array_append_val(learners, learner);
        }
    }
    ht_grid inner = {1, learners->len,
                     .chains = g_memdup2(&outer->chains[chain], sizeof(ht_chain))};
    inner.is_inner = true;
    inner.learners = (void *)g_array_free(learners, FALSE);
    return inner;
}

void ht_grid_clear(ht_grid *grid) {
    g_free(grid->chains);
    g_free(grid->learners);
}
