#include "pipeline/batch/dry_run.h"

#include "core/lock.h"
#include "pipeline/batch/shards.h"
#include "pipeline/jobs.h"
#include "pipeline/measuring/inspect.h"
#include "pipeline/output/output.h"
#include "pipeline/tracking/cache.h"

#include <errno.h>
#include <unistd.h>

enum {
    MOST_CLOCKS = 8
};

typedef struct {
    const ht_progress *progress;
    ht_problems *problems;
    const char *line_word;
    GString *summary; /* empty unless the study could be planned */
    ht_dry_run result;
} checking;

static void keep_note(void *context, const char *message) {
    ht_problems_add(((checking *)context)->problems, HT_WORTH_KNOWING, 0, NULL, message);
}

/* By the nearest place on its path that is there. */
static bool check_writable(const char *folder, ht_error *error) {
    g_autofree char *place = g_strdup(folder);
    while (access(place, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR) &&
           !g_file_test(place, G_FILE_TEST_IS_SYMLINK) && !g_str_equal(place, ".")) {
        g_autofree char *inner = place;
        place = g_path_get_dirname(inner);
    }
    g_autofree char *inside = g_build_filename(place, ".", NULL);
    return access(inside, W_OK | X_OK) == 0 ||
           ht_fail(error, "%s: cannot be written (%s: %s); give -o a folder that you can write to",
                   folder, place, g_strerror(errno));
}

static void add_planned_failures(const GArray *outcomes, ht_problems *problems) {
    for (guint row = 0; row < outcomes->len; row++) {
        const ht_outcome *trial = HT_OUTCOME(outcomes, row);
        if (trial->fate == HT_FATE_FAILED || trial->fate == HT_FATE_LEFT_OUT)
            ht_problems_add(problems, HT_COSTS_TRIAL, trial->line, trial->given->video_path,
                            trial->reason);
        if (trial->remarks)
            ht_problems_add(problems, HT_WORTH_KNOWING, trial->line, NULL, trial->remarks);
    }
}

static void note_unlabelled(const ht_planned_run *run, ht_problems *problems) {
    const char *label = run->settings->columns.label;
    if (!label || ht_header_find(run->study->table->header, label) == HT_NO_COLUMN)
        return;
    g_autofree char *message = g_strdup_printf(
        "it has no value in the column '%s', so it would be measured but not classified", label);
    for (guint row = 0; row < run->outcomes->len; row++) {
        const ht_outcome *trial = HT_OUTCOME(run->outcomes, row);
        if (trial->fate != HT_FATE_EXCLUDED && !*trial->condition)
            ht_problems_add(problems, HT_WORTH_KNOWING, trial->line, NULL, message);
    }
}

static void note_bad_examples(const GPtrArray *clips, ht_problems *problems) {
    for (guint i = 0; i < clips->len; i++) {
        ht_outcome *clip = clips->pdata[i];
        if (clip->fate != HT_FATE_USED || clip->way != HT_START_APPEARANCE ||
            clip->example->fate == HT_FATE_USED)
            continue;
        g_autofree char *message = g_strdup_printf(
            "it has no point, and is started by that of trial '%s', which has a problem; mend that "
            "one first",
            clip->example->trial);
        ht_problems_add(problems, HT_WORTH_KNOWING, clip->line, NULL, message);
    }
}

/* One clip at 30 frames a second among others at 240 is commonly saved for slow playback. */
static void append_clocks(const GPtrArray *clips, GString *text) {
    g_autoptr(GPtrArray) clocks = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) firsts = g_ptr_array_new();
    for (guint i = 0; i < clips->len; i++) {
        const ht_outcome *clip = clips->pdata[i];
        if (!clip->clock)
            continue;
        g_autofree char *clock =
            g_strdup_printf("%.4g frames a second (%s)", clip->frames_per_second, clip->clock);
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, clock));
        g_hash_table_insert(counts, clock, GSIZE_TO_POINTER(count + 1));
        if (count > 0)
            continue;
        g_ptr_array_add(clocks, g_steal_pointer(&clock));
        g_ptr_array_add(firsts, (void *)clip);
    }
    for (guint i = 0; i < MIN(clocks->len, MOST_CLOCKS); i++)
        g_string_append_printf(text, "Clips at %s: %zu, the first being %s.\n",
                               (const char *)clocks->pdata[i],
                               GPOINTER_TO_SIZE(g_hash_table_lookup(counts, clocks->pdata[i])),
                               ((const ht_outcome *)firsts->pdata[i])->video);
    if (clocks->len > MOST_CLOCKS)
        g_string_append_printf(text, "Further clocks: %u.\n", clocks->len - MOST_CLOCKS);
    if (clocks->len > 1)
        g_string_append(text, "If a rate is one of slow playback, give the capture rate in a "
                              "column 'fps'.\n");
}

/* Looking a clip up may mean reading its video through, so not where nothing can be found. */
static void append_work(checking *job, const ht_planned_run *run, const GPtrArray *clips) {
    g_autofree char *private = g_build_filename(run->out_folder, HT_PRIVATE_FOLDER, NULL);
    bool may_reuse = g_file_test(private, G_FILE_TEST_IS_DIR) &&
                     ht_problems_count(job->problems, HT_STOPS_RUN) == 0;
    g_autoptr(GHashTable) videos = g_hash_table_new(g_str_hash, g_str_equal);
    size_t reused = 0;
    for (guint i = 0; i < clips->len; i++) {
        const ht_outcome *clip = clips->pdata[i];
        if (clip->fate != HT_FATE_USED)
            continue;
        ht_error known;
        if (may_reuse && !ht_cache_check(run->settings->cache, clip, &known)) {
            ht_problems_add(job->problems, HT_COSTS_TRIAL, clip->line, clip->given->video_path,
                            known.message);
            continue;
        }
        job->result.clips++;
        g_hash_table_add(videos, clip->given->video_path);
        reused += may_reuse && ht_cache_holds(run->settings->cache, clip);
    }
    job->result.videos = g_hash_table_size(videos);
    if (ht_problems_count(job->problems, HT_STOPS_RUN) == 0)
        g_string_append_printf(job->summary, "Clips to track: %zu. Tracks to reuse: %zu.\n",
                               job->result.clips - reused, reused);
}

static bool check_planned(void *context, const ht_planned_run *run, ht_error *error) {
    checking *job = context;
    job->line_word = ht_line_word(run->study->table->header);
    if (!ht_output_check(run->out_folder, "run", run->source, run->file_names, error))
        ht_problems_pass(job->problems, 0, error);
    add_planned_failures(run->outcomes, job->problems);
    note_unlabelled(run, job->problems);
    g_string_append_printf(job->summary, "Trials: %u. Excluded: %zu.\n", run->outcomes->len,
                           ht_outcomes_count(run->outcomes, HT_FATE_EXCLUDED));
    if (ht_outcomes_count(run->outcomes, HT_FATE_EXCLUDED) == run->outcomes->len &&
        !ht_outcomes_check(run->outcomes, error))
        ht_problems_pass(job->problems, 0, error);
    if (run->study->samples) {
        ht_inspect_samples(run->study, run->outcomes, run->settings);
        job->result.usable = ht_outcomes_count(run->outcomes, HT_FATE_USED);
        return true;
    }
    g_autoptr(GPtrArray) clips = ht_outcomes_clips(run->outcomes);
    g_autoptr(GPtrArray) own = ht_shard_clips(run->outcomes, run->settings->batch.shard);
    if (!ht_inspect_videos(run->outcomes, run->settings, job->progress, error))
        return false;
    note_bad_examples(clips, job->problems);
    ht_outcomes_fold_views(run->outcomes);
    job->result.usable = ht_outcomes_count(run->outcomes, HT_FATE_USED);
    append_clocks(clips, job->summary);
    append_work(job, run, own);
    return true;
}

static GString *describe(const checking *job) {
    static const char *const headings[HT_GRAVITIES] = {
        "Problems that stop a run", "Problems that would cost their trials", "Worth a look"};
    GString *text = g_string_new(NULL);
    for (ht_gravity gravity = HT_STOPS_RUN; gravity < HT_GRAVITIES; gravity++) {
        size_t count = ht_problems_count(job->problems, gravity);
        if (count == 0)
            continue;
        g_string_append_printf(text, "%s (%zu):\n", headings[gravity], count);
        ht_problems_list(job->problems, gravity, job->line_word, text);
        g_string_append_c(text, '\n');
    }
    return g_string_append(text, job->summary->len ? job->summary->str
                                                   : "The check could go no further than that.\n");
}

ht_dry_run ht_dry_run_study(const char *input, const char *out_folder, const ht_settings *settings,
                            const ht_progress *progress) {
    g_autoptr(GString) summary = g_string_new(NULL);
    checking job = {progress, settings->problems, "line", summary, {0}};
    ht_progress notes = {.note = keep_note, .context = &job};
    ht_error error;
    if (!check_writable(out_folder, &error))
        ht_problems_pass(job.problems, 0, &error);
    if (!ht_run_plan(input, out_folder, settings, &notes, check_planned, &job, &error))
        ht_problems_pass(job.problems, 0, &error);
    job.result.text = describe(&job);
    return job.result;
}

bool ht_dry_run_verdict(const ht_problems *problems, ht_gravity gravity, ht_error *error) {
    size_t count = 0;
    for (ht_gravity each = HT_STOPS_RUN; each <= gravity; each++)
        count += ht_problems_count(problems, each);
    if (count > 0)
        ht_error_set(error,
                     ht_problems_hold_wrong_usage(problems) ? HT_ERROR_USAGE : HT_ERROR_INPUT,
                     "the check found %zu problem%s; nothing was started or written", count,
                     count > 1 ? "s" : "");
    return count == 0;
}
