#include "tests/report/made_up_study.h"
#include "tests/support/check.h"

#include <math.h>
#include <string.h>

static const char *const pair[] = {"near", "far", NULL};

#define assert_says(study, part) check_answer(study, part, true, __LINE__)
#define assert_does_not_say(study, part) check_answer(study, part, false, __LINE__)

static void check_answer(const made_up_study *study, const char *part, bool wanted, int line) {
    g_autofree char *answer = ht_report_answer(&study->input);
    if ((strstr(answer, part) != NULL) != wanted)
        fail_msg("line %d: \"%s\" is %s:\n%s", line, part, wanted ? "not in" : "in", answer);
}

static void a_finding_comes_with_its_size_and_direction(G_GNUC_UNUSED void **state) {
    g_autoptr(made_up_study) study = made_up_study_new(pair, 8);
    assert_says(study, "The conditions of “depth” can be told apart.\nOn participants");
    assert_says(study, "(random forest) reached a balanced accuracy of 100.0%, where chance is "
                       "50.0% (p = 0.010, from 199 shuffles");
    assert_says(study, "higher in “far” (median 0.250 s) than in “near” (0.200 s). It goes that "
                       "way in 4 of 4 participants.\n- Least speed (minVel) is");
    assert_says(study, "higher in “near” (median 50.0 px/s) than in “far” (49.0 px/s)");
    assert_says(study, "Caution: ");
    assert_says(study, "These are correlated");
    assert_says(study, "The SVM predicts only one class");
    const char *absent[] = {"forest predicts", "grip", "simulated", "means nothing", "left out"};
    for (size_t i = 0; i < G_N_ELEMENTS(absent); i++)
        assert_does_not_say(study, absent[i]);

    study->models[1].balanced_accuracy = 0.6;
    study->evaluation.p_value = 0.04975;
    study->importance[1].cluster = 0;
    assert_does_not_say(study, "correlated");
    assert_says(study, "only weakly");
    assert_says(study, "p = 0.04975");
}

static void numbered_conditions_are_put_in_order(G_GNUC_UNUSED void **state) {
    static const char *const falling[] = {"10", "2", "-1.5", NULL};
    g_autoptr(made_up_study) study = made_up_study_new(falling, 8);
    assert_says(study, "falls from each condition to the next: it is highest in “-1.5” (median "
                       "0.300 s) and lowest in “10” (0.200 s)");
}

static void awkward_medians_are_described_truly(G_GNUC_UNUSED void **state) {
    g_autoptr(made_up_study) study = made_up_study_new(pair, 8);
    for (size_t row = 0; row < 16; row++) {
        HT_AT(study->features, row, 1) = row < 2 ? NAN : 3;
        HT_AT(study->features, row, 2) = 1 + 0.0001 * study->classes[row];
    }
    assert_says(study, "(median 1.0001 s) than in “near” (1.0000 s)");
    assert_says(study, "same median in every condition (3.00 px/s)");
    for (size_t row = 0; row < 16; row++)
        HT_AT(study->features, row, 1) = NAN;
    assert_says(study, "has no value");
}

static void participants_who_go_the_other_way_are_counted(G_GNUC_UNUSED void **state) {
    g_autoptr(made_up_study) study = made_up_study_new(pair, 8);
    HT_AT(study->features, 1, 2) = HT_AT(study->features, 9, 2) = 0.1;
    assert_says(study, "3 of 4 participants");
}

static void no_finding_names_no_feature(G_GNUC_UNUSED void **state) {
    g_autoptr(made_up_study) study = made_up_study_new(pair, 8);
    const struct {
        ht_verdict verdict;
        ht_shortage shortage;
        const char *first, *second;
    } cases[] = {
        {HT_VERDICT_NOTHING_FOUND, HT_SHORTAGE_NONE, "Nothing was found", "does not prove"},
        {HT_VERDICT_NOTHING_FOUND, HT_SHORTAGE_NONE, "ranking means nothing", "in 16 trials"},
        {HT_VERDICT_TOO_FEW, HT_SHORTAGE_TRIALS, "16 trials are too few for significance", "luck"},
        {HT_VERDICT_TOO_FEW, HT_SHORTAGE_SHUFFLES, "too few for significance", "only 3 distinct"},
        {HT_VERDICT_UNTESTED, HT_SHORTAGE_NONE, "not tested", "--permutations"},
    };
    study->evaluation.distinct_shuffles = 3;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        study->evaluation.verdict = cases[i].verdict;
        study->evaluation.shortage = cases[i].shortage;
        assert_says(study, cases[i].first);
        assert_says(study, cases[i].second);
        assert_does_not_say(study, "can be told apart");
        assert_does_not_say(study, "reactTime");
    }
}

static void limits_are_stated(G_GNUC_UNUSED void **state) {
    g_autoptr(made_up_study) study = made_up_study_new(pair, 8);
    study->input.simulated = true;
    study->evaluation.design = HT_DESIGN_ONE_GROUP;
    study->trials[1].left_out = study->trials[3].left_out = "a gap";
    assert_says(study, "is simulated");
    assert_says(study, "Trials were held out, not participants");
    assert_says(study, "2 of 16 trials were left out");
    assert_says(study, "25.0% of “far” against 0.0% of “near”");
    study->trials[0].left_out = study->trials[2].left_out = "a gap";
    assert_does_not_say(study, "uneven");
}

static void without_an_evaluation_it_says_why(G_GNUC_UNUSED void **state) {
    g_autoptr(made_up_study) study = made_up_study_new(pair, 8);
    study->input.evaluation = NULL;
    study->input.not_classified = "one class remains";
    assert_says(study, "“depth” could not be compared.\nNothing was classified: one class remains");
    study->input.label_name = study->input.not_classified = NULL;
    assert_says(study, "16 movements measured");
    assert_says(study, "--label");
    study->input.trial_count = 0;
    assert_says(study, "No trial could be used");
}

static void names_cannot_steer_a_terminal(G_GNUC_UNUSED void **state) {
    static const char *const names[] = {"a\033[2J\nb", "יד", NULL};
    g_autoptr(made_up_study) study = made_up_study_new(names, 8);
    assert_says(study, "“a [2J b”");
    assert_does_not_say(study, "“יד”");
    assert_says(study, "יד");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finding_comes_with_its_size_and_direction),
        cmocka_unit_test(numbered_conditions_are_put_in_order),
        cmocka_unit_test(awkward_medians_are_described_truly),
        cmocka_unit_test(participants_who_go_the_other_way_are_counted),
        cmocka_unit_test(no_finding_names_no_feature),
        cmocka_unit_test(limits_are_stated),
        cmocka_unit_test(without_an_evaluation_it_says_why),
        cmocka_unit_test(names_cannot_steer_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
