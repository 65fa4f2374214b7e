/* The public way into the main job. It runs in a child process, since it needs the C locale and
 * sets up OpenBLAS, FFmpeg and LIBSVM for a whole process, none of which a host such as Python or R
 * could share with it. */
#include "core/memory.h"
#include "core/process.h"
#include "pipeline/jobs.h"

#include <errno.h>
#include <handtrace/run.h>
#include <handtrace/version.h>
#include <locale.h>
#include <signal.h>
#include <string.h>

enum {
    MESSAGE_STEP,
    MESSAGE_NOTE,
    MESSAGE_END, /* an ht_error, of the kind HT_ERROR_NONE if all is done */
};

typedef struct {
    size_t done, total;
    char stage[128];
} step_message;

typedef struct {
    const char *study, *out_folder;
    const ht_run_option *options;
    size_t option_count;
} run_request;

const char *ht_version(void) {
    return HT_VERSION;
}

static bool set_options(void *context, ht_settings *settings, ht_error *error) {
    const run_request *request = context;
    ht_setting_groups groups = ht_settings_groups(settings, HT_STAGES_ALL | HT_STAGE_WATCH);
    for (size_t i = 0; i < request->option_count; i++) {
        ht_run_option option = request->options[i];
        if (!option.name || !option.value)
            return ht_fail_usage(
                error, "options[%zu] needs a name and a value; a flag's value is \"true\"", i);
        if (!ht_options_set(groups.list, option.name, option.value, error))
            return false;
    }
    return true;
}

static void send_step(void *socket, const char *stage, size_t done, size_t total) {
    step_message step = {done, total, ""};
    g_strlcpy(step.stage, stage, sizeof step.stage);
    ht_message_send(*(int *)socket, MESSAGE_STEP, &step, sizeof step);
}

static void send_note(void *socket, const char *message) {
    ht_message_send(*(int *)socket, MESSAGE_NOTE, message, strlen(message) + 1);
}

/* R's handler of a crash, for one, would delete the host's temporary files. */
static void drop_signal_handlers(void) {
    for (int number = 1; number < NSIG; number++)
        if (signal(number, SIG_DFL) == SIG_IGN && number != SIGCHLD)
            (void)signal(number, SIG_IGN);
}

static void run_in_child(void *context, int socket) {
    const run_request *request = context;
    drop_signal_handlers();
    ht_process_follow_parent(socket);
    /* Or a pipe or a port that the host closes would stay open until the run ends. */
    ht_process_close_others(socket);
    ht_memory_keep_freed();
    uselocale(LC_GLOBAL_LOCALE);
    (void)setlocale(LC_ALL, "C");
    ht_progress progress = {send_step, send_note, &socket};
    ht_settings settings;
    ht_error error = {0};
    g_autofree char *answer = NULL;
    if (ht_settings_for_study(&settings, request->study, set_options, context, &error) &&
        ht_run_study(request->study, request->out_folder, &settings, &progress, &answer, &error))
        error = (ht_error){0};
    ht_message_send(socket, MESSAGE_END, &error, sizeof error);
}

static bool relay_until_end(int socket, const ht_progress *progress, ht_error *end) {
    for (g_auto(ht_message) message = {0}; ht_message_receive(socket, &message);) {
        const step_message *step = message.body;
        if (message.kind == MESSAGE_END) {
            memcpy(end, message.body, sizeof *end);
            return true;
        }
        if (message.kind == MESSAGE_STEP)
            ht_progress_step(progress, step->stage, step->done, step->total);
        else if (progress && progress->note)
            progress->note(progress->context, message.body);
    }
    return false;
}

bool ht_run(const char *study, const char *out_folder, const ht_run_option *options,
            size_t option_count, const ht_progress *progress, ht_error *error) {
    if (!study || !out_folder)
        return ht_fail_usage(error, "name both a study and a folder for the results");
    run_request request = {study, out_folder, options, option_count};
    ht_process child;
    if (!ht_process_start(&child, run_in_child, &request))
        return ht_fail(error, "%s: cannot start a process (%s); end some others, and try again",
                       study, strerrordesc_np(errno));
    bool has_ended = relay_until_end(child.socket, progress, error);
    int signal_number = ht_process_end(&child);
    if (!has_ended)
        return ht_fail(error, "%s: the run broke off (%s); call again to resume it", study,
                       ht_process_cause(signal_number));
    return error->kind == HT_ERROR_NONE;
}
