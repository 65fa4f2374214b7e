#include "pipeline/target/study.h"

#include "pipeline/measuring/plan.h"
#include "pipeline/target/checks.h"
#include "pipeline/target/columns.h"

/* One trial, while it is read. */
typedef struct {
    const ht_aim_trials *trials;
    const ht_recording *recording;
    ht_aim_trial trial;
    bool lacks_radius, has_met_origin;
    size_t first;   /* the first sample with a target */
    double seconds; /* of the selection, on the samples' clock; NaN if it is not given */
} reading;

static double time_at(const reading *job, size_t index) {
    return job->recording->series->time_seconds[index];
}

static ht_target_sample sample_at(reading *job, size_t index) {
    const ht_aim_history *history = &job->trial.history;
    ht_target_sample sample = ht_aim_sample_of(
        time_at(job, index), job->recording->joints + index * job->trials->skeleton->count,
        history->targets, history->target_count);
    if (job->trials->origin_is_absent)
        job->has_met_origin |= ht_aim_drop_at_origin(history->targets, history->target_count);
    return sample;
}

static const char *name_of(const reading *job, int target) {
    return job->trials->skeleton->joints[2 + target].name;
}

/* "target2", "target_2" and "2" name the same. */
static const char *without_stem(const char *name) {
    name += g_str_has_prefix(name, HT_TARGET_STEM) ? strlen(HT_TARGET_STEM) : 0;
    return name + (*name == '_');
}

/* An unknown name fails the study: if targets are counted from 0, the other rows are wrong too. */
static bool find_chosen(reading *job, const ht_table *table, const char *cell, ht_error *error) {
    g_autofree char *key = ht_column_key(cell);
    if (g_str_has_suffix(key, ".0")) /* as a column of numbers with gaps is often saved */
        key[strlen(key) - 2] = '\0';
    for (int i = 0; i < job->trials->skeleton->count - 2; i++)
        if (g_str_equal(without_stem(key), without_stem(name_of(job, i)))) {
            job->trial.chosen = i;
            return true;
        }
    return ht_fail_at(error, table->header, ht_table_line(table, job->trial.row),
                      ": chosen is '%s', and the samples have no such target; name one as their "
                      "columns do, such as %s, or leave it empty for a miss",
                      cell, name_of(job, 0));
}

/* Follows the trial to its given selection. `touch` is when the hand is first inside a target, and
 * `loss` when the chosen one goes for good; each is NaN for never. */
static bool follow(reading *job, double *touch, double *loss, ht_error *error) {
    size_t count = job->recording->series->count;
    int targets = job->trial.history.target_count;
    bool has_chosen = false;
    job->first = count;
    *touch = *loss = NAN;
    for (size_t i = 0; i < count && isnan(*touch) && !(time_at(job, i) > job->seconds); i++) {
        ht_target_sample sample = sample_at(job, i);
        job->first = ht_aim_has_target(&sample, targets) ? MIN(job->first, i) : job->first;
        if (job->first < count && ht_aim_is_bad_turn(&sample))
            return ht_fail(error,
                           "at t = %g, head_qx to head_qw are a zero quaternion, or one not of "
                           "length 1; leave them empty where the head was not tracked",
                           sample.time_seconds);
        *touch = ht_aim_touched(&sample, targets) >= 0 ? sample.time_seconds : NAN;
        bool is_there = ht_target_is_there(&sample.targets[job->trial.chosen]);
        *loss = is_there ? NAN : fmin(*loss, sample.time_seconds);
        has_chosen |= is_there;
    }
    return has_chosen ||
           ht_fail(error,
                   "the chosen %s has no position before the selection; check chosen, "
                   "and that selection_time is on the clock of 't'",
                   name_of(job, job->trial.chosen));
}

/* The selection is the earliest sign of it, since a logged time may be the end of the trial. */
static bool find_times(reading *job, ht_error *error) {
    size_t count = job->recording->series->count;
    double touch, loss;
    if (!follow(job, &touch, &loss, error))
        return false;
    double start = time_at(job, job->first), last = time_at(job, count - 1);
    if (job->seconds > last + (last - start) / 2)
        return ht_fail(error,
                       "its selection_time, %g, is long after its last sample, at %g; give both in "
                       "seconds, on one clock",
                       job->seconds, last);
    if (touch == start)
        return ht_fail(error, "the hand is inside a target as it appears; give radii and positions "
                              "in one unit");
    job->trial.selection_seconds = fmin(fmin(job->seconds, touch), loss) - start;
    if (isnan(job->seconds) && isnan(touch))
        return ht_fail(error, "it has no selection_time, and the hand is never within a target's "
                              "radius; give the time");
    return job->trial.selection_seconds <= HT_AIM_MOST_SECONDS ||
           ht_fail(error, "the selection comes after more than %d seconds; give 't' in seconds",
                   HT_AIM_MOST_SECONDS);
}

/* Along the axis on which the targets appeared furthest apart. */
static void find_places(reading *job) {
    const ht_target_sphere *targets = sample_at(job, job->first).targets;
    int count = job->trial.history.target_count, widest = 0;
    double widths[HT_MAX_AXES];
    for (int axis = 0; axis < HT_MAX_AXES; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (int i = 0; i < count; i++) {
            low = fmin(low, targets[i].position[axis]);
            high = fmax(high, targets[i].position[axis]);
        }
        widths[axis] = high - low;
        widest = widths[axis] > widths[widest] ? axis : widest;
    }
    job->trial.places = g_new0(int, count);
    for (int i = 0; i < count; i++)
        for (int other = 0; other < count; other++)
            job->trial.places[i] += targets[other].position[widest] < targets[i].position[widest];
}

static bool fill_bins(reading *job, ht_aim_habit *habit, ht_error *error) {
    ht_aim_history *history = &job->trial.history;
    const ht_aim_settings *settings = &job->trials->settings;
    int forward = ht_signed_axis_find(settings->forward), count = history->target_count;
    history->rows = MAX(ht_aim_bin_at(job->trial.selection_seconds - settings->margin_seconds), 0);
    history->bins = g_new0(ht_aim_bin, (size_t)history->rows * count);
    for (size_t i = job->first; i < job->recording->series->count; i++) {
        int bin = ht_aim_bin_at(time_at(job, i) - time_at(job, job->first));
        if (bin >= history->rows)
            break;
        ht_target_sample sample = sample_at(job, i);
        for (int target = 0; target < count; target++) {
            job->lacks_radius |=
                ht_target_is_there(&sample.targets[target]) && !(sample.targets[target].radius > 0);
            if (job->lacks_radius && settings->cues & HT_CUE_RADII)
                return ht_fail(error, "it has no %s_radius; give it, or --cues without radii",
                               name_of(job, target));
        }
        ht_aim_add(ht_aim_row(history, bin), count, &sample, forward,
                   i > job->first ? time_at(job, i) - time_at(job, i - 1) : 0);
        ht_aim_habit_add(habit, &sample, job->trial.chosen);
    }
    return true;
}

static void clear_trial(ht_aim_trial *trial) {
    g_free(trial->history.bins);
    g_free(trial->history.targets);
    g_free(trial->places);
}

static void read_trial(ht_aim_study *loaded, reading *job, ht_aim_habit *habit) {
    ht_outcome *outcome = HT_OUTCOME(loaded->outcomes, job->trial.row);
    ht_error cause;
    if (!*outcome->condition)
        ht_outcome_drop(outcome, HT_FATE_LEFT_OUT, "no target was chosen");
    else if (!find_times(job, &cause) || !fill_bins(job, habit, &cause))
        ht_outcome_drop(outcome, HT_FATE_FAILED, "%s", cause.message);
    else if (job->trial.history.rows == 0)
        ht_outcome_drop(outcome, HT_FATE_LEFT_OUT,
                        "its selection comes within --selection-margin of the targets' appearance");
    else if (habit->samples == 0)
        ht_outcome_drop(outcome, HT_FATE_LEFT_OUT,
                        "no row has the head, the hand and the chosen target");
    if (outcome->fate != HT_FATE_USED) {
        clear_trial(&job->trial);
        return;
    }
    find_places(job);
    loaded->trials.has_radii &= !job->lacks_radius;
    loaded->trials.list[loaded->trials.count++] = job->trial;
}

static bool read_choice(const ht_aim_study *loaded, size_t row, reading *job, ht_error *error) {
    const ht_table *table = loaded->study->table;
    *job = (reading){&loaded->trials, loaded->study->recordings[row], .trial.row = row};
    const char *chosen = HT_OUTCOME(loaded->outcomes, row)->condition;
    return (!*chosen || find_chosen(job, table, chosen, error)) &&
           ht_table_number(table, row, ht_header_find(table->header, "selection_time"),
                           &job->seconds, error);
}

static bool is_chosen_at_origin(const reading *job) {
    const ht_joint_sample *chosen = job->recording->joints + 2 + job->trial.chosen;
    for (size_t i = 0; i < job->recording->series->count && !(time_at(job, i) >= job->seconds); i++)
        if (ht_aim_is_origin(chosen[i * job->trials->skeleton->count].position))
            return true;
    return false;
}

/* Loggers write zeros for an unused target. Only a choice shows that one can really be there. */
static bool settle_origin(ht_aim_study *loaded, ht_error *error) {
    loaded->trials.origin_is_absent = true;
    for (size_t row = 0; row < loaded->study->table->rows; row++) {
        const ht_outcome *outcome = HT_OUTCOME(loaded->outcomes, row);
        if (outcome->fate != HT_FATE_USED || !*outcome->condition)
            continue;
        reading job;
        if (!read_choice(loaded, row, &job, error))
            return false;
        loaded->trials.origin_is_absent &= !is_chosen_at_origin(&job);
    }
    return true;
}

static bool read_row(ht_aim_study *loaded, size_t row, ht_aim_habit *habit, ht_error *error) {
    int count = loaded->trials.skeleton->count - 2;
    g_autofree ht_target_sphere *targets = g_new(ht_target_sphere, count);
    reading job;
    if (!read_choice(loaded, row, &job, error) ||
        !ht_aim_read_radii(loaded->study->table, row, loaded->trials.skeleton, targets, error))
        return false;
    job.trial.history =
        (ht_aim_history){.targets = g_steal_pointer(&targets), .target_count = count};
    *habit = (ht_aim_habit){0};
    read_trial(loaded, &job, habit);
    loaded->has_met_origin |= job.has_met_origin;
    return true;
}

static bool code_users(ht_aim_study *loaded, const ht_aim_habit *habits, ht_error *error) {
    ht_aim_trials *trials = &loaded->trials;
    g_auto(ht_participants) people = {0};
    if (!ht_participants_number(loaded->study->table, loaded->outcomes, &people, error))
        return false;
    trials->user_count = (int)people.names->len;
    for (size_t i = 0; i < trials->count; i++)
        trials->list[i].user = g_array_index(people.numbers, int, i);
    if (ht_aim_check_habits(trials, habits, &people, error))
        return true;
    ht_error_prefix(error, "%s", loaded->study->files->samples);
    return false;
}

static bool settle_cues(ht_aim_study *loaded, const ht_progress *progress, ht_error *error) {
    const ht_header *header = loaded->study->table->header;
    ht_aim_trials *trials = &loaded->trials;
    bool has_column = false;
    for (int i = 0; i < trials->skeleton->count - 2; i++) {
        g_autofree char *name = ht_radius_column(trials->skeleton, i);
        has_column |= ht_header_find(header, name) != HT_NO_COLUMN;
    }
    unsigned *cues = &trials->settings.cues;
    g_autofree char *first = ht_radius_column(trials->skeleton, 0);
    if (!*cues && !has_column)
        ht_progress_note(progress, "%s has no column such as %s, so radii are not used",
                         header->path, first);
    if (!*cues)
        *cues = HT_CUE_ALIGNMENT | HT_CUE_DISTANCE | (has_column ? HT_CUE_RADII : 0);
    trials->has_radii = has_column;
    int column;
    return ht_header_require(header, "chosen", &column, error) &&
           (has_column || !(*cues & HT_CUE_RADII) ||
            ht_header_require(header, first, &column, error)) &&
           (has_column || ht_header_require(header, "selection_time", &column, error));
}

static ht_study *read_study(const char *path, const ht_progress *progress, ht_error *error) {
    g_autoptr(ht_study_files) files = ht_study_files_find(path, error);
    if (files && (!files->samples || !files->trials))
        ht_error_set(
            error, HT_ERROR_INPUT,
            "%s: name a folder with both trials.csv and samples.csv; docs/targets.md shows "
            "their columns",
            path);
    if (!files || !files->samples || !files->trials)
        return NULL;
    g_autoptr(ht_sample_stream) peek = ht_sample_stream_open(files->samples, NULL, error);
    g_autoptr(ht_skeleton) wanted =
        peek ? ht_aim_skeleton_of(ht_sample_stream_header(peek), error) : NULL;
    return wanted ? ht_study_read_joints(path, wanted, progress, error) : NULL;
}

ht_aim_study *ht_aim_study_load(const char *path, const ht_settings *settings,
                                const ht_progress *progress, ht_error *error) {
    const double *window = settings->aim.window_seconds;
    if (!isnan(window[0]) && ht_aim_bin_at(window[1]) <= ht_aim_bin_at(window[0])) {
        ht_error_set(error, HT_ERROR_USAGE,
                     "--target-window must end at least 0.05 s after it starts");
        return NULL;
    }
    g_autoptr(ht_aim_study) loaded = g_new0(ht_aim_study, 1);
    const ht_study *study = loaded->study = read_study(path, progress, error);
    if (!study)
        return NULL;
    loaded->trials = (ht_aim_trials){g_new(ht_aim_trial, study->table->rows),
                                     .skeleton = study->samples->skeleton,
                                     .settings = settings->aim, .work = settings->work};
    if (!settle_cues(loaded, progress, error))
        return NULL;
    loaded->outcomes = ht_study_outcomes(study, "chosen");
    if (!settle_origin(loaded, error))
        return NULL;
    g_autofree ht_aim_habit *habits = g_new(ht_aim_habit, study->table->rows);
    for (size_t row = 0; row < study->table->rows; row++) {
        const ht_outcome *outcome = HT_OUTCOME(loaded->outcomes, row);
        if (outcome->fate == HT_FATE_USED &&
            !read_row(loaded, row, &habits[loaded->trials.count], error))
            return NULL;
        ht_outcome_tell(outcome, progress);
    }
    if (loaded->has_met_origin)
        ht_aim_note_origin(study->files->samples, progress);
    bool is_sound = loaded->trials.count ? code_users(loaded, habits, error)
                                         : ht_outcomes_check(loaded->outcomes, error);
    return is_sound ? g_steal_pointer(&loaded) : NULL;
}

void ht_aim_study_free(ht_aim_study *loaded) {
    for (size_t i = 0; i < loaded->trials.count; i++)
        clear_trial(&loaded->trials.list[i]);
    g_free(loaded->trials.list);
    g_clear_pointer(&loaded->outcomes, g_array_unref);
    g_clear_pointer(&loaded->study, ht_study_free);
    g_free(loaded);
}
