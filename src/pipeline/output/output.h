/* The output folder. Its run.json lists the files that are ours to replace. */
#ifndef HT_PIPELINE_OUTPUT_OUTPUT_H
#define HT_PIPELINE_OUTPUT_OUTPUT_H

#include "core/lock.h"
#include "core/progress.h"
#include "pipeline/output/json.h"

#define HT_RECORD_NAME "run.json"
#define HT_REPORT_NAME "report.html"
#define HT_SAMPLES_NAME "samples.csv"
#define HT_FEATURES_NAME "features.csv"
#define HT_TRACKS_FOLDER "tracks/"
#define HT_FIGURES_FOLDER "figures/"

/* Results are written into `draft`, and take the place of the earlier ones only when all are there.
 */
typedef struct {
    const char *folder, *command;
    char *private_folder, *draft;
    GHashTable *earlier; /* the names that are ours to replace */
    bool is_incomplete;  /* something was left out that the same command might write another time */
    ht_lock *lock;
} ht_output;

/* Locks the folder. Fails if writing `names` would cost `input`, another command's results, or a
 * file that we did not write. */
ht_output *ht_output_open(const char *folder, const char *command, const char *input,
                          const GPtrArray *names, ht_error *error);
/* Only the refusals of the above: it takes no lock and changes nothing. */
bool ht_output_check(const char *folder, const char *command, const char *input,
                     const GPtrArray *names, ht_error *error);
void ht_output_free(ht_output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_output, ht_output_free)

/* Whether a file that we did not write has that name. */
bool ht_output_is_taken(const ht_output *output, const char *name);

/* `message`, with each file of the draft named as it will be. The caller frees it. */
char *ht_output_reword(const ht_output *output, const char *message);
void ht_output_reword_error(const ht_output *output, ht_error *error);

bool ht_output_holds(const char *folder, const char *name);

/* The folder's run.json, which owns `command`; NULL unless handtrace wrote it. The caller frees it.
 * The second may lack the list of trials, which takes long to parse. */
json_t *ht_output_read_record(const char *folder, const char **command);
json_t *ht_output_read_summary(const char *folder, const char **command);

/* The summary of the run.json that lists the file, or NULL. The caller frees it. */
json_t *ht_output_summary_of(const char *path);

/* Whether `path` is a study or a table that a run wrote from simulated data. */
bool ht_output_is_simulated(const char *path);

/* Frees `content`. */
bool ht_output_write(const char *folder, const char *name, GString *content, ht_error *error);

/* Moves those of `names` that the draft holds into the folder, with a run.json that lists them and
 * has the members of `record`. The earlier results go. */
bool ht_output_commit(ht_output *output, const GPtrArray *names, json_t *record, ht_error *error);

#endif
