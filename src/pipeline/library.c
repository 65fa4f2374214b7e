/* The public way into the main job. Another program does the work, since it needs the C locale and
 * sets up OpenBLAS, FFmpeg and LIBSVM for a whole process, none of which a host such as Python or R
 * could share with it. A mere fork would hang on locks that the host's other threads hold. */
#include "pipeline/library.h"

#include "core/plugin.h"
#include "core/process.h"
#include "core/progress.h"

#include <errno.h>
#include <handtrace/run.h>
#include <handtrace/version.h>
#include <string.h>

const char *ht_version(void) {
    return HT_VERSION;
}

static void add_word(GString *request, const char *word) {
    g_string_append_c(g_string_append(request, word), '\0');
}

static bool add_options(GString *request, const ht_run_option *options, size_t count,
                        ht_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (!options[i].name || !options[i].value)
            return ht_fail_usage(
                error, "options[%zu] needs a name and a value; a flag's value is \"true\"", i);
        add_word(request, options[i].name);
        add_word(request, options[i].value);
    }
    return true;
}

static bool relay_until_end(int socket, const ht_progress *progress, ht_error *end) {
    for (g_auto(ht_message) message = {0}; ht_message_receive(socket, &message);) {
        const ht_runner_step *step = message.body;
        if (message.kind == HT_RUNNER_END) {
            memcpy(end, message.body, sizeof *end);
            return true;
        }
        if (message.kind == HT_RUNNER_STEP)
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
    g_autoptr(GString) request = g_string_new(NULL);
    add_word(request, study);
    add_word(request, out_folder);
    if (!add_options(request, options, option_count, error))
        return false;
    g_autofree char *runner = ht_plugin_find_program("handtrace-runner", error);
    ht_process child;
    if (!runner)
        return false;
    if (!ht_process_spawn(&child, runner))
        return ht_fail(error, "%s: cannot be started (%s); %s", runner, strerrordesc_np(errno),
                       errno == EAGAIN || errno == ENOMEM ? "end some other programs, and try again"
                                                          : "install handtrace again");
    bool has_ended = ht_message_send(child.socket, HT_RUNNER_REQUEST, request->str, request->len) &&
                     relay_until_end(child.socket, progress, error);
    int signal_number = ht_process_end(&child);
    if (!has_ended)
        return ht_fail(error, "%s: the run broke off (%s); call again to resume it", study,
                       ht_process_cause(signal_number));
    return error->kind == HT_ERROR_NONE;
}
