#include "pipeline/analysis/predict.h"

#include "core/file.h"
#include "datasets/reader.h"
#include "datasets/videos.h"
#include "pipeline/analysis/feature_columns.h"
#include "pipeline/analysis/origin.h"
#include "pipeline/analysis/predictions.h"
#include "pipeline/analysis/sequences.h"
#include "pipeline/clips/joints.h"
#include "pipeline/measuring/measure.h"
#include "pipeline/trials/length_unit.h"
#include "pipeline/trials/supplied.h"

typedef struct {
    const ht_predict_request *request;
    const char *model_path;
    const ht_saved_model *saved;
    ht_settings trained; /* the defaults, if the model's origin is unknown */
    GString **csv;
} job;

/* The names by which a table's header row is known. The caller frees the list, but not its text. */
static const char **expected_names(const ht_saved_model *saved) {
    const char **names = g_new0(const char *, saved->input_count + 3);
    names[0] = "participant";
    names[1] = "trial";
    memcpy(names + 2, saved->input_names, saved->input_count * sizeof *names);
    return names;
}

static const char *first_measured_input(const ht_saved_model *saved) {
    for (size_t input = 0; input < saved->input_count; input++)
        if (ht_feature_find(saved->input_names[input], HT_MAX_FEATURES))
            return saved->input_names[input];
    return NULL;
}

static bool holds_features(const ht_saved_model *saved, const char *path) {
    g_autofree const char **expected = expected_names(saved);
    ht_error unread;
    g_autoptr(ht_reader) reader = ht_reader_open(path, expected, &unread);
    if (!reader || !first_measured_input(saved))
        return true;
    int columns[HT_MAX_FEATURES];
    size_t count = ht_feature_columns(reader->header, columns);
    for (size_t i = 0; i < count; i++)
        if (columns[i] != HT_NO_COLUMN)
            return true;
    g_autofree char *name = g_path_get_basename(path);
    return ht_header_find(reader->header, "t") == HT_NO_COLUMN &&
           g_ascii_strncasecmp(name, "trials.", strlen("trials.")) != 0;
}

/* The table of features that the input is, or as a folder of results holds. NULL for a study. */
static char *find_table(const ht_saved_model *saved, const char *input) {
    if (!g_file_test(input, G_FILE_TEST_IS_DIR))
        return !ht_name_is_video(input) && holds_features(saved, input) ? g_strdup(input) : NULL;
    ht_error unread;
    g_autoptr(ht_study_files) files = ht_study_files_find(input, &unread);
    g_autofree char *record = g_build_filename(input, HT_RECORD_NAME, NULL);
    g_autofree char *table = g_build_filename(input, HT_FEATURES_NAME, NULL);
    bool are_results = !(files && files->trials) && g_file_test(record, G_FILE_TEST_EXISTS) &&
                       g_file_test(table, G_FILE_TEST_EXISTS);
    return are_results ? g_steal_pointer(&table) : NULL;
}

static bool check_supplied(const job *work, const json_t *supplied, ht_error *error) {
    bool uses_reaction_time = false;
    for (size_t input = 0; input < work->saved->input_count; input++)
        uses_reaction_time |= g_str_equal(work->saved->input_names[input], "reactTime");
    if (ht_supplied_check(supplied, json_object_get(work->saved->origin, HT_SUPPLIED_KEY),
                          uses_reaction_time, error))
        return true;
    ht_error_prefix(error, "%s", work->request->input);
    return false;
}

static bool check_table_origin(const job *work, const ht_table *table, ht_error *error) {
    if (!ht_origin_is_known(work->saved->origin))
        return true;
    g_autoptr(json_t) origin = ht_origin_of_table(table);
    if (!json_is_object(origin)) {
        g_autofree char *settings = ht_origin_describe(work->saved->origin);
        ht_progress_note(work->request->progress,
                         "%s does not say how it was measured, so that is not checked. The model "
                         "needs %s; to be sure, give predict the study",
                         table->header->path, settings);
        return true;
    }
    ht_settings measured;
    if (!ht_origin_settings(origin, &measured, error))
        return false;
    g_autofree char *difference = ht_origin_difference(&measured, &work->trained);
    if (difference)
        return ht_fail(error,
                       "%s: by the %s beside it, it was measured with %s as the model's features "
                       "were; give predict the study itself, which it measures the model's way",
                       table->header->path, HT_RECORD_NAME, difference);
    return check_supplied(work, json_object_get(origin, HT_SUPPLIED_KEY), error);
}

static bool check_table_unit(const job *work, const ht_table *table, ht_error *error) {
    const char *path = table->header->path, *unit = NULL;
    return ht_length_unit_of_table(table, &unit, error) &&
           ht_length_unit_check(
               ht_length_unit_in(work->saved->origin), unit ? unit : ht_length_unit_of_result(path),
               ht_result_is_calibrated(path), path, work->request->progress, error);
}

static bool predict_table(const job *work, const char *path, ht_error *error) {
    const ht_predict_request *request = work->request;
    if (ht_model_reads_sequences(work->saved->model))
        return ht_fail(error,
                       "%s: is a table of features, and the %s reads the movements themselves; "
                       "give predict the study",
                       path, work->saved->model->title);
    ht_settings settings = ht_settings_defaults();
    if (!ht_file_check_output(request->output, path, error) ||
        !request->override(request->context, &settings, error))
        return false;
    g_autofree const char **expected = expected_names(work->saved);
    g_autoptr(ht_table) table = ht_table_read(path, expected, error);
    if (!table || !check_table_unit(work, table, error) || !check_table_origin(work, table, error))
        return false;
    *work->csv = ht_predictions_table(work->saved, table, NULL, settings.work.threads,
                                      request->progress, error);
    return *work->csv != NULL;
}

/* The model says how to measure, and the study how it was filmed and is to be cut up. */
static ht_settings merge_settings(const job *work, const ht_settings *own) {
    ht_settings settings = work->trained, defaults = ht_settings_defaults();
    settings.clip = own->clip;
    settings.calibration = own->calibration;
    settings.triangulation = own->triangulation;
    settings.stated_unit = own->stated_unit;
    settings.splitting = own->splitting;
    settings.screen = own->screen;
    settings.work = own->work;
    settings.keeps_displacements = ht_model_reads_sequences(work->saved->model);
    settings.joint = settings.joint ? settings.joint : own->joint;
    g_autofree char *given = ht_origin_difference(own, &defaults);
    g_autofree char *overruled = ht_origin_difference(&settings, own);
    if (given && overruled)
        ht_progress_note(work->request->progress,
                         "measuring as the model's features were, with %s as study.ini has it",
                         overruled);
    if (work->trained.splitting.is_wanted && !own->splitting.is_wanted)
        ht_progress_note(work->request->progress,
                         "the model's trials were cut from long recordings; if these are long "
                         "recordings too, give --split-trials");
    return settings;
}

static ht_study *plan_study(const job *work, ht_settings *settings, GArray **outcomes,
                            ht_error *error) {
    const ht_progress *progress = work->request->progress;
    g_autoptr(ht_study) study =
        ht_study_read(work->request->input, ht_joints_foremost(settings->joint), progress, error);
    *outcomes = study ? ht_study_plan(study, settings, progress, error) : NULL;
    return *outcomes ? g_steal_pointer(&study) : NULL;
}

/* Without the model's joint, a point stands in only if it has no name or the user named it. */
static ht_study *open_study(const job *work, const char *own_joint, ht_settings *settings,
                            GArray **outcomes, ht_error *error) {
    ht_settings other = *settings;
    other.joint = own_joint;
    const char *wanted = work->trained.joint;
    g_autoptr(ht_study) study = plan_study(work, settings, outcomes, error);
    ht_error unread;
    if (!study && wanted) {
        study = plan_study(work, &other, outcomes, own_joint ? error : &unread);
        if (!study || (other.analysed && !own_joint))
            return NULL;
        *settings = other;
        ht_progress_note(work->request->progress,
                         "the model was trained on %s, which %s does not name; taking %s for it",
                         wanted, work->request->input,
                         other.analysed ? other.analysed : "its point");
    } else if (study && own_joint && g_strcmp0(ht_joints_foremost(own_joint), wanted) && wanted) {
        ht_progress_note(work->request->progress,
                         "measuring %s, on which the model was trained, and not %s", wanted,
                         own_joint);
    }
    return g_steal_pointer(&study);
}

/* Finds before any tracking what would fail after it. */
static bool check_study(const job *work, const ht_study *study, const ht_settings *settings,
                        ht_error *error) {
    if (!ht_study_check_output(study, work->request->output, error))
        return false;
    for (size_t input = 0; input < work->saved->input_count; input++) {
        const char *name = work->saved->input_names[input];
        if (!ht_feature_find(name, ht_feature_count(&settings->features)) &&
            ht_header_find(study->table->header, name) == HT_NO_COLUMN &&
            !(settings->splitting.is_wanted && ht_found_adds_column(name)))
            return ht_fail(error,
                           "%s: the model needs '%s', which is no measured feature; add that "
                           "column to the study's trials.csv",
                           work->request->input, name);
    }
    bool is_calibrated = study->samples ? ht_result_is_calibrated(study->files->samples)
                                        : ht_length_unit_is_written(settings->length_unit);
    return ht_length_unit_check(ht_length_unit_in(work->saved->origin), settings->length_unit,
                                is_calibrated, work->request->input, work->request->progress,
                                error);
}

/* With the digits of features.csv, so that both give the same predictions. */
static ht_table *tabulate(const ht_table *trials, const GArray *outcomes, size_t feature_count,
                          ht_error *error) {
    int own = trials->header->count, count = own + (int)feature_count;
    g_autofree const char **cells = g_new(const char *, count);
    for (int column = 0; column < count; column++)
        cells[column] =
            column < own ? trials->header->names[column] : ht_feature_at(column - own)->name;
    ht_header *header = ht_header_new(trials->header->path, cells, count, error);
    ht_table *table = header ? ht_table_new(header) : NULL;
    for (guint row = 0; table && row < outcomes->len; row++) {
        const ht_measurement *measurement = HT_OUTCOME(outcomes, row)->measurement;
        if (!measurement)
            continue;
        g_autoptr(GPtrArray) numbers = g_ptr_array_new_with_free_func(g_free);
        for (int column = 0; column < own; column++)
            cells[column] = ht_table_cell(trials, row, column);
        for (size_t i = 0; i < feature_count; i++) {
            char *number = ht_option_format_numbers(&measurement->features[i], 1);
            g_ptr_array_add(numbers, number);
            cells[own + i] = number ? number : "";
        }
        ht_table_add_row(table, cells, ht_table_line(trials, row));
    }
    return table;
}

static bool predict_measured(const job *work, const ht_table *trials, const GArray *outcomes,
                             const ht_settings *settings, ht_error *error) {
    g_autoptr(json_t) supplied = ht_supplied_times(outcomes, &settings->segmenting);
    if (!check_supplied(work, supplied, error))
        return false;
    g_autoptr(ht_table) table =
        tabulate(trials, outcomes, ht_feature_count(&settings->features), error);
    g_autofree const ht_matrix **sequences = NULL;
    if (table && table->rows > 0 && settings->keeps_displacements) {
        sequences = ht_outcomes_sequences(outcomes, error);
        if (!sequences)
            return false;
        if (sequences[0]->columns != work->saved->sequence_columns)
            return ht_fail(error,
                           "%s: has positions in %zu dimensions, and the model was trained on %zu; "
                           "train it on a study like this one",
                           work->request->input, sequences[0]->columns,
                           work->saved->sequence_columns);
    }
    if (table && table->rows > 0)
        *work->csv = ht_predictions_table(work->saved, table, sequences, settings->work.threads,
                                          work->request->progress, error);
    return table && (*work->csv || table->rows == 0) && ht_outcomes_check(outcomes, error);
}

static bool predict_study(const job *work, ht_error *error) {
    const ht_predict_request *request = work->request;
    ht_settings own;
    if (!ht_settings_for_study(&own, request->input, HT_STAGES_TO_FEATURES, request->override,
                               request->context, error))
        return false;
    if (!ht_origin_is_known(work->saved->origin))
        return ht_fail(error,
                       "%s: was trained on a table that did not say how it was measured, so %s "
                       "cannot be measured the same way; make a table with 'handtrace features' "
                       "and the same options, and give predict that",
                       work->model_path, request->input);
    ht_settings settings = merge_settings(work, &own);
    g_autoptr(GArray) outcomes = NULL;
    g_autoptr(ht_study) study = open_study(work, own.joint, &settings, &outcomes, error);
    if (!study || !check_study(work, study, &settings, error) ||
        !ht_study_measure(study, &settings, NULL, request->progress, outcomes, error))
        return false;
    if (!settings.splitting.is_wanted)
        return predict_measured(work, study->table, outcomes, &settings, error);
    g_autoptr(ht_found) found = ht_found_new(study, outcomes, request->progress);
    return predict_measured(work, found->table, found->outcomes, &settings, error);
}

bool ht_predict(const ht_predict_request *request, GString **csv, ht_error *error) {
    bool is_folder = g_file_test(request->model, G_FILE_TEST_IS_DIR);
    g_autofree char *path =
        g_build_filename(request->model, is_folder ? HT_MODEL_NAME : NULL, NULL);
    if (is_folder && !g_file_test(path, G_FILE_TEST_EXISTS))
        return ht_fail(error,
                       "%s: holds no %s; name first the results of 'run --label' or "
                       "'classify', then the input",
                       request->model, HT_MODEL_NAME);
    g_autoptr(ht_saved_model) saved = ht_saved_model_read(path, error);
    job work = {request, path, saved, .csv = csv};
    if (!saved || !ht_file_check_output(request->output, path, error))
        return false;
    ht_error cause;
    if (!ht_origin_settings(saved->origin, &work.trained, &cause))
        return ht_fail(error,
                       "%s: this version cannot measure as the model's features were (%s); update "
                       "handtrace, or train the model again",
                       path, cause.message);
    g_autofree char *table = find_table(saved, request->input);
    return table ? predict_table(&work, table, error) : predict_study(&work, error);
}
