/* What `submit --dry-run` prints is the very script that `submit` runs. Users' text reaches it only
 * within single quotes, and never stands in an #SBATCH line. */
#include "pipeline/batch/slurm.h"

#include "core/lock.h"
#include "pipeline/batch/shards.h"

#include <string.h>

enum {
    CLIPS_PER_SHARD = 25,
    USUAL_MOST_SHARDS = 100,
};

int ht_slurm_shards(const ht_batch_settings *batch, size_t clips, size_t videos) {
    if (clips > 0 && batch->shards > 0)
        return batch->shards;
    size_t shards = MIN((clips + CLIPS_PER_SHARD - 1) / CLIPS_PER_SHARD, videos);
    return (int)MIN(shards, USUAL_MOST_SHARDS);
}

/* An empty '' follows each line break: the text can then neither end a here-document, nor hold the
 * CR LF that sbatch refuses. */
static void append_quoted(GString *script, const char *before, const char *text) {
    g_autofree char *quoted = g_shell_quote(text);
    g_autoptr(GString) word = g_string_new(quoted);
    g_string_replace(word, "\r", "\r''", 0);
    g_string_replace(word, "\n", "\n''", 0);
    g_string_append(g_string_append(script, before), word->str);
}

static void append_option(GString *script, const char *before, const char *value) {
    if (value)
        append_quoted(script, before, value);
}

/* Later options win, so the user's may rename a job but cannot undo what ties the two together. */
static void append_sbatch(GString *script, const ht_batch_settings *batch, const char *name,
                          const char *time, char **further) {
    g_string_append_printf(script,
                           "submit_%s() {\n    sbatch --job-name=handtrace-%s --nodes=1 --ntasks=1 "
                           "--cpus-per-task=%d",
                           name, name, batch->cpus);
    append_option(script, " --partition=", batch->partition);
    append_option(script, " --time=", time);
    append_option(script, " --mem=", batch->memory);
    for (; further && *further; further++)
        append_quoted(script, " ", *further);
    g_string_append(script, " \\\n        --parsable ");
}

/* Slurm reads the whole path of a log as a pattern, in which no backslash can be spelt. The job
 * writes its log all the same; only Slurm's own last words are then lost. */
static void append_log(GString *script, const char *logs, const char *name) {
    g_autoptr(GString) pattern = g_string_new(logs);
    g_string_replace(pattern, "%", "%%", 0);
    g_string_append(script, "--chdir=\"$logs\" --open-mode=append --output=");
    if (strchr(logs, '\\')) {
        g_string_append(script, "/dev/null");
        return;
    }
    append_quoted(script, "", pattern->str);
    g_string_append_printf(script, "/\"$stamp\"/%s", name);
}

/* A job starts in the folder of logs, and so learns where that is. */
static void append_job(GString *script, const ht_submission *submission, const char *log,
                       const char *own_options) {
    g_autofree char *folder = g_get_current_dir();
    g_string_append_printf(script, " <<'END_OF_JOB'\n#!/bin/sh\nlogs=$(pwd -P)\nexec >>%s 2>&1\n",
                           log);
    append_quoted(script, "cd ", folder);
    append_quoted(script, " || exit\nexec ", submission->program);
    g_string_append(script, " run --threads=\"${SLURM_CPUS_PER_TASK:-1}\"");
    for (const char *const *option = submission->run_options; *option; option++)
        append_quoted(script, " ", *option);
    g_string_append_printf(script, " \\\n    --dry-run=false%s", own_options);
    append_quoted(script, " --output=", submission->out_folder);
    append_quoted(script, " -- ", submission->input);
    g_string_append(script, "\nEND_OF_JOB\n}\n\n");
}

static void append_tracking(GString *script, const ht_submission *submission, const char *logs,
                            char **further) {
    append_sbatch(script, submission->batch, "tracking", submission->batch->time, further);
    append_log(script, logs, HT_SHARD_PREFIX "%a" HT_SHARD_LOG_ENDING);
    g_string_append_printf(script, " --array=1-%d", submission->shards);
    g_autofree char *options = g_strdup_printf(
        " --shard=\"$SLURM_ARRAY_TASK_ID\"/%d --shard-logs=\"$logs\"", submission->shards);
    append_job(script, submission, HT_SHARD_PREFIX "\"$SLURM_ARRAY_TASK_ID\"" HT_SHARD_LOG_ENDING,
               options);
}

static void append_analysis(GString *script, const ht_submission *submission, const char *logs,
                            char **further) {
    const ht_batch_settings *batch = submission->batch;
    append_sbatch(script, batch, "analysis",
                  batch->analysis_time ? batch->analysis_time : batch->time, further);
    append_log(script, logs, "analysis.log");
    if (submission->shards > 0)
        g_string_append(script, " --dependency=afterany:\"$tracking\"");
    g_autofree char *options =
        g_strdup_printf(" --after-shards=%d --shard-logs=\"$logs\"", submission->shards);
    append_job(script, submission, "analysis.log", submission->shards > 0 ? options : "");
}

/* sbatch answers JOB, or JOB;CLUSTER for another cluster than this one. */
static const char SUBMIT_BOTH[] =
    "answer=$(submit_tracking) || { rmdir \"$logs\"; exit 1; }\n"
    "tracking=${answer%%;*}\n"
    "cluster=${answer#\"$tracking\"}\n"
    "analysis=$(submit_analysis) || {\n"
    "    scancel ${cluster:+\"--clusters=${cluster#;}\"} \"$tracking\" ||\n"
    "        echo \"Job $tracking is still there; cancel it.\" >&2\n"
    "    exit 1\n"
    "}\n"
    "echo \"Tracking: job array $tracking\"\n";

GString *ht_slurm_script(const ht_submission *submission, ht_error *error) {
    const char *given = submission->batch->sbatch;
    g_auto(GStrv) further = NULL;
    if (given && *given && !g_shell_parse_argv(given, NULL, &further, NULL)) {
        ht_error_set(error, HT_ERROR_USAGE,
                     "--sbatch cannot be split into words; close its quotes");
        return NULL;
    }
    g_autofree char *here = g_get_current_dir();
    g_autofree char *logs =
        g_build_filename(g_path_is_absolute(submission->out_folder) ? "" : here,
                         submission->out_folder, HT_PRIVATE_FOLDER, "slurm", NULL);
    GString *script =
        g_string_new("#!/bin/sh\n# Submits a study to Slurm: all its jobs, or none.\n");
    append_quoted(script, "all_logs=", logs);
    g_string_append(script, "\nstamp=$(date +%Y%m%d-%H%M%S)-$$\nlogs=$all_logs/$stamp\n\n");
    if (submission->shards > 0)
        append_tracking(script, submission, logs, further);
    append_analysis(script, submission, logs, further);
    g_string_append(script, "trap '' HUP INT PIPE TERM\n"
                            "mkdir -p \"$all_logs\" && mkdir \"$logs\" || exit 1\n");
    g_string_append(script, submission->shards > 0
                                ? SUBMIT_BOTH
                                : "analysis=$(submit_analysis) || { rmdir \"$logs\"; exit 1; }\n");
    return g_string_append(script, "echo \"Analysis: job ${analysis%%;*}\"\n"
                                   "printf 'Logs: %s\\n' \"$logs\"\n");
}

char *ht_slurm_submit(const GString *script, ht_error *error) {
    g_autofree char *sbatch = g_find_program_in_path("sbatch"), *said = NULL;
    char *words[] = {(char *)"/bin/sh", (char *)"-c", script->str, NULL};
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (!sbatch)
        ht_error_set(error, HT_ERROR_INPUT,
                     "there is no sbatch here; submit from the cluster's login node, or use "
                     "'run --shard I/N' with another scheduler");
    else if (!g_spawn_sync(NULL, words, NULL, G_SPAWN_DEFAULT, NULL, NULL, &said, NULL, &status,
                           &cause))
        ht_error_set(error, HT_ERROR_INPUT, "%s; submit --dry-run prints the script to run",
                     cause->message);
    else if (status != 0)
        ht_error_set(error, HT_ERROR_INPUT,
                     "the study is not submitted; mend what is said above, and submit again");
    else
        return g_steal_pointer(&said);
    return NULL;
}
