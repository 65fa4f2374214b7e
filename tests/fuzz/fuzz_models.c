/* Each input is given a correct checksum, so that the damage reaches the loaders, and is then read
 * as a saved model and applied. */
#include "classifiers/saved.h"
#include "pipeline/analysis/origin.h"
#include "predict/predictor.h"
#include "predict/stream.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

/* As rows of features, or as the steps of one sequence. */
static void apply(const ht_saved_model *saved) {
    const double values[] = {0, 2.5, NAN, -1e300};
    bool is_sequence = ht_model_reads_sequences(saved->model);
    g_autoptr(ht_matrix) rows = is_sequence ? ht_matrix_new(2, saved->sequence_columns)
                                            : ht_matrix_new(4, saved->input_count);
    for (size_t i = 0; i < rows->rows * rows->columns; i++)
        rows->values[i] = values[i / rows->columns];
    int classes[G_N_ELEMENTS(values)] = {0};
    g_autoptr(ht_matrix) support = is_sequence ? ht_matrix_new(1, saved->class_count)
                                               : ht_saved_model_predict(saved, rows, 1, classes);
    if (is_sequence)
        saved->model->predict_sequences(saved->fitted, (const ht_matrix *[]){rows}, 1, classes,
                                        support);
    for (size_t row = 0; row < G_N_ELEMENTS(classes); row++)
        g_assert_true(classes[row] >= 0 && classes[row] < saved->class_count);
    ht_settings settings;
    ht_origin_settings(saved->origin, &settings, &(ht_error){0});
}

static void stream_grasps(const char *path) {
    g_autoptr(ht_grasp_model) model = ht_grasp_model_open(path, &(ht_error){0});
    if (!model)
        return;
    g_autoptr(ht_grasp_stream) stream = ht_grasp_stream_new(model);
    size_t count = ht_grasp_model_describe(model)->column_count;
    g_autofree double *values = g_new(double, count);
    for (int frame = 0; frame < 30; frame++) {
        for (size_t i = 0; i < count; i++)
            values[i] = 0.015 * (double)i + 0.002 * MAX(frame - 15, 0);
        ht_grasp_stream_push(stream, frame / 30.0, values, count);
    }
}

void fuzz_file(const char *path) {
    json_auto_t *document = json_load_file(path, 0, NULL);
    if (document) {
        ht_saved_model_seal(document);
        g_assert_true(json_dump_file(document, path, JSON_COMPACT) == 0);
    }
    stream_grasps(path);
    ht_error error;
    g_autoptr(ht_saved_model) saved = ht_saved_model_read(path, &error);
    if (saved)
        apply(saved);
}
