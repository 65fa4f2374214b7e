#include "classifiers/embedding_kernels.h"
#include "classifiers/scaling.h"
#include "classifiers/transform.h"
#include "classifiers/tsne.h"
#include "core/random.h"
#include "tests/classifiers/tables.h"
#include "tests/support/check.h"

#include <float.h>
#include <math.h>

static ht_chain parse(const char *text) {
    ht_chain chain;
    ht_error error;
    if (!ht_chain_parse(text, &chain, &error))
        fail_msg("%s", error.message);
    return chain;
}

static simulated_table simulate(int rows, int columns) {
    return simulate_table((table_recipe){1, rows, 2, columns, .effect = 1});
}

static ht_fitted_chain *fit(const char *text, const simulated_table *table, size_t count) {
    ht_chain chain = parse(text);
    return ht_chain_fit(
        &chain, &(ht_training_rows){table->features, NULL, count, table->classes, 2, 1}, NULL);
}

static void assert_same_bits(const ht_matrix *first, const ht_matrix *second) {
    assert_memory_equal(first, second,
                        sizeof *first + first->rows * first->columns * sizeof(double));
}

static void text_gets_the_scaling_that_it_needs(G_GNUC_UNUSED void **state) {
    const char *const same[][2] = {{"pca", " standard + pca:0.95"},
                                   {"lle", "standard+lle:7:12+standard"},
                                   {"poly+select", "standard+poly+select"}};
    for (size_t i = 0; i < G_N_ELEMENTS(same); i++) {
        ht_chain brief = parse(same[i][0]), full = parse(same[i][1]);
        assert_true(ht_chain_equal(&brief, &full));
        assert_int_equal(ht_chain_needs_labels(&brief), i == 2);
    }
    ht_chain scaled = parse("pca:7"), raw = parse("none+pca:7"), poly = parse("poly");
    assert_false(ht_chain_equal(&scaled, &raw));
    assert_string_equal(scaled.title, "standardised, PCA (7 components)");
    assert_int_equal(ht_chain_columns(&poly, 975, 40), 861);
}

static void wrong_text_is_explained(G_GNUC_UNUSED void **state) {
    const char *const cases[][2] = {
        {"", "missing"},
        {"pcb", "not 'pcb'"},
        {"pca+", "not ''"},
        {"pca:", "not ''"},
        {"pca:0", "components"},
        {"pca:2.5", "not '2.5'"},
        {"pca:nan", "not 'nan'"},
        {"poly:3", "remove ':3'"},
        {"lle:2:5:1", "no further"},
        {"lle:2:101", "to 100"},
        {"decorrelate:1", "between 0 and 1"},
        {"unit+unit+unit+unit+unit+unit+unit", "at most 6 steps"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ht_chain chain;
        ht_error error;
        assert_false(ht_chain_parse(cases[i][0], &chain, &error));
        assert_int_equal(error.kind, HT_ERROR_USAGE);
        assert_contains(error.message, cases[i][1]);
    }
}

static void sizes_past_a_limit_are_refused(G_GNUC_UNUSED void **state) {
    const struct {
        const char *text;
        size_t rows, columns;
        const char *refusal;
    } cases[] = {
        {"lle", 5000, 40, NULL},          {"lle", 5001, 40, "at most 5000 training rows"},
        {"poly", 100, 150, NULL},         {"poly+poly+poly", 100, 40, "of 861 columns"},
        {"poly", 300000, 40, "million"},  {"pca:9+poly", 100, 9000, NULL},
        {"pca", 3001, 3001, "most 3000"}, {"decorrelate", 10, 5001, "most 5000"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ht_chain chain = parse(cases[i].text);
        ht_error error;
        assert_int_equal(ht_chain_check(&chain, cases[i].rows, cases[i].columns, &error),
                         !cases[i].refusal);
        if (cases[i].refusal)
            assert_contains(error.message, cases[i].refusal);
    }
}

static void spoil(ht_matrix *features, ht_random *random) {
    const double odd[] = {NAN, NAN, 0, 1, 1e100, -1e-200};
    uint32_t share = ht_random_below(random, 5), kinds = 1 + ht_random_below(random, 6);
    for (size_t i = 0; i < features->rows * features->columns; i++)
        if (ht_random_below(random, 4) < share)
            features->values[i] = odd[ht_random_below(random, kinds)];
}

static void a_wild_value_does_not_round_the_others_together(G_GNUC_UNUSED void **state) {
    g_auto(simulated_table) table = simulate(40, 6);
    HT_AT(table.features, 0, 0) = 1e30;
    g_autoptr(ht_fitted_chain) fitted = fit("standard", &table, 40);
    g_autoptr(ht_matrix) scaled = ht_chain_apply(fitted, table.features, NULL, 40);
    for (size_t row = 2; row < 40; row++)
        assert_int_equal(HT_AT(scaled, row, 0) > HT_AT(scaled, row - 1, 0),
                         HT_AT(table.features, row, 0) > HT_AT(table.features, row - 1, 0));
}

static void assert_usable(const ht_matrix *matrix) {
    assert_true(matrix->columns > 0);
    for (size_t i = 0; i < matrix->rows * matrix->columns; i++)
        assert_true(fabs(matrix->values[i]) < FLT_MAX);
}

static char *random_chain(ht_random *random) {
    const char *names[2];
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const ht_choice *choice = NULL;
        while (!choice)
            choice = ht_transform_choice(ht_random_below(random, 32));
        names[i] = choice->name;
    }
    return g_strjoin("+", names[0], names[1], NULL);
}

static void any_chain_takes_any_table_and_survives_saving(G_GNUC_UNUSED void **state) {
    ht_random random = ht_random_stream(2, 0);
    for (int round = 0; round < 400; round++) {
        g_auto(simulated_table) table = simulate(30, 1 + (int)ht_random_below(&random, 5));
        spoil(table.features, &random);
        g_autofree char *text = random_chain(&random);
        size_t count = 1 + ht_random_below(&random, round % 2 ? 4 : 29);
        g_autoptr(ht_fitted_chain) fitted = fit(text, &table, count);
        g_autoptr(ht_matrix) result = ht_chain_apply(fitted, table.features, NULL, 30);
        assert_usable(result);
        ht_chain chain;
        assert_true(ht_chain_parse(text, &chain, &(ht_error){0}));
        assert_in_range(result->columns, 1,
                        ht_chain_columns(&chain, count, table.features->columns));
        json_auto_t *saved = ht_chain_save(fitted);
        ht_error error;
        g_autoptr(ht_fitted_chain) loaded = ht_chain_load(saved, &error);
        assert_non_null(loaded);
        g_autoptr(ht_matrix) again = ht_chain_apply(loaded, table.features, NULL, 30);
        assert_same_bits(again, result);
    }
}

static void damage(char *text, ht_random *random) {
    static const char letters[] = "0123456789/+f-";
    size_t length = strlen(text);
    for (int i = 0; i < 2; i++)
        text[ht_random_below(random, length)] =
            letters[ht_random_below(random, sizeof letters - 1)];
}

static void a_damaged_chain_is_refused_or_harmless(G_GNUC_UNUSED void **state) {
    g_auto(simulated_table) table = simulate(6, 3);
    g_autoptr(ht_fitted_chain) fitted = fit("minmax+poly+select:4+pca:2+lle:1", &table, 6);
    json_auto_t *saved = ht_chain_save(fitted);
    ht_random random = ht_random_stream(3, 0);
    ht_error error;
    int refused = 0;
    assert_null(ht_chain_load(NULL, &error));
    for (int round = 0; round < 3000; round++) {
        g_autofree char *text = json_dumps(saved, JSON_COMPACT);
        damage(text, &random);
        json_auto_t *damaged = json_loads(text, 0, NULL);
        g_autoptr(ht_fitted_chain) loaded = ht_chain_load(damaged, &error);
        refused += damaged && !loaded;
        if (!loaded) {
            assert_contains(error.message, "train the model again");
            continue;
        }
        assert_int_equal(ht_fitted_chain_inputs(loaded), 3);
        g_autoptr(ht_matrix) result = ht_chain_apply(loaded, table.features, NULL, 6);
        assert_usable(result);
    }
    assert_in_range(refused, 100, 2000);
}

static void check_forces(const ht_embedding_kernels *kernels, const ht_places *places,
                         const ht_links *links) {
    ht_forces forces;
    kernels->forces(places, 0, links, &forces);
    for (size_t own = 0; own < HT_FORCE_BLOCK; own++) {
        double closeness = 0, push_x = 0, pull_y = 0;
        for (size_t other = 0; other < places->count; other++) {
            double dx = places->x[own] - places->x[other], dy = places->y[own] - places->y[other];
            double near = 1 / (1 + dx * dx + dy * dy);
            closeness += near;
            push_x += near * near * dx;
            pull_y += links->others[own] == (int)other ? links->weights[own] * near * dy : 0;
        }
        assert_close(forces.closeness[own], closeness, 1e-4);
        assert_close(forces.push_x[own], push_x, 1e-5);
        assert_close(forces.pull_y[own], pull_y, 1e-6);
    }
}

static void check_distances(const ht_embedding_kernels *kernels, const double *values) {
    const double *queries[] = {values, values + 1, values + 2, values + 3};
    double squares[HT_DISTANCE_QUERIES][HT_DISTANCE_BLOCK];
    kernels->squared_distances(queries, values, 1, 2, squares[0]);
    for (size_t query = 0; query < HT_DISTANCE_QUERIES; query++)
        for (size_t i = 0; i < HT_DISTANCE_BLOCK; i++)
            assert_close(sqrt(squares[query][i]),
                         hypot(values[i] - queries[query][0],
                               values[HT_DISTANCE_BLOCK + i] - queries[query][1]),
                         1e-12);
}

static void every_instruction_set_follows_the_formulas(G_GNUC_UNUSED void **state) {
    ht_random random = ht_random_stream(4, 0);
    float x[37], y[37], weights[37];
    double values[37];
    int others[37];
    for (size_t i = 0; i < G_N_ELEMENTS(x); i++) {
        x[i] = (float)(values[i] = ht_random_normal(&random));
        y[i] = (float)ht_random_normal(&random);
        weights[i] = (float)ht_random_uniform(&random, 0, 1);
        others[i] = (int)ht_random_below(&random, G_N_ELEMENTS(x));
    }
    for (ht_isa isa = HT_ISA_BASELINE; isa <= ht_cpu_best_isa(); isa++) {
        const ht_embedding_kernels *kernels = HT_SELECT_KERNELS(ht_embedding_kernel_table, isa);
        check_forces(kernels, &(ht_places){x, y, G_N_ELEMENTS(x)}, &(ht_links){others, weights, 1});
        check_distances(kernels, values);
    }
}

static void tsne_takes_equal_rows_and_any_threads(G_GNUC_UNUSED void **state) {
    for (int rows = 4; rows < 70; rows += 31)
        for (int distinct = 1; distinct <= rows; distinct *= 3) {
            g_autoptr(ht_matrix) table = ht_matrix_new(rows, 1);
            for (int row = 0; row < rows; row++)
                table->values[row] = row % distinct;
            g_autoptr(ht_matrix) alone = ht_tsne(table, 1), together = ht_tsne(table, 3);
            assert_usable(alone);
            assert_same_bits(alone, together);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_gets_the_scaling_that_it_needs),
        cmocka_unit_test(wrong_text_is_explained),
        cmocka_unit_test(sizes_past_a_limit_are_refused),
        cmocka_unit_test(a_wild_value_does_not_round_the_others_together),
        cmocka_unit_test(any_chain_takes_any_table_and_survives_saving),
        cmocka_unit_test(a_damaged_chain_is_refused_or_harmless),
        cmocka_unit_test(every_instruction_set_follows_the_formulas),
        cmocka_unit_test(tsne_takes_equal_rows_and_any_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
