#include "core/options.h"
#include "tests/support/check.h"

#include <math.h>

typedef struct {
    bool verbose;
    int count;
    double width, corner[2];
    const char *colour;
} example;

static const ht_choice *colour_choice(size_t index) {
    static const ht_choice colours[] = {{"red", ""}, {"green", ""}};
    return index < G_N_ELEMENTS(colours) ? &colours[index] : NULL;
}

static const ht_option OPTIONS[] = {
    {"verbose", NULL, "", HT_OPTION_FLAG, .offset = offsetof(example, verbose)},
    {"count", "N", "", HT_OPTION_INTEGER, offsetof(example, count), .minimum = 1, .maximum = 9},
    {"width", "W", "", HT_OPTION_NUMBER, offsetof(example, width), .minimum = 0, .maximum = 5},
    {"corner", "X,Y", "", HT_OPTION_NUMBER, offsetof(example, corner), -9, 9, .count = 2},
    {"colour", "C", "", HT_OPTION_TEXT, offsetof(example, colour), .choice = colour_choice},
    {0},
};

static void values_are_stored_and_formatted_as_given(G_GNUC_UNUSED void **state) {
    static const char *const values[] = {"true", "7", "0.125", "-1.5,2", "green"};
    example settings = {.width = NAN, .corner = {NAN, NAN}};
    const ht_option_group groups[] = {{OPTIONS, &settings}, {0}};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        g_autofree char *before = ht_option_format(&OPTIONS[i], &settings);
        assert_true(OPTIONS[i].kind == HT_OPTION_FLAG ? g_str_equal(before, "false") : !before);
        ht_error error;
        assert_true(ht_options_set(groups, OPTIONS[i].name, values[i], &error));
        g_autofree char *after = ht_option_format(&OPTIONS[i], &settings);
        assert_string_equal(after, values[i]);
    }
    assert_true(settings.verbose);
    assert_int_equal(settings.count, 7);
    assert_close(settings.width, 0.125, 0);
    assert_close(settings.corner[1], 2, 0);
}

static void wrong_values_are_usage_errors_that_say_what_is_taken(G_GNUC_UNUSED void **state) {
    static const char *const cases[][3] = {
        {"verbose", "maybe", "true or false"},  {"count", "10", "from 1 to 9"},
        {"count", "2.5", "whole number"},       {"width", "1,5", "decimal point"},
        {"width", "nan", "from 0 to 5"},        {"width", "2 mm", "'2 mm'"},
        {"width", "", "takes a number"},        {"corner", "1", "X,Y"},
        {"corner", "1,2,3", "2 numbers"},       {"colour", "blue", "red, green"},
        {"widht", "1", "did you mean 'width'"}, {"unheard-of", "1", "--help"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        example settings = {0};
        const ht_option_group groups[] = {{OPTIONS, &settings}, {0}};
        ht_error error;
        assert_false(ht_options_set(groups, cases[i][0], cases[i][1], &error));
        assert_int_equal(error.kind, HT_ERROR_USAGE);
        assert_contains(error.message, cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_stored_and_formatted_as_given),
        cmocka_unit_test(wrong_values_are_usage_errors_that_say_what_is_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
