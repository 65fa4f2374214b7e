#include "pipeline/effort/endurance.h"

#include "core/memory.h"
#include "core/order.h"
#include "core/parallel.h"
#include "datasets/writer.h"
#include "filters/window.h"
#include "geometry/calibration.h"
#include "kinematics/vectors.h"
#include "pipeline/effort/arms.h"
#include "pipeline/trials/length_unit.h"
#include "pipeline/trials/trial_tables.h"

static const char *const COLUMNS[] = {"torque", "endurance", "consumed"};

/* From a small child's to a giant's, with markers on the skin. Other units lie far outside. */
static const double SHORTEST_METRES = 0.1, LONGEST_METRES = 0.8;

typedef struct {
    bool is_wanted, is_off_scale;
    char *problem;
    ht_body body;
    ht_series *centre;
    ht_motion *motion;
    vector elbow_way; /* its mean direction from the shoulder */
    double torque, seconds;
} arm_trial;

typedef struct {
    const ht_study *study;
    const ht_settings *settings;
    const ht_progress *progress;
    ht_smooth_settings smoothing;
    ht_arm arm;
    double metres_per_unit, window_ms;
    arm_trial *trials;
} arm_job;

static void arm_job_clear(arm_job *job) {
    for (size_t row = 0; job->trials && row < job->study->table->rows; row++) {
        g_free(job->trials[row].problem);
        ht_series_free(job->trials[row].centre);
        ht_motion_free(job->trials[row].motion);
    }
    g_free(job->trials);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(arm_job, arm_job_clear)

static bool check_study(arm_job *job, ht_error *error) {
    const ht_study *study = job->study;
    if (!study->samples)
        return ht_fail(error,
                       "%s: has videos and no samples; endurance needs the shoulder, elbow and "
                       "hand in 3D, in a samples.csv",
                       study->files->path);
    const char *path = study->files->samples, *unit = NULL;
    if (!ht_arm_find(study->samples->skeleton, job->settings->endurance.arm, &job->arm, error)) {
        ht_error_prefix(error, "%s", path);
        return false;
    }
    /* Trials that failed have no depth either. */
    const ht_recording *first = study->samples->recordings->pdata[0];
    if (study->samples->skeleton->axes < 3)
        return first->problem
                   ? ht_fail(error, "%s", first->problem)
                   : ht_fail(error, "%s: is in 2D; the torque needs a column _z for each joint",
                             path);
    if (!ht_length_unit_of_samples(study, job->settings->stated_unit, &unit, error))
        return false;
    job->metres_per_unit = unit ? ht_metres_per_unit(unit) : 1;
    if (job->metres_per_unit == 0)
        return ht_fail(error, "%s: is in %s; endurance needs m, cm or mm", path, unit);
    for (size_t i = 0; i < G_N_ELEMENTS(COLUMNS); i++)
        if (ht_header_find(study->table->header, COLUMNS[i]) != HT_NO_COLUMN)
            return ht_fail(error, "%s: already has a column '%s'; rename it",
                           study->table->header->path, COLUMNS[i]);
    return true;
}

static bool plan_trials(arm_job *job, ht_error *error) {
    const ht_study *study = job->study;
    bool is_assumed = false;
    job->trials = g_new0(arm_trial, study->table->rows);
    for (size_t row = 0; row < study->table->rows; row++) {
        arm_trial *trial = &job->trials[row];
        trial->is_wanted = !study->trials[row].excluded;
        if (trial->is_wanted && !ht_body_of_row(study->table, row, &job->settings->endurance,
                                                &trial->body, &is_assumed, error))
            return false;
        const ht_recording *recording = study->recordings[row];
        trial->problem = g_strdup(recording ? recording->problem : "it has no samples");
    }
    if (is_assumed)
        ht_progress_note(job->progress, "the measures that were not given are a male body's; "
                                        "choose with --body, or a column 'body' in trials.csv");
    return true;
}

static bool is_usable(const arm_trial *trial) {
    return trial->is_wanted && !trial->problem;
}

static vector from_shoulder(const arm_job *job, const ht_joint_sample *joints, int joint) {
    return scaled(
        between(vector_of(joints[job->arm.shoulder].position), vector_of(joints[joint].position)),
        job->metres_per_unit);
}

static vector hand_point(const arm_job *job, const ht_joint_sample *joints) {
    vector hand = from_shoulder(job, joints, job->arm.hand);
    if (job->arm.wrist < 0)
        return hand;
    vector wrist = from_shoulder(job, joints, job->arm.wrist);
    return moved(wrist, between(wrist, hand), HT_HAND_CENTRE_SHARE);
}

static void check_scale(arm_trial *trial, double upper, double lower) {
    trial->is_off_scale =
        fmin(upper, lower) < SHORTEST_METRES || fmax(upper, lower) > LONGEST_METRES;
    if (trial->is_off_scale)
        trial->problem = g_strdup_printf(
            "the elbow would be %.3g m from the shoulder and %.3g m from the hand, so these are "
            "not an arm's joints in metres; check --arm, and state cm or mm with --length-unit",
            upper, lower);
    else if (isnan(upper))
        trial->problem = g_strdup("no sample has all the arm's joints");
}

static void find_centre(void *context, size_t row, G_GNUC_UNUSED int worker) {
    const arm_job *job = context;
    arm_trial *trial = &job->trials[row];
    if (!is_usable(trial))
        return;
    const ht_recording *recording = job->study->recordings[row];
    size_t count = recording->series->count, seen = 0;
    g_autofree double *uppers = ht_doubles_new(count), *lowers = ht_doubles_new(count);
    trial->centre = ht_series_new(count, 3);
    for (size_t i = 0; i < count; i++) {
        const ht_joint_sample *joints =
            recording->joints + i * job->study->samples->skeleton->count;
        vector elbow = from_shoulder(job, joints, job->arm.elbow), hand = hand_point(job, joints);
        double centre[3];
        vector_store(centre, ht_arm_centre(&trial->body, elbow, hand));
        trial->centre->time_seconds[i] = recording->series->time_seconds[i];
        for (int axis = 0; axis < 3; axis++)
            trial->centre->position[axis][i] = centre[axis];
        if (isnan(centre[0]))
            continue;
        trial->elbow_way = moved(trial->elbow_way, direction(elbow), 1 / (double)count);
        uppers[seen] = length(elbow);
        lowers[seen++] = length(between(elbow, hand));
    }
    check_scale(trial, ht_quantile(uppers, seen, 0.5), ht_quantile(lowers, seen, 0.5));
}

/* Fails with the first trial's problem if none is left, or if the unit is wrong for most. */
static bool check_trials(const arm_job *job, ht_error *error) {
    size_t usable = 0, off_scale = 0;
    const arm_trial *first = NULL;
    for (size_t row = 0; row < job->study->table->rows; row++) {
        const arm_trial *trial = &job->trials[row];
        usable += is_usable(trial);
        if ((trial->is_off_scale && off_scale++ == 0) ||
            (!first && trial->is_wanted && trial->problem))
            first = trial;
    }
    return usable > off_scale || ht_fail(error, "%s: %s", job->study->files->samples,
                                         first ? first->problem : "every trial is excluded");
}

/* Elbows hang below shoulders in most work. An arm may also be held level or raised, so this can
 * be no refusal. */
static void doubt_vertical(const arm_job *job) {
    vector sum = {0};
    double count = 0, way[3];
    for (size_t row = 0; row < job->study->table->rows; row++)
        if (is_usable(&job->trials[row]))
            sum = moved(sum, job->trials[row].elbow_way, 1), count++;
    vector_store(way, scaled(sum, 1 / count));
    ht_vertical up = ht_vertical_of(job->settings->up);
    int main_axis = 0;
    for (int axis = 1; axis < 3; axis++)
        main_axis = fabs(way[axis]) > fabs(way[main_axis]) ? axis : main_axis;
    double rise = way[up.axis] * up.sign;
    if (fabs(way[main_axis]) > 0.5 && rise > (job->settings->up ? -0.3 : -fabs(way[main_axis])))
        ht_progress_note(
            job->progress,
            "with %s up, the upper arm is mostly level or raised; if it really hung down, "
            "the torques are wrong and you need --up %s%s",
            up.name, way[main_axis] > 0 ? "-" : "", HT_AXIS_NAMES[main_axis]);
}

static void smooth_centre(void *context, size_t row, G_GNUC_UNUSED int worker) {
    const arm_job *job = context;
    arm_trial *trial = &job->trials[row];
    ht_error error;
    if (!is_usable(trial))
        return;
    trial->motion = ht_smooth(trial->centre, &job->smoothing);
    if (trial->motion->step_seconds > 0.5)
        trial->problem = g_strdup_printf("its samples are %g s apart, too far to follow an arm; "
                                         "give 't' in seconds",
                                         trial->motion->step_seconds);
    else if (!(trial->motion->step_seconds > 0))
        trial->problem = g_strdup("it has no two samples at different times");
    else if (!ht_smooth_check_rate(&job->smoothing, trial->motion, &error))
        trial->problem = g_strdup(error.message);
}

/* Each window is the same for all trials, so that no condition is smoothed more than another. */
static void smooth_trials(arm_job *job) {
    size_t rows = job->study->table->rows, count = 0;
    int threads = job->settings->work.threads;
    g_autoptr(GPtrArray) centres = g_ptr_array_new();
    for (size_t row = 0; row < rows; row++)
        if (is_usable(&job->trials[row]))
            g_ptr_array_add(centres, job->trials[row].centre);
    ht_window_choose(&job->smoothing, (const ht_series *const *)centres->pdata, centres->len,
                     threads, job->progress);
    ht_parallel_for(rows, threads, smooth_centre, job);
    g_autofree double *windows = g_new(double, rows);
    for (size_t row = 0; row < rows; row++)
        if (is_usable(&job->trials[row]))
            windows[count++] = ht_acceleration_window_ms(job->trials[row].motion);
    job->window_ms = job->settings->endurance.window_ms;
    if (!isnan(job->window_ms) || count == 0)
        return;
    job->window_ms = round(ht_quantile(windows, count, 0.5));
    ht_progress_note(job->progress, "acceleration is taken over %g ms (--acceleration-window)",
                     job->window_ms);
}

static void measure_trial(void *context, size_t row, G_GNUC_UNUSED int worker) {
    const arm_job *job = context;
    arm_trial *trial = &job->trials[row];
    if (!is_usable(trial))
        return;
    const ht_trial *given = &job->study->trials[row];
    const ht_motion *motion = trial->motion;
    double first = motion->time_seconds[0], last = motion->time_seconds[motion->count - 1];
    double from = isnan(given->onset_seconds) ? first : given->onset_seconds;
    double to = isnan(given->offset_seconds) ? last : given->offset_seconds;
    ht_error error;
    trial->seconds = to - from;
    if (from >= to || from < first - motion->step_seconds || to > last + motion->step_seconds)
        trial->problem = g_strdup_printf("its onset_time and offset_time must lie in that order "
                                         "among its samples, from %g to %g s",
                                         first, last);
    else if (!ht_mean_torque(&trial->body, motion, ht_vertical_of(job->settings->up),
                             job->window_ms, from, to, &trial->torque, &error))
        trial->problem = g_strdup(error.message);
}

static void append_figures(GString *csv, const arm_trial *trial) {
    double torque = trial->problem ? NAN : trial->torque;
    double endurance = trial->problem ? NAN : ht_endurance_seconds(&trial->body, torque);
    ht_csv_number(csv, torque);
    if (isinf(endurance))
        ht_csv_text(csv, "Inf");
    else
        ht_csv_number(csv, endurance);
    ht_csv_number(csv, 100 * trial->seconds / endurance);
}

static GString *make_table(const arm_job *job, size_t *unmeasured) {
    const ht_table *table = job->study->table;
    GString *csv = g_string_new(NULL);
    ht_append_trial_names(csv, table->header);
    for (size_t i = 0; i < G_N_ELEMENTS(COLUMNS); i++)
        ht_csv_text(csv, COLUMNS[i]);
    ht_csv_end_row(csv);
    for (size_t row = 0; row < table->rows; row++) {
        const arm_trial *trial = &job->trials[row];
        if (!trial->is_wanted)
            continue;
        ht_append_trial_cells(csv, table, row);
        append_figures(csv, trial);
        ht_csv_end_row(csv);
        if (trial->problem)
            ht_progress_note(job->progress, "participant '%s', trial '%s': %s",
                             job->study->trials[row].participant, job->study->trials[row].trial,
                             trial->problem);
        *unmeasured += trial->problem != NULL;
    }
    return csv;
}

GString *ht_endurance_table(const ht_study *study, const ht_settings *settings,
                            const ht_progress *progress, size_t *unmeasured, ht_error *error) {
    g_auto(arm_job) job = {study, settings, progress, .smoothing = settings->smoothing};
    if (!check_study(&job, error) || !plan_trials(&job, error))
        return NULL;
    ht_parallel_for(study->table->rows, settings->work.threads, find_centre, &job);
    if (!check_trials(&job, error))
        return NULL;
    doubt_vertical(&job);
    smooth_trials(&job);
    ht_parallel_for(study->table->rows, settings->work.threads, measure_trial, &job);
    *unmeasured = 0;
    return check_trials(&job, error) ? make_table(&job, unmeasured) : NULL;
}
