#include "pipeline/tracking/workers.h"
#include "tests/support/check.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TASKS = 12,
    REPLY_BYTES = 1 << 20, /* more than a socket holds */
};

typedef struct {
    size_t deadly, refused; /* tasks; TASKS for none */
    int finishes[TASKS], notes[TASKS];
    pid_t processes[TASKS]; /* 0 where the worker died */
} record;

static void work(void *context, size_t index, const ht_progress *progress, GByteArray *reply) {
    ht_progress_step(progress, "", 1, 2);
    ht_progress_note(progress, "task %zu", index);
    if (index == ((record *)context)->deadly)
        raise(SIGKILL);
    pid_t process = getpid();
    memset(g_byte_array_set_size(reply, REPLY_BYTES)->data, (int)index, REPLY_BYTES);
    memcpy(reply->data, &process, sizeof process);
}

static void note(void *context, size_t index, const char *message) {
    g_autofree char *expected = g_strdup_printf("task %zu", index);
    ((record *)context)->notes[index] += g_str_equal(message, expected);
}

static bool finish(void *context, size_t index, const GByteArray *reply, const char *death,
                   ht_error *error) {
    record *seen = context;
    seen->finishes[index]++;
    if (reply) {
        assert_int_equal(reply->len, REPLY_BYTES);
        assert_int_equal(reply->data[REPLY_BYTES - 1], index);
        memcpy(&seen->processes[index], reply->data, sizeof(pid_t));
    } else {
        assert_string_equal(death, g_strsignal(SIGKILL));
    }
    return index != seen->refused || ht_fail(error, "the disk is full");
}

static bool run_tasks(record *seen, int workers, ht_error *error) {
    ht_tasks tasks = {TASKS, workers, seen, "", NULL, work, note, finish, NULL, 0};
    bool done = ht_workers_run(&tasks, error);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1); /* no child is left */
    return done;
}

static void a_death_costs_one_task_and_workers_are_reused(G_GNUC_UNUSED void **state) {
    for (int workers = 1; workers <= 3; workers++) {
        record seen = {.deadly = 4, .refused = TASKS};
        ht_error error;
        assert_true(run_tasks(&seen, workers, &error));
        g_autoptr(GHashTable) processes = g_hash_table_new(NULL, NULL);
        for (size_t i = 0; i < TASKS; i++) {
            assert_int_equal(seen.finishes[i], 1);
            assert_int_equal(seen.notes[i], 1);
            assert_int_equal(seen.processes[i] == 0, i == seen.deadly);
            if (seen.processes[i])
                g_hash_table_add(processes, GINT_TO_POINTER(seen.processes[i]));
        }
        assert_in_range(g_hash_table_size(processes), workers, workers + 1);
    }
}

static void a_failure_in_the_parent_stops_the_work(G_GNUC_UNUSED void **state) {
    record seen = {.deadly = TASKS, .refused = 2};
    ht_error error;
    assert_false(run_tasks(&seen, 1, &error));
    assert_contains(error.message, "disk is full");
    assert_int_equal(seen.finishes[3], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_death_costs_one_task_and_workers_are_reused),
        cmocka_unit_test(a_failure_in_the_parent_stops_the_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
