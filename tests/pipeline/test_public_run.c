#include "tests/support/check.h"

#include <fcntl.h>
#include <handtrace/run.h>
#include <jansson.h>
#include <math.h>
#include <unistd.h>

static void write_file(const char *folder, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

/* Six people reach six times each; far reaches are twice as long. */
static void write_study(const char *folder) {
    g_autoptr(GString) trials = g_string_new("participant,trial,target\n");
    g_autoptr(GString) samples = g_string_new("participant,trial,t,x,y\n");
    for (int trial = 0; trial < 36; trial++) {
        g_string_append_printf(trials, "%d,%d,%s\n", trial / 6, trial, trial % 2 ? "far" : "near");
        for (int i = 0; i < 80; i++) {
            double share = (1 - cos(G_PI * CLAMP((i - 20) / 40.0, 0, 1))) / 2;
            double distance = share * ((trial % 2 ? 200 : 100) + trial);
            g_string_append_printf(samples, "%d,%d,%g,%g,%g\n", trial / 6, trial, i * 0.01,
                                   distance, distance / 2);
        }
    }
    write_file(folder, "trials.csv", trials->str);
    write_file(folder, "samples.csv", samples->str);
    write_file(folder, "study.ini", "label = mistyped\npermutations = 40\ntrees = 20\n");
}

static void count_step(void *steps, G_GNUC_UNUSED const char *stage, G_GNUC_UNUSED size_t done,
                       G_GNUC_UNUSED size_t total) {
    ++*(int *)steps;
}

static void options_win_over_the_settings_file_and_the_effect_is_found(void **state) {
    write_study(*state);
    g_autofree char *out = g_build_filename(*state, "out", NULL);
    ht_error error;
    assert_false(ht_run(*state, out, NULL, 0, NULL, &error));
    assert_contains(error.message, "no column 'mistyped'");
    assert_false(ht_run(*state, out, &(ht_run_option){"lable", "target"}, 1, NULL, &error));
    assert_int_equal(error.kind, HT_ERROR_USAGE);
    assert_false(g_file_test(out, G_FILE_TEST_EXISTS));

    int steps = 0;
    ht_progress progress = {.step = count_step, .context = &steps};
    assert_true(ht_run(*state, out, &(ht_run_option){"label", "target"}, 1, &progress, &error));
    assert_true(steps > 0);
    g_autofree char *path = g_build_filename(out, "run.json", NULL);
    json_t *record = json_load_file(path, 0, NULL);
    const char *verdict = NULL;
    int used = 0, trees = 0;
    assert_int_equal(json_unpack(record, "{s{ss} s{si} s{si}}", "classification", "verdict",
                                 &verdict, "counts", "used", &used, "settings", "trees", &trees),
                     0);
    assert_string_equal(verdict, "told_apart");
    assert_int_equal(used, 36);
    assert_int_equal(trees, 20);
    json_decref(record);
}

typedef struct {
    int ends[2];
    bool was_closed;
} host_pipe;

static void close_pipe(void *context, G_GNUC_UNUSED const char *stage, G_GNUC_UNUSED size_t done,
                       G_GNUC_UNUSED size_t total) {
    host_pipe *own = context;
    if (own->ends[1] < 0)
        return;
    close(own->ends[1]);
    own->ends[1] = -1;
    own->was_closed = read(own->ends[0], &(char){0}, 1) == 0;
    close(own->ends[0]);
}

static void a_pipe_that_the_host_closes_during_a_run_is_closed(void **state) {
    write_study(*state);
    g_autofree char *out = g_build_filename(*state, "out", NULL);
    host_pipe own = {0};
    assert_int_equal(pipe2(own.ends, O_NONBLOCK), 0);
    ht_progress progress = {.step = close_pipe, .context = &own};
    ht_error error;
    assert_true(ht_run(*state, out, &(ht_run_option){"label", "target"}, 1, &progress, &error));
    assert_true(own.was_closed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(options_win_over_the_settings_file_and_the_effect_is_found),
        scratch_test(a_pipe_that_the_host_closes_during_a_run_is_closed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
