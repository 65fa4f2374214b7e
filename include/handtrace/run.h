/* The main job, as `handtrace run` does it: track, smooth, features, classify, report. */
#ifndef HANDTRACE_RUN_H
#define HANDTRACE_RUN_H

#include <handtrace/error.h>
#include <handtrace/progress.h>
#include <stdbool.h>

/* An option of `handtrace run`, without its dashes: {"label", "parallax"}, {"point", "310,204"}. */
typedef struct {
    const char *name, *value;
} ht_run_option;

/* Analyses the study and writes the results into `out_folder`. The options win over the study's
 * study.ini. `progress` may be NULL.
 *
 * Also fails when only a part could not be done, such as one clip; the rest is then written, and
 * run.json says what became of each trial. Videos are tracked in forked child processes, all of
 * which have ended on return. */
bool ht_run(const char *study, const char *out_folder, const ht_run_option *options,
            size_t option_count, const ht_progress *progress, ht_error *error);

#endif
