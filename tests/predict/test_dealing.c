#include "predict/dealing.h"
#include "tests/support/check.h"

enum {
    SIDE = 4,
    COUNT = SIDE * SIDE
};

/* As many users as classes as folds, and each pair once: dealing in turn fails here. */
static void no_user_or_class_ends_up_in_one_fold(G_GNUC_UNUSED void **state) {
    int groups[COUNT][2], folds[COUNT];
    for (int i = 0; i < COUNT; i++) {
        groups[i][0] = i / SIDE;
        groups[i][1] = SIDE + i % SIDE;
    }
    const ht_memberships items = {&groups[0][0], COUNT, 2, SIDE + SIDE};
    for (uint64_t seed = 0; seed < 100; seed++) {
        ht_random random = ht_random_stream(seed, 0);
        assert_int_equal(ht_folds_within(&items, SIDE, &random, folds), SIDE);
        int members[2 * SIDE][SIDE] = {0};
        for (int i = 0; i < COUNT; i++)
            for (int kind = 0; kind < 2; kind++)
                assert_true(++members[groups[i][kind]][folds[i]] <= 2);
    }
}

static void many_groups_share_folds_evenly_and_stay_whole(G_GNUC_UNUSED void **state) {
    int keys[COUNT], folds[COUNT], sizes[SIDE] = {0};
    for (int i = 0; i < COUNT; i++)
        keys[i] = i % (COUNT / 2);
    ht_random random = ht_random_stream(1, 0);
    assert_int_equal(ht_folds_between(keys, COUNT, SIDE, &random, folds), SIDE);
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(folds[i], folds[keys[i]]);
        assert_true(++sizes[folds[i]] <= COUNT / SIDE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_user_or_class_ends_up_in_one_fold),
        cmocka_unit_test(many_groups_share_folds_evenly_and_stay_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
