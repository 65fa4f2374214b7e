#include "pipeline/cameras/cameras.h"

#include "pipeline/tracking/cache.h"
#include "pipeline/tracking/starts.h"
#include "pipeline/tracking/trial.h"
#include "pipeline/tracking/workers.h"
#include "pipeline/trials/edits.h"
#include "pipeline/trials/length_unit.h"

/* No hand reaches further; an object there is given in pixels or millimetres. */
static const double FARTHEST_OBJECT_METRES = 10;

typedef struct {
    const ht_study *study;
    const ht_settings *settings;
    int column;               /* of calibrations, or HT_NO_COLUMN */
    GHashTable *calibrations; /* by path */
    const ht_outcome *first;  /* the trial that all others must be like */
} planning;

static bool is_file_name(const ht_study *study, const char *cell) {
    g_autofree char *path = ht_cell_path(study->files->folder, cell);
    if (!path)
        return false;
    /* Videos are often kept in folders that are named after a label, such as pre and post. */
    g_autofree char *first_camera = g_build_filename(path, "c0.dat", NULL);
    return g_regex_match_simple("\\.(json|ya?ml|xml|csv|dat)$", cell, G_REGEX_CASELESS, 0) ||
           g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           g_file_test(first_camera, G_FILE_TEST_EXISTS);
}

/* A column of that name which names no file at all is a label. */
static int find_column(const ht_study *study) {
    int column = ht_header_find(study->table->header, "calibration");
    for (size_t row = 0; row < study->table->rows; row++)
        if (is_file_name(study, ht_table_cell(study->table, row, column)))
            return column;
    return HT_NO_COLUMN;
}

static ht_calibration *load(const planning *plan, const char *path, ht_error *error) {
    if (!g_hash_table_contains(plan->calibrations, path)) {
        g_autoptr(ht_calibration) read = ht_calibration_read(path, error);
        if (!read)
            return NULL;
        ht_calibration_to_metres(read);
        g_hash_table_insert(plan->calibrations, (char *)path, g_rc_box_dup(sizeof *read, read));
    }
    return g_rc_box_acquire(g_hash_table_lookup(plan->calibrations, path));
}

static void add_views(const ht_study *study, size_t row, ht_outcome *trial) {
    for (int view = 0; view < study->further_views; view++) {
        const ht_trial *given = &study->further[(size_t)view * study->table->rows + row];
        ht_outcome clip = {trial->participant, trial->trial, given->video_name,
                           trial->condition,   trial->line,  trial->line_word,
                           .given = given};
        ht_edits_plan(given, trial);
        if (given->video_path)
            g_array_append_val(trial->placing->further, clip);
    }
}

static bool choose_camera(const ht_table *table, size_t row, ht_outcome *trial, int view,
                          ht_error *error) {
    ht_outcome *clip = ht_view_at(trial, view);
    ht_placement *facts = &trial->placing->facts;
    int column = ht_view_column(table->header, "camera", clip->given->view);
    const ht_camera *camera = clip->camera = ht_calibration_camera(
        facts->calibration, ht_table_cell(table, row, column), clip->given->view, error);
    if (!camera)
        return false;
    facts->views[view] = (ht_placed_view){
        camera, .clock = {.offset_seconds = view ? clip->given->clock_offset_seconds : 0}};
    for (int earlier = 0; earlier < view; earlier++)
        if (facts->views[earlier].camera == camera)
            return ht_fail(error,
                           "two views are both camera %s; name each view's own in the columns "
                           "camera, camera_2 and so on",
                           camera->name);
    if (camera->kind == HT_CAMERA_LENS)
        return ht_fail(error,
                       "camera %s is only a lens, which measures nothing; go on with 'handtrace "
                       "calibrate plane', 'rig' or 'points'",
                       camera->name);
    return facts->view_count == 1 || !ht_camera_is_flat(camera) ||
           ht_fail(error,
                   "camera %s has only a scale or a plane, so it cannot be joined with another "
                   "view; use 'handtrace calibrate rig' or 'points', or remove video_2",
                   camera->name);
}

/* A missing view is one trial's trouble, unless the study has no second view at all. */
static bool choose_cameras(const ht_study *study, size_t row, ht_outcome *trial, ht_error *error) {
    int count = trial->placing->facts.view_count = ht_view_count(trial);
    for (int view = 0; view < count; view++)
        if (!choose_camera(study->table, row, trial, view, error))
            return false;
    if (count > 1 || ht_camera_is_flat(trial->camera))
        return true;
    ht_outcome_drop(trial, HT_FATE_FAILED,
                    "%s: %s %zu names only one video, and camera %s needs a second view to give "
                    "positions; fill in video_2, or exclude the trial",
                    study->table->header->path, trial->line_word, trial->line, trial->camera->name);
    return study->further_views > 0 ||
           ht_fail(error,
                   "camera %s needs a second view to give positions; add a column video_2, or for "
                   "one view use 'handtrace calibrate scale' or 'plane'",
                   trial->camera->name);
}

static bool check_alike(const ht_outcome *trial, const ht_outcome *first, ht_error *error) {
    const ht_placing *own = trial->placing, *other = first->placing;
    const char *trouble = NULL, *remedy = NULL;
    if ((ht_view_count(trial) > 1) != (ht_view_count(first) > 1)) {
        trouble = "gives another number of dimensions than";
        remedy = "make two studies of them";
    } else if (own->calibration == other->calibration) {
        return true;
    } else if (ht_length_unit_of(own->calibration) != ht_length_unit_of(other->calibration)) {
        trouble = "is not known to have the same unit as";
        remedy = "give each file its \"unit\"";
    } else if (own->calibration->has_screen != other->calibration->has_screen) {
        trouble = "differs in being tied to a screen from";
        remedy = "use 'handtrace calibrate screen' on both";
    }
    return !trouble ||
           ht_fail(error, "%s %s of %s %zu, so their trials cannot be pooled; %s", trouble,
                   other->calibration_path, first->line_word, first->line, remedy);
}

static bool check_object(const ht_table *table, size_t row, ht_error *error) {
    for (int axis = 0; axis < HT_MAX_AXES; axis++) {
        g_autofree char *name = ht_joint_column("object", HT_AXIS_NAMES[axis]);
        double place = NAN;
        ht_error is_label;
        if (ht_table_number(table, row, ht_header_find(table->header, name), &place, &is_label) &&
            fabs(place) > FARTHEST_OBJECT_METRES)
            return ht_fail_at(error, table->header, ht_table_line(table, row),
                              ": %s is %g, but in a calibrated study it is read as metres, in the "
                              "calibration's frame; convert the object's columns, or rename them",
                              name, place);
    }
    return true;
}

static bool plan_trial(planning *plan, size_t row, ht_outcome *trial, ht_error *error) {
    const ht_table *table = plan->study->table;
    const char *cell = ht_table_cell(table, row, plan->column);
    g_autofree char *own_path = ht_cell_path(plan->study->files->folder, cell);
    const char *path = own_path ? g_intern_string(own_path) : plan->settings->calibration;
    /* The views come first, so that a dry run checks their videos whatever fails here. */
    trial->placing = g_rc_box_new(ht_placing);
    *trial->placing = (ht_placing){NULL, path, ht_outcomes_new(0),
                                   .facts = {own_path ? cell : path, .sharing_trials = 1,
                                             .median_reprojection_px = NAN, .bone_spread = NAN}};
    add_views(plan->study, row, trial);
    if (!path)
        return ht_fail_at(error, table->header, trial->line,
                          " names no calibration, so its pixels could not be pooled with the "
                          "others' lengths; name one there or with --calibration, or exclude it");
    ht_calibration *calibration = load(plan, path, error);
    if (!calibration)
        return false;
    trial->placing->facts.calibration = trial->placing->calibration = calibration;
    if (!choose_cameras(plan->study, row, trial, error) ||
        (trial->fate == HT_FATE_USED && plan->first && !check_alike(trial, plan->first, error))) {
        ht_error_prefix(error, "%s: %s %zu: %s", table->header->path, trial->line_word, trial->line,
                        path);
        return false;
    }
    if (!plan->first && trial->fate == HT_FATE_USED)
        plan->first = trial;
    return calibration->metres_per_unit == 0 ||
           !ht_features_are_extended(&plan->settings->features) || check_object(table, row, error);
}

/* Values from before the study was calibrated would be pixels. */
static void note_lengths(ht_settings *settings, const ht_progress *progress) {
    static const char *const names[] = {"threshold-speed", "least-distance", "split-home",
                                        "cluster-radius", "cluster-detail"};
    ht_setting_groups groups = ht_settings_groups(settings, HT_STAGES_ALL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        void *own = NULL;
        const ht_option *option = ht_options_find(groups.list, names[i], &own);
        g_autofree char *value = ht_option_format(option, own);
        if (value && !g_str_equal(value, "auto"))
            ht_progress_note(progress,
                             "--%s %s is read in %s, not pixels, as the study is calibrated",
                             names[i], value, ht_length_unit_symbol(settings->length_unit));
    }
}

bool ht_cameras_plan(ht_study *study, ht_settings *settings, const ht_progress *progress,
                     GArray *outcomes, ht_error *error) {
    g_autoptr(GHashTable) calibrations =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_rc_box_release);
    planning plan = {study, settings, find_column(study), .calibrations = calibrations};
    const ht_header *header = study->table->header;
    settings->length_unit = HT_PIXELS;
    if (plan.column == HT_NO_COLUMN && ht_header_find(header, "calibration") != HT_NO_COLUMN)
        ht_progress_note(progress, "%s: the column 'calibration' names no file, so it is a label",
                         header->path);
    if (plan.column == HT_NO_COLUMN && !settings->calibration) {
        if (ht_view_column(header, "video", 1) != HT_NO_COLUMN)
            ht_progress_note(progress,
                             "%s: without a calibration 'video_2' is only a label, and the first "
                             "view is measured in pixels; give --calibration FILE",
                             header->path);
        return true;
    }
    if (!ht_study_read_views(study, HT_MAX_CAMERAS, error))
        return false;
    for (size_t row = 0; row < outcomes->len; row++)
        if (HT_OUTCOME(outcomes, row)->fate == HT_FATE_USED &&
            !plan_trial(&plan, row, HT_OUTCOME(outcomes, row), error) &&
            !ht_table_pass(study->table, row, error))
            return false;
    ht_outcomes_fold_views(outcomes);
    settings->length_unit = plan.first ? ht_length_unit_of(plan.first->placing->calibration) : NULL;
    note_lengths(settings, progress);
    return true;
}

typedef struct {
    const ht_settings *settings;
    GPtrArray *clips, *trials; /* the first clip of each camera, and whose it is */
} trying;

static void try_clip(void *context, size_t index, G_GNUC_UNUSED const ht_progress *progress,
                     GByteArray *reply) {
    const trying *job = context;
    const ht_outcome *clip = job->clips->pdata[index];
    ht_clip_settings own = ht_clip_settings_of(clip, job->settings);
    ht_error misfit = {0}, its_trial_tells;
    g_autoptr(ht_frame_source) source =
        ht_video_open(clip->given->video_path, &own.video, 1, &its_trial_tells);
    if (source)
        ht_camera_suits(clip->camera, source, &misfit);
    g_byte_array_append(reply, (const guint8 *)&misfit, sizeof misfit);
}

static bool take_misfit(void *context, size_t index, const GByteArray *reply,
                        G_GNUC_UNUSED const char *death, ht_error *error) {
    const ht_outcome *trial = ((const trying *)context)->trials->pdata[index];
    const ht_error *misfit = reply ? (const ht_error *)reply->data : NULL;
    return !misfit || !misfit->kind ||
           ht_fail(error, "%s does not suit %s", trial->placing->calibration_path, misfit->message);
}

bool ht_cameras_try(const GArray *outcomes, const ht_settings *settings, ht_error *error) {
    g_autoptr(GPtrArray) clips = g_ptr_array_new(), trials = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint row = 0; row < outcomes->len; row++) {
        ht_outcome *trial = HT_OUTCOME(outcomes, row);
        for (int view = 0; trial->placing && view < ht_view_count(trial); view++)
            if (trial->fate == HT_FATE_USED &&
                g_hash_table_add(seen, (void *)ht_view_at(trial, view)->camera) &&
                !(settings->cache && ht_cache_holds(settings->cache, ht_view_at(trial, view)))) {
                g_ptr_array_add(clips, ht_view_at(trial, view));
                g_ptr_array_add(trials, trial);
            }
    }
    trying job = {settings, clips, trials};
    ht_tasks tasks = {clips->len,
                      1,
                      &job,
                      .work = try_clip,
                      .finish = take_misfit,
                      .patience_seconds = settings->patience_seconds};
    return clips->len == 0 || ht_workers_run(&tasks, error);
}
