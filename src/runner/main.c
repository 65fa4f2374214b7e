/* The program that does the work of ht_run, and answers over the socket that it was given. */
#include "core/memory.h"
#include "core/process.h"
#include "pipeline/jobs.h"
#include "pipeline/library.h"

#include <string.h>

typedef struct {
    const char *first, *end;
} option_words;

static const char *word_after(const char *word) {
    return word + strlen(word) + 1;
}

static bool set_options(void *context, ht_settings *settings, ht_error *error) {
    const option_words *words = context;
    ht_setting_groups groups = ht_settings_groups(settings, HT_STAGES_ALL | HT_STAGE_WATCH);
    for (const char *name = words->first; name < words->end; name = word_after(word_after(name)))
        if (!ht_options_set(groups.list, name, word_after(name), error))
            return false;
    return true;
}

static void send_step(G_GNUC_UNUSED void *context, const char *stage, size_t done, size_t total) {
    ht_runner_step step = {done, total, ""};
    g_strlcpy(step.stage, stage, sizeof step.stage);
    ht_message_send(HT_SPAWNED_SOCKET, HT_RUNNER_STEP, &step, sizeof step);
}

static void send_note(G_GNUC_UNUSED void *context, const char *message) {
    ht_message_send(HT_SPAWNED_SOCKET, HT_RUNNER_NOTE, message, strlen(message) + 1);
}

int main(void) {
    ht_process_follow_parent(HT_SPAWNED_SOCKET);
    ht_memory_keep_freed();
    g_auto(ht_message) request = {0};
    if (!ht_message_receive(HT_SPAWNED_SOCKET, &request))
        return 1;
    const char *study = request.body, *out_folder = word_after(study);
    option_words options = {word_after(out_folder), study + request.bytes};
    ht_progress progress = {send_step, send_note, NULL};
    ht_settings settings;
    ht_error error = {0};
    g_autofree char *answer = NULL;
    if (ht_settings_for_study(&settings, study, HT_STAGES_ALL, set_options, &options, &error) &&
        ht_run_study(study, out_folder, &settings, &progress, &answer, &error))
        error = (ht_error){0};
    return !ht_message_send(HT_SPAWNED_SOCKET, HT_RUNNER_END, &error, sizeof error);
}
