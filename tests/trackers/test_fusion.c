#include "core/random.h"
#include "tests/support/check.h"
#include "trackers/fusion.h"

enum {
    COUNT = 400
};
static const double PERIOD = 0.002;

static double truth_at(int i) {
    return 100 + 80 * sin(i / 60.0);
}

/* Exact steps along x, and every 40th place with an error of about 2 px. */
static void plant(ht_clue clues[COUNT]) {
    ht_random random = ht_random_stream(1, 0);
    for (int i = 0; i < COUNT; i++) {
        clues[i] = ht_no_clue(i * PERIOD);
        if (i > 0) {
            clues[i].step.x = truth_at(i) - truth_at(i - 1);
            clues[i].step_variance = 0.002;
        }
        if (i % 40 == 0) {
            clues[i].place = (ht_place){truth_at(i) + 2 * ht_random_normal(&random), 7};
            clues[i].place_variance = 4;
        }
    }
}

static void two_places_share_a_disagreement_by_their_variances(G_GNUC_UNUSED void **state) {
    const ht_clue clues[] = {{0, .step_variance = INFINITY, {0, 0}, 100},
                             {0.1, {10, 0}, 200, {10.4, 0}, 100}};
    ht_sighting fused[2];
    ht_fuse(clues, 2, fused);
    assert_close(fused[0].x, 0.1, 1e-4);
    assert_close(fused[1].x, 10.3, 1e-4);
}

static void places_set_the_level_and_leave_the_steps(G_GNUC_UNUSED void **state) {
    ht_clue clues[COUNT];
    ht_sighting fused[COUNT];
    plant(clues);
    clues[200].place.x += 60; /* the network took another finger */
    ht_fuse(clues, COUNT, fused);
    for (int i = 1; i < COUNT; i++) {
        assert_close(fused[i].x, truth_at(i), 1.5);
        assert_close(fused[i].y, 7, 1e-9);
        assert_close(fused[i].x - fused[i - 1].x, clues[i].step.x, 0.005);
    }
}

static void nothing_is_made_up_where_the_steps_break(G_GNUC_UNUSED void **state) {
    ht_clue clues[COUNT];
    ht_sighting fused[COUNT];
    plant(clues);
    for (int i = 90; i <= 100; i++)
        clues[i].step_variance = INFINITY;
    ht_fuse(clues, COUNT, fused);
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(isnan(fused[i].x) != 0, i >= 90 && i < 100);
}

static void steps_that_no_place_confirms_are_soon_not_believed(G_GNUC_UNUSED void **state) {
    ht_clue clues[COUNT];
    ht_sighting fused[COUNT];
    plant(clues);
    for (int i = 81; i < COUNT; i++)
        clues[i].place_variance = INFINITY;
    ht_fuse(clues, COUNT, fused);
    assert_true(fused[220].confidence > 0 && fused[220].confidence < fused[80].confidence);
    assert_true(isnan(fused[240].x) && isnan(fused[COUNT - 1].x));
}

static void a_stretch_that_no_hand_could_jump_to_is_lost(G_GNUC_UNUSED void **state) {
    ht_clue clues[COUNT];
    ht_sighting fused[COUNT];
    plant(clues);
    clues[198].step_variance = clues[204].step_variance = INFINITY;
    clues[200].place.y += 50;
    ht_fuse(clues, COUNT, fused);
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(isnan(fused[i].x) != 0, i >= 198 && i < 204);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_places_share_a_disagreement_by_their_variances),
        cmocka_unit_test(places_set_the_level_and_leave_the_steps),
        cmocka_unit_test(nothing_is_made_up_where_the_steps_break),
        cmocka_unit_test(steps_that_no_place_confirms_are_soon_not_believed),
        cmocka_unit_test(a_stretch_that_no_hand_could_jump_to_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
