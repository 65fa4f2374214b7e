/* From the features to the findings. */
#include "report/prose.h"

#include <math.h>
#include <string.h>

static void say_svm(ht_prose *prose, const ht_model_score *model, bool is_tuned) {
    const ht_model_settings *settings = &model->settings;
    bool is_gaussian = strcmp(model->name, "svm") == 0;
    ht_say(prose, " (%s", is_gaussian ? "Gaussian kernel, " : "");
    if (strcmp(model->name, "svm-poly") == 0)
        ht_say(prose, "degree %d, ", settings->svm_degree);
    if (!is_tuned)
        ht_say(prose, "C = %s, ", ht_as_typed(settings->svm_cost).text);
    if (!is_tuned && strcmp(model->name, "svm-linear") != 0) {
        bool is_given = !isnan(settings->svm_gamma);
        ht_say(prose, "γ = %s%s, ",
               ht_as_typed(settings->svm_gamma_factor * (is_given ? settings->svm_gamma : 1)).text,
               is_given                       ? ""
               : settings->svm_gamma_by_count ? " / number of features"
                                              : " / total variance of the features");
    }
    if (model->subsampled)
        ht_say(prose, "at most %d training trials, ", settings->svm_rows);
    ht_say(prose, "LIBSVM; %s)", ht_cite(prose, HT_WORK_CHANG));
}

static void say_forest(ht_prose *prose, const ht_model_settings *settings, bool is_tuned) {
    ht_say(prose, " (%d trees", settings->trees);
    if (settings->max_depth)
        ht_say(prose, ", depth at most %d", settings->max_depth);
    if (!is_tuned)
        ht_say(prose, ", leaf size %d", settings->leaf_size);
    ht_say(prose, "; %s)", ht_cite(prose, HT_WORK_BREIMAN));
}

static void say_perceptron(ht_prose *prose, const ht_model_settings *settings, bool is_tuned) {
    ht_say(prose, " (hidden units: %s; solver: %s; ", ht_prose_option(prose, "mlp-layers"),
           settings->mlp_solver);
    if (!is_tuned)
        ht_say(prose, "L2 penalty %s; ", ht_as_typed(settings->mlp_penalty).text);
    ht_say(prose, "at most %s)", ht_counted((size_t)settings->mlp_epochs, "epoch").text);
}

static void say_grid(ht_prose *prose, const ht_model *model) {
    ht_say(prose, "%s: ", model->title);
    for (size_t i = 0; i < G_N_ELEMENTS(model->grid) && model->grid[i].option; i++) {
        const ht_tuning_axis *axis = &model->grid[i];
        const char *given = ht_prose_option(prose, axis->option);
        ht_say(prose, "%s%s %s", i ? " × " : "", axis->option, *given ? given : "default");
        for (size_t step = 0; step < G_N_ELEMENTS(axis->values) && axis->values[step]; step++)
            if (!g_str_equal(axis->values[step], given))
                ht_say(prose, ", %s", axis->values[step]);
    }
}

static void say_tuning(ht_prose *prose, const ht_evaluation *evaluation, size_t models) {
    ht_say(prose, "Hyperparameters were tuned by a nested grid search with up to %d inner folds",
           HT_INNER_FOLDS);
    size_t said = 0;
    for (size_t i = 0; i < models; i++) {
        const ht_model *model = ht_model_find(evaluation->models[i].name);
        if (!model->grid[0].option)
            continue;
        ht_say(prose, "%s", said++ ? "; " : " (");
        say_grid(prose, model);
    }
    ht_say(prose, "%s. ", said ? ")" : "");
}

/* A setting that tuning varies has no one value to state. */
static void say_model(ht_prose *prose, const ht_model_score *model) {
    const ht_model_settings *settings = &model->settings;
    bool is_tuned = model->fold_settings != NULL, is_knn = strcmp(model->name, "knn") == 0;
    ht_say(prose, "%s%s", is_knn ? "" : *model->title == 'X' ? "an " : "a ", model->title);
    if (g_str_has_prefix(model->name, "svm"))
        say_svm(prose, model, is_tuned);
    else if (strcmp(model->name, "forest") == 0)
        say_forest(prose, settings, is_tuned);
    else if (strcmp(model->name, "mlp") == 0)
        say_perceptron(prose, settings, is_tuned);
    else if (strcmp(model->name, "xgboost") == 0)
        ht_say(prose, " (%d rounds)", settings->xgboost_rounds);
    else if (strcmp(model->name, "hmm") == 0)
        ht_say(prose, " (%s%son each movement's displacements in place of the features)",
               is_tuned ? "" : ht_prose_option(prose, "hmm-states"), is_tuned ? "" : " states, ");
    else if (is_knn && !is_tuned)
        ht_say(prose, " (k = %d)", settings->neighbours);
}

static void say_models(ht_prose *prose, const ht_evaluation *evaluation) {
    size_t chains = MAX(evaluation->chain_count, 1), models = evaluation->model_count / chains,
           classes = 0;
    for (int i = 0; i < evaluation->class_count; i++)
        classes += evaluation->class_trials[i] > 0;
    g_autofree char *label = ht_quoted(prose->overview->input->label_name);
    bool first_reads_paths = ht_model_reads_sequences(ht_model_find(evaluation->models[0].name));
    bool uses_features = models > 1 || !first_reads_paths;
    ht_say(prose, "The %zu levels of %s were classified from %s by ", classes, label,
           uses_features ? ht_counted(evaluation->feature_count, "feature").text : "the movements");
    for (size_t i = 0; i < models; i++) {
        ht_say(prose, "%s", ht_list_joint(i, models));
        say_model(prose, &evaluation->models[i]);
    }
    if (strcmp(ht_prose_option(prose, "class-weights"), "balanced") == 0)
        ht_say(prose, ", with the classes weighted equally");
    if (uses_features)
        ht_say(prose, ". Missing values were replaced by medians, and the features were %s",
               chains > 1 ? "prepared in each of these ways: " : "");
    for (size_t i = 0; uses_features && i < chains; i++)
        ht_say(prose, "%s%s", i ? "; " : "",
               evaluation->models[i * models + first_reads_paths].chain.title);
    ht_say(prose, ". ");
    if (evaluation->models[0].fold_settings)
        say_tuning(prose, evaluation, models);
}

static void say_permutations(ht_prose *prose, const ht_evaluation *evaluation, const char *unit) {
    if (isnan(evaluation->p_value)) {
        ht_say(prose, "The scores were not tested against chance. ");
        return;
    }
    ht_say(prose,
           "Balanced accuracy was tested against chance (α = %s) by repeating the whole validation "
           "with the labels%s permuted %s %ss (%s). ",
           ht_as_typed(HT_SIGNIFICANCE_LEVEL).text,
           evaluation->blocking == HT_BLOCKS_RECORDINGS ? " of whole recordings"
           : evaluation->blocking == HT_BLOCKS_RUNS     ? " of whole blocks of trials"
                                                        : "",
           evaluation->design == HT_DESIGN_WITHIN_GROUPS    ? "within"
           : evaluation->design == HT_DESIGN_BETWEEN_GROUPS ? "between whole"
                                                            : "among the",
           unit, ht_cite(prose, HT_WORK_OJALA));
    if (ht_assumes_interleaving(evaluation))
        ht_say(prose, "This assumes that the conditions were interleaved, though the table lists "
                      "them in blocks. ");
    ht_say(prose, "A sequential rule (after %s) ended the test at %s",
           ht_cite(prose, HT_WORK_BESAG),
           ht_counted((size_t)evaluation->permutations, "permutation").text);
    if (evaluation->model_count > 1)
        ht_say(prose,
               ", and the maximum statistic corrected it for taking the best of %zu classifiers",
               evaluation->model_count);
    ht_say(prose, ". ");
}

static void say_validation(ht_prose *prose, const ht_evaluation *evaluation) {
    const ht_overview *overview = prose->overview;
    bool by_trial = evaluation->design == HT_DESIGN_ONE_GROUP;
    const char *unit = ht_held_out_noun(overview);
    ht_say(prose, "Performance was cross-validated in %d folds with whole %ss held out",
           evaluation->fold_count, unit);
    if (overview->group_column && !by_trial)
        ht_say(prose, " (by %s)", overview->group_column);
    ht_say(prose, ", and every step was fitted on the training folds alone. ");
    ht_say(prose,
           "Scores have 95%% Wilson intervals from the variance between %ss, doubled because folds "
           "share training data. ",
           unit);
    say_permutations(prose, evaluation, unit);
    const char *pair_chains = ht_prose_option(prose, "pair-transforms");
    if (evaluation->pair_count)
        ht_say(prose, "Each pair of levels was also classified on its own%s%s%s%s. ",
               *pair_chains ? " (transforms: " : "", pair_chains, *pair_chains ? ")" : "",
               isnan(evaluation->p_value)
                   ? ""
                   : ", with p-values corrected over all pairs and classifiers");
    if (evaluation->split_trials)
        ht_say(prose,
               "For comparison, the classifiers were also scored on one random split that held out "
               "%s regardless of %s. ",
               ht_counted(evaluation->split_trials, "trial").text, overview->group_noun);
    if (evaluation->verdict == HT_VERDICT_TOLD_APART && evaluation->importance)
        ht_say(prose, "Feature importance was estimated by permuting features in held-out trials, "
                      "alone and together with their correlates. ");
}

static const char *test_of(const ht_effects *effects, int factor) {
    static const char *const tests[][2] = {
        [HT_FACTOR_WITHIN] =
            {"paired t-tests on participants' means",
             "repeated-measures ANOVAs with Greenhouse-Geisser correction on participants' means"},
        [HT_FACTOR_BETWEEN] = {"Welch's t-tests on participants' means",
                               "Welch's ANOVAs on participants' means"},
        [HT_FACTOR_ONE_PERSON] = {"Welch's t-tests on single trials",
                                  "Welch's ANOVAs on single trials"},
    };
    /* The untested effects come last. */
    if (ht_effect_obstacle(effects, factor, effects->factors[factor].effects))
        return NULL;
    return tests[effects->factors[factor].means->kind]
                [effects->crossing.factors[factor].level_count > 2];
}

/* A participant who lacks a level, or a feature's value there, is left out of that test. */
static void say_units(ht_prose *prose, const ht_effects *effects, int factor) {
    bool lacks_some;
    ht_numeral units = ht_tested_units(effects, factor, &lacks_some);
    ht_say(prose, " (%s%s", units.text, lacks_some ? " with the data that the test needs" : "");
    bool is_within = effects->factors[factor].means->kind == HT_FACTOR_WITHIN;
    ht_say(prose, "; effect size: %s)",
           effects->crossing.factors[factor].level_count > 2 ? (is_within ? "partial η²" : "η²")
           : is_within                                       ? "Cohen's dz"
                                                             : "Cohen's d");
}

static void say_effects(ht_prose *prose, const ht_effects *effects) {
    size_t count = 0, said = 0;
    for (int factor = 0; factor < effects->crossing.factor_count; factor++)
        count += test_of(effects, factor) != NULL;
    ht_say(prose, "Effects on single features were tested ");
    for (int factor = 0; factor < effects->crossing.factor_count; factor++) {
        g_autofree char *name = ht_quoted(effects->crossing.factors[factor].name);
        if (!test_of(effects, factor))
            continue;
        ht_say(prose, "%sfor %s by %s", ht_list_joint(said++, count), name,
               test_of(effects, factor));
        say_units(prose, effects, factor);
    }
    ht_say(prose, ", with the false discovery rate held at %s over %s (%s). ",
           ht_as_typed(HT_FALSE_DISCOVERY_RATE).text, ht_counted(effects->test_count, "test").text,
           ht_cite(prose, HT_WORK_BENJAMINI));
    if (effects->crossing.factor_count > 1)
        ht_say(prose, "Each mean weighted the combinations of the other factors equally. ");
    ht_say(prose,
           "Effect sizes have unadjusted 95%% intervals from the noncentral t or F distribution. ");
}

static void say_clusters(ht_prose *prose, const ht_subpath_settings *chosen) {
    const char *unit = prose->overview->length_unit;
    ht_say(prose,
           "Shared stretches of path were found by partition-and-group clustering (%s), with a "
           "resolution of %s %s, a radius of %s %s and at least %d trials a cluster; clusters "
           "without one direction were split by dropping their shortest core segments. ",
           ht_cite(prose, HT_WORK_LEE), ht_significant(chosen->detail, 3).text, unit,
           ht_significant(chosen->radius, 3).text, unit, chosen->least_paths);
}

void ht_say_statistics(ht_prose *prose) {
    const ht_report_input *input = prose->overview->input;
    if (input->evaluation) {
        say_models(prose, input->evaluation);
        say_validation(prose, input->evaluation);
    }
    if (input->effects && input->effects->test_count)
        say_effects(prose, input->effects);
    if (input->subpaths && input->subpaths->legs->len > 0)
        say_clusters(prose, &input->subpaths->chosen);
    if (input->evaluation && *ht_prose_option(prose, "seed"))
        ht_say(prose, "The random seed was %s. ", ht_prose_option(prose, "seed"));
}
