#include "classifiers/sequential.h"
#include "classifiers/validation.h"
#include "core/random.h"
#include "tables.h"
#include "tests/support/check.h"

#include <math.h>

static ht_sequential_test finished_test(int limit, double match_chance, ht_random *random) {
    ht_sequential_test test = ht_sequential_start(limit, 0);
    while (!test.finished)
        ht_sequential_add(&test, ht_random_uniform(random, 0, 1) < match_chance);
    return test;
}

static void clear_answers_stop_early(G_GNUC_UNUSED void **state) {
    const struct {
        int limit, match_chance, shuffles;
        double p_value;
    } cases[] = {{999, 0, 99, 0.01},
                 {9999, 0, 999, 0.001},
                 {19, 0, 19, 0.05},
                 {999, 1, 10, 1},
                 {1, 0, 1, 0.5}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ht_sequential_test test =
            finished_test(cases[i].limit, cases[i].match_chance, &(ht_random){1});
        assert_int_equal(test.shuffles, cases[i].shuffles);
        assert_close(test.p_value, cases[i].p_value, 0);
    }
}

/* With no effect, the chance that a shuffle matches is uniform from one table to the next. */
static void stopping_early_keeps_p_exact(G_GNUC_UNUSED void **state) {
    enum {
        RUNS = 60000
    };
    const double levels[] = {0.01, 0.013, 0.02, 0.05, 0.2, 0.5};
    double below[G_N_ELEMENTS(levels)] = {0};
    ht_random random = {2};
    for (int run = 0; run < RUNS; run++) {
        double p_value = finished_test(999, (run + 0.5) / RUNS, &random).p_value;
        for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
            below[i] += p_value <= levels[i];
    }
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
        assert_close(below[i] / RUNS, levels[i], 0.0003 + 3 * sqrt(levels[i] / RUNS));
}

/* Holding out trials instead of groups, or shuffling across groups, would fail this by far. */
static void differences_between_people_are_no_effect(G_GNUC_UNUSED void **state) {
    enum {
        TABLES = 40
    };
    for (int between = 0; between < 2; between++) {
        int significant = 0;
        double p_sum = 0;
        for (int seed = 0; seed < TABLES; seed++) {
            g_auto(simulated_table) table = simulate_table(
                (table_recipe){10, 4, 2, 2, between, .group_spread = 3, .seed = seed});
            ht_evaluation_settings settings = quick_settings(39);
            settings.model.trees = 5;
            g_autoptr(ht_evaluation) result = evaluate_table(&table, settings, 1);
            significant += result->verdict == HT_VERDICT_TOLD_APART;
            p_sum += result->p_value;
            assert_true(result->p_value >= result->models[result->best_model].p_value);
        }
        assert_in_range(significant, 0, 5);
        assert_close(p_sum / TABLES, 0.55, 0.15);
    }
}

static void planted_effects_are_found_in_every_design(G_GNUC_UNUSED void **state) {
    const table_recipe recipes[] = {
        [HT_DESIGN_WITHIN_GROUPS] = {6, 12, 3, 3, .group_spread = 0.5, .effect = 3},
        [HT_DESIGN_BETWEEN_GROUPS] = {20, 3, 2, 3, true, .group_spread = 0.5, .effect = 5},
        [HT_DESIGN_ONE_GROUP] = {1, 40, 2, 3, .effect = 4},
    };
    for (size_t design = 0; design < G_N_ELEMENTS(recipes); design++) {
        g_auto(simulated_table) table = simulate_table(recipes[design]);
        g_autoptr(ht_evaluation) result = evaluate_table(&table, quick_settings(999), 2);
        assert_int_equal(result->design, design);
        assert_int_equal(result->verdict, HT_VERDICT_TOLD_APART);
        assert_int_equal(result->permutations, 99);
        assert_close(result->p_value, 0.01, 0);
        assert_int_equal(result->importance[0].feature, 2);
    }
}

/* A forest cannot tell one scaling from another, so those candidates are one and cost nothing. */
static void correction_grows_only_with_what_differs(G_GNUC_UNUSED void **state) {
    g_auto(simulated_table) table = simulate_table((table_recipe){6, 10, 2, 4, .effect = 1});
    ht_evaluation_settings settings = quick_settings(99);
    settings.models = "forest";
    settings.model.trees = 5;
    settings.transforms = "standard,minmax";
    g_autoptr(ht_evaluation) alike = evaluate_table(&table, settings, 1);
    assert_true(alike->models[0].p_value < 0.5);
    assert_close(alike->models[0].corrected_p_value, alike->models[0].p_value, 0);

    settings.transforms = "standard,pca:1,pca:2,unit";
    g_autoptr(ht_evaluation) unlike = evaluate_table(&table, settings, 1);
    assert_close(unlike->models[0].p_value, alike->models[0].p_value, 0);
    assert_true(unlike->models[0].corrected_p_value > unlike->models[0].p_value);
    for (size_t i = 0; i < unlike->model_count; i++)
        assert_true(unlike->models[i].corrected_p_value >= unlike->p_value);
}

/* Features selected once by the true labels would carry those into every held-out fold. */
static void selection_among_noise_finds_nothing(G_GNUC_UNUSED void **state) {
    g_auto(simulated_table) table = simulate_table((table_recipe){10, 6, 2, 300, .seed = 1});
    ht_evaluation_settings settings = quick_settings(0);
    settings.models = "svm";
    settings.transforms = "select:15";
    g_autoptr(ht_evaluation) result = evaluate_table(&table, settings, 1);
    assert_close(result->models[0].balanced_accuracy, 0.5, 0.15);
}

typedef struct {
    size_t first_total, done, total;
} fit_count;

static void count_fits(void *context, G_GNUC_UNUSED const char *stage, size_t done, size_t total) {
    fit_count *count = context;
    assert_in_range(done, count->done, total);
    *count = (fit_count){count->first_total ? count->first_total : total, done, total};
}

static void progress_foretells_the_whole_job(G_GNUC_UNUSED void **state) {
    g_auto(simulated_table) table = simulate_table((table_recipe){4, 12, 3, 1, .effect = 20});
    ht_evaluation_settings settings = quick_settings(999);
    settings.models = "knn";
    settings.pairs = true;
    fit_count count = {0};
    ht_error error;
    g_autoptr(ht_evaluation) result =
        ht_evaluate(&table.rows, &settings, &(ht_work_settings){3, 1},
                    &(ht_progress){.step = count_fits, .context = &count}, &error);
    assert_int_equal(result->pair_count, 3);
    assert_int_equal(count.first_total, 4 * (100 + 3 * 120 + 1)); /* the last ranks features */
    assert_int_equal(count.done, count.first_total);
    assert_int_equal(count.total, count.done);
}

static void threads_change_nothing(G_GNUC_UNUSED void **state) {
    for (int between = 0; between < 2; between++) {
        g_auto(simulated_table) table =
            simulate_table((table_recipe){12, 6, 2, 4, between, .effect = 0.6});
        g_autoptr(ht_evaluation) one = evaluate_table(&table, quick_settings(60), 1);
        g_autoptr(ht_evaluation) many = evaluate_table(&table, quick_settings(60), 7);
        assert_close(many->p_value, one->p_value, 0);
        for (size_t i = 0; i < one->model_count; i++) {
            assert_close(many->models[i].p_value, one->models[i].p_value, 0);
            assert_int_equal(many->models[i].permutations, one->models[i].permutations);
            assert_memory_equal(many->models[i].predictions, one->models[i].predictions,
                                one->rows * sizeof(int));
        }
        for (size_t i = 0; i < one->feature_count; i++)
            assert_close(many->importance[i].importance, one->importance[i].importance, 0);
    }
}

static void small_samples_get_no_p_value(G_GNUC_UNUSED void **state) {
    const struct {
        table_recipe recipe;
        ht_shortage shortage;
        double distinct_shuffles;
    } cases[] = {
        {{4, 4, 4, 2, .effect = 9}, HT_SHORTAGE_TRIALS, 24 * 24 * 24},
        {{6, 10, 2, 2, true, .effect = 9}, HT_SHORTAGE_SHUFFLES, 20.0 / 2},
        {{7, 10, 2, 2, true, .effect = 9}, HT_SHORTAGE_NONE, 35},
        {{6, 2, 2, 2, .effect = 9}, HT_SHORTAGE_NONE, 64.0 / 2},
        {{1, 4, 2, 2, .effect = 9}, HT_SHORTAGE_TRIALS, 6.0 / 2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(simulated_table) table = simulate_table(cases[i].recipe);
        g_autoptr(ht_evaluation) result = evaluate_table(&table, quick_settings(19), 1);
        bool too_few = cases[i].shortage != HT_SHORTAGE_NONE;
        assert_int_equal(result->shortage, cases[i].shortage);
        assert_close(result->distinct_shuffles, cases[i].distinct_shuffles, 0);
        assert_int_equal(result->verdict, too_few ? HT_VERDICT_TOO_FEW : HT_VERDICT_UNTESTED);
        assert_int_equal(isnan(result->p_value) != 0, too_few);
    }
}

static void folds_are_skipped_only_where_the_score_is_out_of_reach(G_GNUC_UNUSED void **state) {
    g_auto(simulated_table) table = simulate_table((table_recipe){10, 12, 3, 4, .effect = 1});
    ht_evaluation_settings settings = quick_settings(0);
    g_auto(ht_grid) grid = {0};
    assert_true(ht_grid_parse(&settings, false, &grid, &(ht_error){0}));
    g_auto(ht_layout) layout = ht_layout_make(&table.rows, 5);
    g_autoptr(ht_validation) validation =
        ht_validation_new(&layout, &grid, &(ht_work_settings){.threads = 1}, 0);
    double scores[3];
    for (int i = 0; i < 3; i++) {
        g_auto(ht_round) round = ht_round_make(validation, table.classes);
        round.least_score = i == 0 ? 0 : i == 1 ? scores[0] - 1e-9 : 0.9;
        ht_validation_run(validation, &round, 1);
        scores[i] = ht_balanced_accuracy(table.classes, round.predictions, table.features->rows);
    }
    assert_close(scores[1], scores[0], 0);
    assert_true(scores[2] > scores[0] && scores[2] < 0.9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folds_are_skipped_only_where_the_score_is_out_of_reach),
        cmocka_unit_test(clear_answers_stop_early),
        cmocka_unit_test(stopping_early_keeps_p_exact),
        cmocka_unit_test(differences_between_people_are_no_effect),
        cmocka_unit_test(planted_effects_are_found_in_every_design),
        cmocka_unit_test(correction_grows_only_with_what_differs),
        cmocka_unit_test(selection_among_noise_finds_nothing),
        cmocka_unit_test(progress_foretells_the_whole_job),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(small_samples_get_no_p_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
