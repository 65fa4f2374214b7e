/* Included by every C test. */
#ifndef HT_TESTS_CHECK_H
#define HT_TESTS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

/* Unlike cmocka's assert_float_equal, fails on NaN. */
#define assert_close(actual, expected, tolerance)                                                  \
    check_close(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

void check_close(double actual, double expected, double tolerance, const char *expression,
                 const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

/* A cmocka set-up and tear-down pair: `*state` is the path of an empty folder. */
int scratch_folder_setup(void **state);
int scratch_folder_teardown(void **state);
#define scratch_test(function)                                                                     \
    cmocka_unit_test_setup_teardown(function, scratch_folder_setup, scratch_folder_teardown)

#endif
