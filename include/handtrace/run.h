/* The main job, as `handtrace run` does it: track, smooth, features, classify, report. */
#ifndef HANDTRACE_RUN_H
#define HANDTRACE_RUN_H

#include <handtrace/error.h>
#include <handtrace/progress.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An option of `handtrace run`, without its dashes: {"label", "parallax"}, {"point", "310,204"}.
 * A flag has the value "true". */
typedef struct {
    const char *name, *value;
} ht_run_option;

/* Analyses the study and writes the results into `out_folder`. The options win over the study's
 * study.ini. `progress` may be NULL.
 *
 * Also fails when only a part could not be done, such as one clip; the rest is then written, and
 * run.json says what became of each trial.
 *
 * Nothing is kept of the arguments. The work is done in a child process, which has ended on
 * return; `progress` is called on the caller's thread. Any thread may call it at any time, and
 * several at once, each with a folder of its own. */
bool ht_run(const char *study, const char *out_folder, const ht_run_option *options,
            size_t option_count, const ht_progress *progress, ht_error *error);

#ifdef __cplusplus
}
#endif

#endif
