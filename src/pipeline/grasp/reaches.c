#include "pipeline/grasp/reaches.h"

#include "core/order.h"
#include "datasets/levels.h"
#include "pipeline/grasp/reaching_hand.h"
#include "pipeline/grasp/whole_hand.h"
#include "pipeline/measuring/plan.h"
#include "pipeline/trials/length_unit.h"
#include "pipeline/trials/participants.h"
#include "predict/model.h"
#include "predict/windows.h"
#include "report/wording.h"

typedef struct {
    ht_study_reaches *loaded;
    const ht_grasp_settings *settings;
    const ht_grasp_recipe *known; /* of the model to adapt, or NULL */
    const ht_progress *progress;
    int label_columns[HT_MAX_GRASP_LABELS];
    bool gives_grasps;
    const char *stated_unit;
} loading;

static bool find_labels(loading *job, ht_error *error) {
    const ht_header *header = job->loaded->study->table->header;
    const char *target = job->settings->target;
    g_auto(GStrv) names = NULL;
    if (ht_grasp_target_parse(target, &names) != HT_TARGET_LABELS) {
        if (ht_header_find(header, target) != HT_NO_COLUMN)
            ht_progress_note(job->progress,
                             "--target %s is measured from the samples; for the column '%s' of %s, "
                             "give --target column:%s",
                             target, target, header->path, target);
        return true;
    }
    if (g_strv_length(names) > HT_MAX_GRASP_LABELS)
        return ht_fail_usage(error, "--target takes at most %d columns", HT_MAX_GRASP_LABELS);
    ht_grasp_reaches *reaches = &job->loaded->reaches;
    for (size_t i = 0; names[i]; i++) {
        if (!ht_header_require(header, names[i], &job->label_columns[i], error)) {
            const char *meant = ht_grasp_target_meant(target, header->names);
            if (meant)
                ht_error_set(error, HT_ERROR_INPUT, "'%s' is none of these; did you mean '%s'?",
                             target, meant);
            ht_error_prefix(error, "--target is time, distance, position, posture or a column");
            return false;
        }
        for (size_t earlier = 0; earlier < i; earlier++)
            if (job->label_columns[earlier] == job->label_columns[i])
                return ht_fail_usage(error, "--target names '%s' twice", names[i]);
        reaches->labels[reaches->label_count++].name = header->names[job->label_columns[i]];
    }
    return true;
}

static bool time_reach(const loading *job, ht_grasp_reach *reach, ht_error *error) {
    const ht_trial *trial = &job->loaded->study->trials[reach->row];
    const ht_series *times = reach->recording.series;
    ht_grasp_events events = {trial->onset_seconds, trial->grasp_seconds};
    if (isnan(events.grasp_seconds) && job->gives_grasps)
        return ht_fail(error, "it has no grasp_time");
    double first = times->time_seconds[0], last = times->time_seconds[times->count - 1];
    if (events.grasp_seconds <= times->time_seconds[times->count > 1] ||
        events.grasp_seconds > last + (last - first) / 2)
        return ht_fail(error,
                       "its grasp_time, %g, is not among its samples, which run from %g to %g; "
                       "give it and 't' in seconds, on one clock",
                       events.grasp_seconds, first, last);
    if (isnan(events.onset_seconds + events.grasp_seconds) &&
        !ht_reaching_hand_events(&reach->recording, job->loaded->reaches.skeleton,
                                 &job->settings->front, &events, error))
        return false;
    reach->onset_seconds = events.onset_seconds;
    reach->grasp_seconds = events.grasp_seconds;
    return events.onset_seconds < events.grasp_seconds ||
           ht_fail(error, "its onset_time is not before its grasp_time");
}

static int class_named(const ht_grasp_output *label, const char *name) {
    for (int i = 0; i < label->class_count; i++)
        if (g_str_equal(label->class_names[i], name))
            return i;
    return -1;
}

static bool check_labels(const loading *job, ht_grasp_reach *reach, ht_error *error) {
    const ht_grasp_reaches *reaches = &job->loaded->reaches;
    for (size_t i = 0; i < reaches->label_count; i++) {
        const char *cell = ht_table_cell(reaches->trials, reach->row, job->label_columns[i]);
        if (!*cell)
            return ht_fail(error, "it has no %s", reaches->labels[i].name);
        if (job->known &&
            (reach->classes[i] = class_named(&job->known->target->outputs[i], cell)) < 0)
            return ht_fail(error, "the model does not know the %s '%s'", reaches->labels[i].name,
                           cell);
    }
    return true;
}

/* The copy shares the recording's arrays. */
static ht_series *cut_at(const ht_series *whole, double seconds) {
    ht_series *cut = g_memdup2(whole, sizeof *whole);
    while (cut->count > 1 && cut->time_seconds[cut->count - 1] > seconds)
        cut->count--;
    return cut;
}

static bool add_reach(const loading *job, size_t row, ht_error *error) {
    const ht_study *study = job->loaded->study;
    ht_grasp_reaches *reaches = &job->loaded->reaches;
    ht_grasp_reach reach = {study->trials[row].participant, study->trials[row].trial, row,
                            .recording = *study->recordings[row]};
    if (!ht_trials_object(study->table, row, reaches->skeleton->axes, reach.object, error))
        return false;
    ht_error reason;
    if (!check_labels(job, &reach, &reason) || !time_reach(job, &reach, &reason)) {
        ht_outcome_drop(HT_OUTCOME(job->loaded->outcomes, row), HT_FATE_LEFT_OUT, "%s",
                        reason.message);
        return true;
    }
    reach.recording.series = cut_at(reach.recording.series, reach.grasp_seconds);
    reaches->list[reaches->count++] = reach;
    return true;
}

static bool drop_unusable(const loading *job, ht_error *error) {
    ht_grasp_reaches *reaches = &job->loaded->reaches;
    g_autoptr(ht_grasp_recipe) own = NULL;
    if (!job->known && !(own = ht_grasp_recipe_new(reaches, job->settings, error))) {
        if (error->kind == HT_ERROR_INPUT)
            ht_error_prefix(error, "%s", job->loaded->study->files->samples);
        return false;
    }
    if (own && !job->settings->front.sets && ht_grasp_reaches_begin_late(reaches))
        ht_progress_note(job->progress,
                         "many trials begin within the reach, so the inputs are %s; the usual "
                         "ones need the rest before the onset",
                         own->settings.front.sets);
    size_t kept = 0;
    for (size_t i = 0; i < reaches->count; i++) {
        g_autofree char *problem = ht_grasp_reach_problem(own ? own : job->known, reaches, i);
        if (!problem) {
            reaches->list[kept++] = reaches->list[i];
            continue;
        }
        ht_outcome_drop(HT_OUTCOME(job->loaded->outcomes, reaches->list[i].row), HT_FATE_LEFT_OUT,
                        "%s", problem);
        g_free(reaches->list[i].recording.series);
    }
    reaches->count = kept;
    return true;
}

/* The median over one participant's reaches of how widely the hand moves. */
static double usual_spread(const loading *job, int user) {
    const ht_grasp_reaches *reaches = &job->loaded->reaches;
    g_autofree double *spreads = g_new(double, reaches->count);
    size_t count = 0;
    for (size_t i = 0; i < reaches->count; i++)
        if (reaches->list[i].user == user)
            spreads[count++] = ht_reaching_hand_spread(&reaches->list[i].recording,
                                                       reaches->skeleton, &job->settings->front);
    return sqrt(ht_quantile(spreads, count, 0.5));
}

static bool check_units(const loading *job, const ht_participants *people, ht_error *error) {
    g_autofree double *spreads = g_new(double, people->names->len);
    for (guint user = 0; user < people->names->len; user++)
        spreads[user] = usual_spread(job, (int)user);
    if (ht_participants_check_unit(people, spreads, "usual reach", error))
        return true;
    ht_error_prefix(error, "%s", job->loaded->study->files->samples);
    return false;
}

static bool code_label(const loading *job, const GArray *rows, size_t label, ht_error *error) {
    ht_grasp_reaches *reaches = &job->loaded->reaches;
    if (!ht_levels_check(reaches->trials, rows, job->label_columns[label], true, error))
        return false;
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GArray) codes = g_array_new(FALSE, FALSE, sizeof(int));
    ht_levels_code(reaches->trials, rows, job->label_columns[label], names, codes);
    for (size_t i = 0; i < reaches->count; i++)
        reaches->list[i].classes[label] = g_array_index(codes, int, i);
    ht_grasp_output *output = &reaches->labels[label];
    output->class_count = (int)names->len;
    output->class_names = (const char *const *)g_ptr_array_free(names, FALSE);
    return (output->class_count >= 2 && output->class_count <= HT_MAX_CLASSES) ||
           ht_fail(error,
                   "%s: the column '%s' has %d different values among the trials that can be "
                   "used; name one with 2 to %d",
                   reaches->trials->header->path, output->name, output->class_count,
                   HT_MAX_CLASSES);
}

static bool code_columns(const loading *job, ht_error *error) {
    ht_grasp_reaches *reaches = &job->loaded->reaches;
    g_auto(ht_participants) people = {0};
    if (!ht_participants_number(reaches->trials, job->loaded->outcomes, &people, error))
        return false;
    reaches->user_count = (int)people.names->len;
    for (size_t i = 0; i < reaches->count; i++)
        reaches->list[i].user = g_array_index(people.numbers, int, i);
    for (size_t i = 0; !job->known && i < reaches->label_count; i++)
        if (!code_label(job, people.rows, i, error))
            return false;
    return check_units(job, &people, error);
}

static void give_account(const loading *job) {
    ht_study_reaches *loaded = job->loaded;
    for (guint row = 0; row < loaded->outcomes->len; row++) {
        const ht_outcome *outcome = HT_OUTCOME(loaded->outcomes, row);
        const ht_trial *trial = &loaded->study->trials[row];
        ht_outcome_tell(outcome, job->progress);
        loaded->found_onsets += outcome->fate == HT_FATE_USED && isnan(trial->onset_seconds);
        loaded->found_grasps += outcome->fate == HT_FATE_USED && isnan(trial->grasp_seconds);
    }
    if (loaded->found_onsets || loaded->found_grasps)
        ht_progress_note(job->progress,
                         "%s and %s were found from the motion, since the study "
                         "gives no onset_time or grasp_time for them",
                         ht_counted(loaded->found_onsets, "onset").text,
                         ht_counted(loaded->found_grasps, "grasp").text);
}

static bool keep_participant(const loading *job, const char *participant, ht_error *error) {
    bool is_there = !participant;
    for (guint row = 0; participant && row < job->loaded->outcomes->len; row++) {
        ht_outcome *outcome = HT_OUTCOME(job->loaded->outcomes, row);
        if (g_str_equal(outcome->participant, participant)) {
            is_there = true;
        } else {
            ht_outcome_drop(outcome, HT_FATE_EXCLUDED, "of another participant");
        }
    }
    return is_there || ht_fail(error, "%s has no participant '%s'; check the spelling",
                               job->loaded->study->table->header->path, participant);
}

static bool load_trials(loading *job, const char *participant, ht_error *error) {
    ht_study_reaches *loaded = job->loaded;
    const ht_study *study = loaded->study;
    loaded->reaches = (ht_grasp_reaches){study->table, study->samples->skeleton,
                                         .list = g_new(ht_grasp_reach, study->table->rows)};
    if (!find_labels(job, error))
        return false;
    loaded->outcomes = ht_study_outcomes(study, loaded->reaches.labels[0].name);
    if (!keep_participant(job, participant, error))
        return false;
    for (size_t row = 0; row < study->table->rows; row++)
        job->gives_grasps |= !isnan(study->trials[row].grasp_seconds);
    for (size_t row = 0; row < study->table->rows; row++)
        if (HT_OUTCOME(loaded->outcomes, row)->fate == HT_FATE_USED && !add_reach(job, row, error))
            return false;
    if (loaded->reaches.count > 0 && !drop_unusable(job, error))
        return false;
    give_account(job);
    return loaded->reaches.count > 0 ? code_columns(job, error)
                                     : ht_outcomes_check(loaded->outcomes, error);
}

static ht_study_reaches *load(const char *path, loading job, const char *participant,
                              ht_error *error) {
    g_autoptr(ht_study_reaches) loaded = job.loaded = g_new0(ht_study_reaches, 1);
    g_autoptr(ht_study_files) files = ht_study_files_find(path, error);
    if (files && files->samples)
        ht_whole_hand_advise(files->samples, job.progress);
    loaded->study =
        ht_study_read_joints(path, job.known ? job.known->skeleton : NULL, job.progress, error);
    if (!loaded->study)
        return NULL;
    if (!loaded->study->samples) {
        ht_whole_hand_refuse_videos(loaded->study, error);
        return NULL;
    }
    const char *unit = NULL;
    if (!ht_length_unit_of_samples(loaded->study, job.stated_unit, &unit, error) ||
        !load_trials(&job, participant, error))
        return NULL;
    loaded->reaches.length_unit = unit;
    loaded->reaches.unit_symbol = unit ? ht_length_unit_symbol(unit) : NULL;
    return g_steal_pointer(&loaded);
}

ht_study_reaches *ht_study_reaches_load(const char *path, const ht_settings *settings,
                                        const ht_progress *progress, ht_error *error) {
    ht_grasp_settings grasp = ht_settings_grasp(settings);
    return ht_grasp_settings_check(&grasp, error)
               ? load(path,
                      (loading){.settings = &grasp,
                                .stated_unit = settings->stated_unit,
                                .progress = progress},
                      NULL, error)
               : NULL;
}

ht_study_reaches *ht_study_reaches_load_for(const char *path, const ht_grasp_model *model,
                                            const ht_settings *settings,
                                            const ht_progress *progress, ht_error *error) {
    loading job = {.settings = &model->recipe->settings,
                   .known = model->recipe,
                   .stated_unit = settings->stated_unit,
                   .progress = progress};
    g_autoptr(ht_study_reaches) loaded = load(path, job, settings->grasp.participant, error);
    return loaded && ht_length_unit_check(model->length_unit, loaded->reaches.length_unit, false,
                                          path, progress, error)
               ? g_steal_pointer(&loaded)
               : NULL;
}

void ht_study_reaches_free(ht_study_reaches *loaded) {
    for (size_t i = 0; i < loaded->reaches.count; i++)
        g_free(loaded->reaches.list[i].recording.series);
    for (size_t i = 0; i < loaded->reaches.label_count; i++)
        g_free((void *)loaded->reaches.labels[i].class_names);
    g_free(loaded->reaches.list);
    g_clear_pointer(&loaded->outcomes, g_array_unref);
    g_clear_pointer(&loaded->study, ht_study_free);
    g_free(loaded);
}
