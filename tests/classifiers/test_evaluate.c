#include "core/random.h"
#include "tables.h"
#include "tests/support/check.h"

#include <math.h>

static void folds_keep_groups_whole_and_classes_even(G_GNUC_UNUSED void **state) {
    g_auto(simulated_table) table = simulate_table((table_recipe){15, 4, 3, 2, .between = true});
    g_autoptr(ht_evaluation) result = evaluate_table(&table, quick_settings(0), 1);
    assert_int_equal(result->fold_count, 5);
    int counts[5][3] = {{0}};
    for (size_t row = 0; row < result->rows; row++) {
        assert_int_equal(result->folds[row], result->folds[row - row % 4]);
        counts[result->folds[row]][table.classes[row]]++;
    }
    for (int cell = 0; cell < 15; cell++)
        assert_int_equal(counts[cell / 3][cell % 3], 4);

    ht_evaluation_settings settings = quick_settings(0);
    settings.folds = 0;
    g_autoptr(ht_evaluation) each = evaluate_table(&table, settings, 1);
    assert_int_equal(each->fold_count, 15);
}

static void held_out_rows_do_not_reach_the_model(G_GNUC_UNUSED void **state) {
    g_auto(simulated_table) table = simulate_table((table_recipe){5, 30, 2, 3, .effect = 1});
    for (size_t row = 0; row < 10; row++)
        HT_AT(table.features, row, 2) = NAN;
    g_autoptr(ht_evaluation) before = evaluate_table(&table, quick_settings(0), 1);
    for (size_t row = 20; row < 30; row++)
        HT_AT(table.features, row, 2) = 1e200;
    g_autoptr(ht_evaluation) after = evaluate_table(&table, quick_settings(0), 1);
    for (size_t i = 0; i < 2; i++)
        assert_memory_equal(after->models[i].predictions, before->models[i].predictions,
                            20 * sizeof(int));
}

static void the_rare_class_is_recognised_too(G_GNUC_UNUSED void **state) {
    g_auto(simulated_table) table = simulate_table((table_recipe){5, 160, 8, 4, .seed = 1});
    table.rows.class_count = 2;
    for (size_t row = 0; row < 800; row++) {
        table.classes[row] = table.classes[row] == 0;
        HT_AT(table.features, row, 0) += 1.5 * table.classes[row];
    }
    g_autoptr(ht_evaluation) result = evaluate_table(&table, quick_settings(0), 1);
    assert_close(result->majority, 0.875, 0);
    for (size_t i = 0; i < 2; i++) {
        const int *confusion = result->models[i].confusion;
        /* The best possible recall of both classes is 0.77. */
        assert_close(confusion[0] / 700.0, 0.77, 0.15);
        assert_close(confusion[3] / 100.0, 0.77, 0.15);
        assert_close(result->models[i].balanced_accuracy,
                     confusion[0] / 1400.0 + confusion[3] / 200.0, 1e-12);
        assert_close(result->models[i].accuracy, (confusion[0] + confusion[3]) / 800.0, 1e-12);
    }
}

static void a_large_table_is_sampled_for_the_svm(G_GNUC_UNUSED void **state) {
    g_auto(simulated_table) table = simulate_table((table_recipe){5, 90, 3, 2, .effect = 6});
    ht_evaluation_settings settings = quick_settings(0);
    settings.model.svm_rows = 100;
    g_autoptr(ht_evaluation) result = evaluate_table(&table, settings, 1);
    assert_true(result->models[0].subsampled && !result->models[1].subsampled);
    assert_close(result->models[0].balanced_accuracy, 1, 0.03);
}

/* Columns 12 to 17 are near-copies, column 18 has an effect of its own, 0 to 5 are copies of noise.
 */
static void planted_features_rank_first_even_as_copies(G_GNUC_UNUSED void **state) {
    g_auto(simulated_table) table = simulate_table((table_recipe){10, 24, 2, 19, .effect = 1.5});
    for (size_t row = 0; row < table.features->rows; row++) {
        double *values = &HT_AT(table.features, row, 0);
        values[12] += 1.5 * table.classes[row];
        for (int copy = 1; copy < 6; copy++) {
            values[copy] = values[0] + 0.1 * values[copy];
            values[12 + copy] = (copy % 2 ? -1 : 1) * values[12] + 0.1 * values[12 + copy];
        }
    }
    for (size_t model = 0; model < 2; model++) {
        ht_evaluation_settings settings = quick_settings(0);
        settings.models = model == 0 ? "svm" : "forest";
        g_autoptr(ht_evaluation) result = evaluate_table(&table, settings, 2);
        double impurity = 0;
        for (size_t rank = 0; rank < 7; rank++) {
            const ht_feature_importance *item = &result->importance[rank];
            assert_in_range(item->feature, 12, 18);
            assert_int_equal(item->cluster, item->feature == 18 ? 18 : 12);
            assert_true(item->spread > 0 && item->importance > item->spread);
            impurity += item->impurity;
        }
        assert_true(g_str_equal(settings.models, "forest") ? impurity > 0.7 : isnan(impurity));
    }
}

static void useless_columns_and_wild_values_do_no_harm(G_GNUC_UNUSED void **state) {
    g_auto(simulated_table) table = simulate_table((table_recipe){5, 20, 2, 4, .effect = 9});
    for (size_t row = 0; row < table.features->rows; row++) {
        HT_AT(table.features, row, 0) = NAN;
        HT_AT(table.features, row, 1) = row % 2 ? 0.1 + 0.2 : 0.3;
        HT_AT(table.features, row, 3) *= 1e-200;
    }
    HT_AT(table.features, 7, 2) = -1e300;
    g_autoptr(ht_evaluation) result = evaluate_table(&table, quick_settings(0), 1);
    for (size_t i = 0; i < 2; i++)
        assert_close(result->models[i].balanced_accuracy, 1, 0.03);
    assert_int_equal(result->importance[0].feature, 3);
    for (size_t rank = 0; rank < 4; rank++)
        assert_int_equal(result->importance[rank].unused, rank >= 2);
}

static void a_class_of_one_participant_is_never_recognised(G_GNUC_UNUSED void **state) {
    g_auto(simulated_table) table = simulate_table((table_recipe){5, 12, 2, 4, .effect = 9});
    table.rows.class_count = 4;
    table.classes[0] = table.classes[1] = 3;
    g_autoptr(ht_evaluation) result = evaluate_table(&table, quick_settings(0), 1);
    assert_int_equal(result->untrained_trials, 2);
    assert_close(result->chance, 1.0 / 3, 0);
    assert_int_equal(result->models[0].confusion[15] + result->models[1].confusion[15], 0);
}

static void check_refusal(const simulated_table *table, const char *models, const char *message) {
    ht_evaluation_settings settings = quick_settings(0);
    settings.models = models;
    ht_error error;
    assert_null(ht_evaluate(&table->rows, &settings, &(ht_work_settings){1, 1}, NULL, &error));
    assert_contains(error.message, message);
}

static void hopeless_tables_are_refused(G_GNUC_UNUSED void **state) {
    const struct {
        table_recipe recipe;
        const char *models, *message;
    } cases[] = {
        {{0, 4, 2, 2, .seed = 1}, "svm", "no trial has a value for label 'kind'"},
        {{4, 4, 1, 2, .seed = 1}, "svm", "'kind' has only one class, 'name0'"},
        {{4, 4, 14, 2, .seed = 1}, "svm", "14 classes in only 16 trials"},
        {{4, 99, 101, 2, .seed = 1}, "svm", "the limit is 100"},
        {{3, 9, 2, 2, .between = true}, "svm", "more than one participant"},
        {{4, 4, 2, 5001, .seed = 1}, "svm", "5000 features"},
        {{4, 4, 2, 2, .effect = 1e308}, "svm", "'name1' is infinite or too large in trial row 2"},
        {{4, 4, 2, 2, .seed = 1}, "svm,bush", ", not 'bush'"},
        {{4, 4, 2, 2, .seed = 1}, "svm, svm", "twice"},
        {{4, 4, 2, 2, .seed = 1}, "", "at least one"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(simulated_table) table = simulate_table(cases[i].recipe);
        check_refusal(&table, cases[i].models, cases[i].message);
    }
    g_auto(simulated_table) table = simulate_table((table_recipe){4, 4, 2, 1, .seed = 1});
    memset(table.features->values, 0, 16 * sizeof(double));
    check_refusal(&table, "svm", "every feature is constant or empty");
}

static void odd_tiny_tables_get_an_answer_or_a_remedy(G_GNUC_UNUSED void **state) {
    ht_random random = {3};
    int answered = 0;
    for (int seed = 0; seed < 300; seed++) {
        int groups = 1 + (int)ht_random_below(&random, 6), classes = 2 + seed % 3;
        g_auto(simulated_table) table = simulate_table(
            (table_recipe){groups, 1 + seed % 7, classes, 1 + seed % 2, .seed = seed});
        for (size_t row = 0; row < table.features->rows; row++) {
            table.classes[row] =
                (int)ht_random_below(&random, 1 + ht_random_below(&random, classes));
            table.groups[row] = 3 * (int)ht_random_below(&random, groups);
            double *value = &HT_AT(table.features, row, 0);
            *value = *value < 0 ? NAN : round(*value);
        }
        ht_evaluation_settings settings = quick_settings(3);
        settings.model.trees = 2;
        settings.folds = seed % 5 == 1 ? 2 : seed % 5;
        ht_error error;
        g_autoptr(ht_evaluation) result =
            ht_evaluate(&table.rows, &settings, &(ht_work_settings){1, seed}, NULL, &error);
        if (!result) {
            assert_contains(error.message, "; ");
            continue;
        }
        answered++;
        assert_close(result->models[result->best_model].balanced_accuracy, 0.5, 0.5);
        assert_close(result->importance[0].importance, 0, 1);
        assert_close(result->importance[0].spread, 1, 1);
    }
    assert_in_range(answered, 100, 299);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folds_keep_groups_whole_and_classes_even),
        cmocka_unit_test(held_out_rows_do_not_reach_the_model),
        cmocka_unit_test(the_rare_class_is_recognised_too),
        cmocka_unit_test(a_large_table_is_sampled_for_the_svm),
        cmocka_unit_test(planted_features_rank_first_even_as_copies),
        cmocka_unit_test(useless_columns_and_wild_values_do_no_harm),
        cmocka_unit_test(a_class_of_one_participant_is_never_recognised),
        cmocka_unit_test(hopeless_tables_are_refused),
        cmocka_unit_test(odd_tiny_tables_get_an_answer_or_a_remedy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
