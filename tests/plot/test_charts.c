#include "core/random.h"
#include "plot/bar.h"
#include "plot/lines.h"
#include "plot/markup.h"
#include "tests/plot/element.h"
#include "tests/support/check.h"

#include <math.h>
#include <string.h>

static element *draw(ht_line_chart chart, const float *x, const float *y, size_t count) {
    ht_line line = {x, y, count, ht_pen_of_group(0, 1, false), chart.title};
    chart.lines = &line;
    chart.line_count = 1;
    g_autoptr(GString) svg = g_string_new(NULL);
    ht_plot_lines(svg, &chart);
    assert_null(strstr(svg->str, "–"));
    return element_parse(svg->str);
}

static void points_read_back_off_the_axes_at_any_scale(G_GNUC_UNUSED void **state) {
    ht_random random = ht_random_stream(1, 0);
    for (int round = 0; round < 300; round++) {
        float values[2][5];
        for (int axis = 0; axis < 2; axis++) {
            double size = pow(10, ht_random_uniform(&random, -7, 9));
            double centre = size * ht_random_uniform(&random, -50, 50);
            for (int i = 0; i < 5; i++)
                values[axis][i] = (float)(centre + size * ht_random_normal(&random));
        }
        ht_line_chart options = {"t", "x", "y", .is_path = round % 2, .y_down = round % 3 == 0};
        g_autoptr(element) chart = draw(options, values[0], values[1], 5);
        const element *line = element_at(chart, ".bold", 0);
        double x_scale = chart_scale(chart, ".x-tick"), y_scale = chart_scale(chart, ".y-tick");
        for (int i = 0; i < 5; i++) {
            assert_close(chart_reading(chart, line, i, ".x-tick"), values[0][i], 0.3 / x_scale);
            assert_close(chart_reading(chart, line, i, ".y-tick"), values[1][i],
                         0.3 / fabs(y_scale));
        }
        assert_int_equal(y_scale > 0, options.y_down);
        if (options.is_path)
            assert_close(fabs(y_scale) / x_scale, 1, 0.003);
    }
}

static void constant_and_missing_data_still_get_axes(G_GNUC_UNUSED void **state) {
    const float cases[][3] = {{0, 0, 0}, {7, 7, 7}, {NAN, NAN, NAN}, {1, INFINITY, 2}, {1, 2, 3}};
    for (size_t x = 0; x < G_N_ELEMENTS(cases); x++)
        for (size_t y = 0; y < G_N_ELEMENTS(cases); y++)
            for (int path = 0; path < 2; path++) {
                ht_line_chart options = {"t", "x", "y", .is_path = path, .y_from_zero = !path};
                g_autoptr(element) chart = draw(options, cases[x], cases[y], 3);
                assert_true(chart_scale(chart, ".x-tick") > 0);
                assert_true(chart_scale(chart, ".y-tick") < 0);
            }
}

static void a_line_breaks_where_it_is_unknown(G_GNUC_UNUSED void **state) {
    g_autoptr(element) chart = draw((ht_line_chart){"t", "x", "y", .is_path = false},
                                    (float[]){0, 1, 2, 3, 4}, (float[]){0, 1, NAN, 1, 0}, 5);
    g_auto(GStrv) pieces =
        g_strsplit(element_attribute(element_at(chart, ".bold", 0), "d"), "M", 0);
    assert_int_equal(g_strv_length(pieces), 3);
}

static void text_stays_text(G_GNUC_UNUSED void **state) {
    const char *text = "<b>\"&'%s 手 يد";
    g_autoptr(element) chart =
        draw((ht_line_chart){text, text, "\xff<", .is_path = true}, NULL, NULL, 0);
    assert_int_equal(element_count(chart, "b"), 0);
    assert_string_equal(element_text(chart, "title", 0), text);
    assert_string_equal(element_attribute(element_at(chart, "svg", 0), "aria-label"), text);
    assert_contains(chart->text->str, "\xef\xbf\xbd<");
}

static void a_bar_runs_from_zero_on_its_scale(G_GNUC_UNUSED void **state) {
    g_autoptr(GString) svg = g_string_new(NULL);
    ht_plot_bar(svg, &(ht_bar){-1, 3, -0.5, -2, 1, 2, false, "#000"});
    ht_plot_bar(svg, &(ht_bar){0, 0, NAN, NAN, NAN, NAN, false, "#000"});
    g_autoptr(element) bars = element_parse(svg->str);
    assert_close(element_number(element_at(bars, ".value", 0), "x"), 12.5, 0);
    assert_close(element_number(element_at(bars, ".value", 0), "width"), 12.5, 0);
    assert_close(element_number(element_at(bars, ".interval", 0), "x"), 0, 0);
    assert_close(element_number(element_at(bars, ".interval", 0), "width"), 50, 0);
    assert_close(element_number(element_at(bars, ".reference", 0), "x1"), 75, 0);
    assert_int_equal(element_at(bars, "svg", 1)->children->len, 1);
}

static void numerals_are_short_and_true(G_GNUC_UNUSED void **state) {
    assert_string_equal(ht_fixed(-0.004, 2).text, "0.00");
    assert_string_equal(ht_fixed(NAN, 2).text, "–");
    assert_string_equal(ht_fixed(-1e300, 2).text, "-1e+300");
    assert_string_equal(ht_significant(12345.6, 3).text, "12346");
    assert_string_equal(ht_significant(-0.012345, 3).text, "-0.0123");
    assert_string_equal(ht_significant(99.99, 3).text, "100");
    assert_string_equal(ht_significant(1.5e-9, 3).text, "1.5e-09");
}

static double lightness(ht_pen pen) {
    guint64 colour = g_ascii_strtoull(pen.colour + 1, NULL, 16);
    return 0.21 * (colour >> 16) + 0.72 * (colour >> 8 & 255) + 0.07 * (colour & 255);
}

static void pens_differ_and_ordered_ones_get_lighter(G_GNUC_UNUSED void **state) {
    for (size_t count = 2; count <= 20; count++)
        for (size_t i = 1; i < count; i++) {
            assert_true(lightness(ht_pen_of_group(i, count, true)) >
                        lightness(ht_pen_of_group(i - 1, count, true)));
            ht_pen pen = ht_pen_of_group(i, count, false);
            for (size_t earlier = 0; earlier < i; earlier++) {
                ht_pen other = ht_pen_of_group(earlier, count, false);
                assert_true(strcmp(pen.colour, other.colour) != 0 || pen.dashes != other.dashes);
            }
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_read_back_off_the_axes_at_any_scale),
        cmocka_unit_test(constant_and_missing_data_still_get_axes),
        cmocka_unit_test(a_line_breaks_where_it_is_unknown),
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(a_bar_runs_from_zero_on_its_scale),
        cmocka_unit_test(numerals_are_short_and_true),
        cmocka_unit_test(pens_differ_and_ordered_ones_get_lighter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
