#include "pipeline/grasp/stream.h"

#include "datasets/videos.h"
#include "datasets/writer.h"
#include "pipeline/grasp/whole_hand.h"
#include "pipeline/trials/length_unit.h"
#include "predict/stream.h"
#include "predict/verdict.h"

typedef struct {
    const ht_grasp_recipe *recipe;
    ht_sample_stream *samples;
    GString *row, *cell;
    size_t counts[HT_GRASP_STATUS_COUNT];
} streaming;

static int object_axes(const streaming *job) {
    return job->recipe->target->kind == HT_TARGET_DISTANCE ? job->recipe->skeleton->axes : 0;
}

static void add_name(const streaming *job, const char *first, const char *second) {
    g_string_printf(job->cell, "%s_%s", first, second);
    ht_csv_text(job->row, job->cell->str);
}

static void add_output_names(const streaming *job, const ht_grasp_output *output) {
    if (output->class_count == 0) {
        ht_csv_text(job->row, output->name);
        add_name(job, output->name, "low");
        add_name(job, output->name, "high");
        return;
    }
    add_name(job, "predicted", output->name);
    add_name(job, "plausible", output->name);
    g_autofree char *stem = g_strconcat("p_", output->name, NULL);
    for (int i = 0; i < output->class_count; i++)
        add_name(job, stem, output->class_names[i]);
}

static void make_header(const streaming *job) {
    ht_live_header_begin(job->row, job->samples);
    for (size_t i = 0; i < job->recipe->target->output_count; i++)
        add_output_names(job, &job->recipe->target->outputs[i]);
    for (int axis = 0; axis < object_axes(job); axis++)
        add_name(job, "object", HT_AXIS_NAMES[axis]);
    if (object_axes(job))
        add_name(job, "object", "margin");
    ht_csv_end_row(job->row);
}

static void add_estimate(const streaming *job, const ht_grasp_output *output,
                         const ht_grasp_estimate *estimate) {
    if (!estimate) {
        for (int i = 0; i < (output->class_count ? 2 + output->class_count : 3); i++)
            ht_csv_text(job->row, "");
    } else if (output->class_count == 0) {
        ht_csv_numbers(job->row, (double[]){estimate->value, estimate->low, estimate->high}, 3);
    } else {
        ht_csv_text(job->row, output->class_names[estimate->class_index]);
        g_string_truncate(job->cell, 0);
        for (int i = 0; i < output->class_count; i++)
            if (estimate->plausible[i])
                g_string_append(g_string_append(job->cell, job->cell->len ? "|" : ""),
                                output->class_names[i]);
        ht_csv_text(job->row, job->cell->str);
        ht_csv_numbers(job->row, estimate->probabilities, (size_t)output->class_count);
    }
}

static void make_row(const streaming *job, const ht_sample_row *sample,
                     const ht_grasp_prediction *prediction) {
    const ht_grasp_target *target = job->recipe->target;
    ht_live_row_begin(job->row, sample, ht_grasp_status_name(prediction->status),
                      prediction->estimates ? prediction->time_seconds : NAN);
    for (size_t i = 0; i < target->output_count; i++)
        add_estimate(job, &target->outputs[i],
                     prediction->estimates ? &prediction->estimates[i] : NULL);
    for (int axis = 0; axis < object_axes(job); axis++)
        ht_csv_number(job->row, prediction->object ? prediction->object[axis] : NAN);
    if (object_axes(job))
        ht_csv_number(job->row, prediction->object ? prediction->object_margin : NAN);
    ht_csv_end_row(job->row);
}

static bool give_account(const streaming *job, const ht_progress *progress, ht_error *error) {
    static const char *const remedies[HT_GRASP_STATUS_COUNT] = {
        [HT_GRASP_NO_HAND] = "a joint that the model reads is missing; check its columns",
        [HT_GRASP_NO_OBJECT] = "the object's place is missing; give object_x and so on",
        [HT_GRASP_OTHER_SCALE] =
            "the hand is far larger or smaller than in training; give the same unit",
        [HT_GRASP_OTHER_RATE] = "samples are slower than in training; check 't', or train anew",
        [HT_GRASP_UNFAMILIAR] =
            "unlike any reach in training; normal in a lift or a return, else check unit and axes",
        [HT_GRASP_BAD_SAMPLE] = "a time or place is too large, or an orientation is zero",
    };
    const char *name = ht_sample_stream_name(job->samples);
    size_t troubled = 0, rows = 0;
    for (size_t status = 0; status < HT_GRASP_STATUS_COUNT; status++) {
        rows += job->counts[status];
        if (!remedies[status] || !job->counts[status])
            continue;
        troubled += job->counts[status];
        ht_progress_note(progress, "%s: %zu rows are %s: %s", name, job->counts[status],
                         ht_grasp_status_name((ht_grasp_status)status), remedies[status]);
    }
    if (job->counts[HT_GRASP_OK] > 0)
        return true;
    if (troubled > rows / 2)
        return ht_fail(error, "%s: no row could be predicted", name);
    ht_progress_note(progress, "%s: no reach was seen in %zu rows", name, rows);
    return true;
}

static bool stream_rows(streaming *job, const ht_grasp_model *model, ht_row_sink sink,
                        void *context, ht_error *error) {
    g_autoptr(ht_grasp_stream) stream = ht_grasp_stream_new(model);
    make_header(job);
    for (ht_sample_row sample;
         sink(context, job->row, error) && ht_sample_stream_next(job->samples, &sample, error);) {
        if (!sample.joints)
            return true;
        if (sample.starts_trial)
            ht_grasp_stream_reset(stream);
        if (job->recipe->description.needs_object)
            ht_grasp_stream_set_object(stream, sample.object);
        const ht_grasp_prediction *prediction =
            ht_grasp_stream_push_joints(stream, sample.seconds, sample.joints);
        job->counts[prediction->status]++;
        make_row(job, &sample, prediction);
    }
    return false;
}

bool ht_grasp_predict_table(const char *model_path, const char *samples, ht_row_sink sink,
                            void *context, const ht_progress *progress, ht_error *error) {
    if (ht_name_is_video(samples))
        return ht_fail(error,
                       "%s is a video, and grasp models read the hand's joints; find them with "
                       "'handtrace landmarks %s -o joints.csv', and name joints.csv here",
                       samples, samples);
    g_autoptr(ht_grasp_model) model = ht_grasp_model_open(model_path, error);
    g_autoptr(ht_sample_stream) table =
        model ? ht_sample_stream_open(samples, model->recipe->skeleton, error) : NULL;
    if (model && !table)
        ht_whole_hand_advise(samples, progress);
    /* Samples that state no unit are judged by the size of the hand, as they come. */
    const char *unit = table ? ht_length_unit_of_result(samples) : NULL;
    if (!table ||
        (unit && !ht_length_unit_check(model->length_unit, unit, false, samples, progress, error)))
        return false;
    if (model->recipe->description.needs_object && !ht_sample_stream_has(table, "object_x"))
        return ht_fail(error,
                       "%s: the model reads the hand's angle to the object; add the columns "
                       "object_x and so on to the samples",
                       ht_sample_stream_name(table));
    if (model->is_simulated)
        ht_progress_note(progress, "%s has learned from simulated data", model_path);
    if (ht_grasp_merit_warning(model->merit))
        ht_progress_note(progress, "%s: %s", model_path, ht_grasp_merit_warning(model->merit));
    g_autoptr(GString) row = g_string_new(NULL), cell = g_string_new(NULL);
    streaming job = {model->recipe, table, row, .cell = cell};
    return stream_rows(&job, model, sink, context, error) && give_account(&job, progress, error);
}
