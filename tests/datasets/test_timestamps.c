/* Side files of frame times, in the forms that recording programs write. */
#include "datasets/timestamps.h"
#include "tests/support/check.h"

static GArray *read_text(const char *folder, const char *text, double *resolution,
                         ht_error *error) {
    g_autofree char *path = g_build_filename(folder, "times.txt", NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
    return ht_timestamps_read(path, resolution, error);
}

static void each_form_gives_the_same_times(void **state) {
    static const char *const forms[] = {
        "0\n0.004\n0.013\n",
        "\ufeff0\r\n0,004\r\n\r\n0,013",
        "-0.004\n0\n0.009\n",
        "0.000000,\n0.004000\n0.013000\n",
        "frame,0.000\nframe,0.004\nframe,0.013\n",
        "1.0e-3\n5.0e-3\n1.4e-2\n",
        "1700000000.996\n1700000001\n1700000001.009\n",
        "# timestamp format v2\n0\n4\n13\n",
        "# timecode format v2\n100.000000\n104.000000\n113.000000\n",
        "Camera 2\n0\n0.004\n0.013\n",
        "# time_ms\n0\n4\n13\n",
        "ms\n0\n4\n13\n",
        "Run 3\nTime [ms]\n0\n4\n13\n",
        "frame,t\n0,0\n1,0.004\n2,0.013\n",
        "Frame;Seconds\n0;0\n1;0,004\n2;0,013\n",
        "Frame Number,Time Stamp (ms),Buffer Index\n0,-2,0\n1,2,0\n2,11,0\n",
        "frame\tTime (µs)\texposure_time_ms\n0\t0\t1\n1\t4000\t1\n2\t13000\t1\n",
        "frameId,cameraTimeMs\n0,0\n1,4\n2,13\n",
        "system_time,t_ms\n5,0\n6,4\n7,13\n",
        ",timestamp_ns\n0,1700000000000000000\n1,1700000000004000000\n2,1700000000013000000\n",
        "2024-03-01T23:59:59.9960000Z\n2024-03-02T00:00:00Z\n2024-03-02T00:00:00.009Z\n",
        "2024-03-31T01:59:59.996+01:00\n2024-03-31T03:00:00+02:00\n2024-03-31T01:00:00.009Z\n",
        "True,2024-03-01 10:00:00\nFalse,2024-03-01 10:00:00.004\nTrue,2024-03-01 10:00:00.013",
        "A B \n7 2024-03-01T10:00:00Z \n8 2024-03-01T10:00:00.004Z \n9 2024-03-01T10:00:00.013Z \n",
        "Value.Index,Timestamp.TimeOfDay\n0,9:59:59.996\n1,10:00:00\n2,10:00:00.009\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        ht_error error;
        double resolution = 0;
        g_autoptr(GArray) times = read_text(*state, forms[i], &resolution, &error);
        if (!times)
            fail_msg("%s: %s", forms[i], error.message);
        assert_int_equal(times->len, 3);
        for (guint frame = 0; frame < 3; frame++)
            assert_close(g_array_index(times, double, frame), ((double[]){0, 0.004, 0.013})[frame],
                         1e-15);
        assert_close(resolution, 1e-3, 1e-15);
    }
}

static void large_times_keep_their_last_digit(void **state) {
    static const struct {
        const char *text;
        double step, resolution;
    } cases[] = {
        {"t_ns\n1700000000000000001\n1700000000000033334\n", 33333e-9, 1e-9},
        {"1700000000.999999999\n1700000001.000033332\n", 33333e-9, 1e-9},
        {"2024-03-01T10:00:00.0000001Z\n2024-03-01T10:00:00.0041668Z\n", 41667e-7, 1e-7},
        {"t_s\n10\n20\n", 10, 1},
        {"t_ms\n0\n1\n", 1e-3, 1e-3},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ht_error error;
        double resolution = 0;
        g_autoptr(GArray) times = read_text(*state, cases[i].text, &resolution, &error);
        assert_non_null(times);
        assert_close(g_array_index(times, double, 1), cases[i].step, 1e-15);
        assert_close(resolution / cases[i].resolution, 1, 1e-12);
    }
}

static void doubtful_files_are_refused_with_the_cause(void **state) {
    static const char *const cases[][2] = {
        {"", "no values"},
        {"t\n0\n", "fewer than two"},
        {"0\n4\n8\n", "t_ms"},
        {"frame,time\n0,0\n1,33.3\n", "t_ms"},
        {"0,0\n1,33\n2,67\n", "t_ms"},
        {"0\n0.01\n0.01\n", "line 3"},
        {"0\n0.02\n0.01\n", "line 3"},
        {"0\n0.01\nNaN\n0.03\n0.04\n", "line 3"},
        {"0\n0.01\ntime\n0.03\n0.04\n", "line 3"},
        {"0\n12.50\n12.51\n12.52\n12.53\n", "if it is a heading"},
        {"NaN\n0.01\n0.02\n", "line 1"},
        {"frame,t\n0,0\n1,\n2,0.02\n", "line 3"},
        {"0,0.00\n1,0.01\n", "which is the time"},
        {"a,b\n0,0.00\n1,0.01\n", "which is the time"},
        {"camera_time,host_time\n0,0\n0.01,0.01\n", "both 'camera_time' and 'host_time'"},
        {"# timestamp format v1\nassume 25\n0,10,30\n", "format v2"},
        {"t_us\n0\n4,167\n8,333\n", "thousands"},
        {"2024-03-01T10:00:00.00Z\n2024-03-01T10:00:00.01Z\n2024-03-0", "line 3"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ht_error error;
        double resolution = 0;
        if (read_text(*state, cases[i][0], &resolution, &error))
            fail_msg("%s was read", cases[i][0]);
        assert_contains(error.message, "times.txt: ");
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_form_gives_the_same_times),
        scratch_test(large_times_keep_their_last_digit),
        scratch_test(doubtful_files_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
