#include "pipeline/measuring/smoothed.h"

#include "core/parallel.h"
#include "datasets/writer.h"
#include "filters/window.h"

static const char *const STATUS_NAMES[] = {
    [HT_SAMPLE_MEASURED] = "ok",
    [HT_SAMPLE_BRIDGED] = "bridged",
    [HT_SAMPLE_SPIKE] = "spike",
    [HT_SAMPLE_LOST] = "lost",
};

typedef struct {
    const ht_samples *samples;
    const ht_smooth_settings *settings;
    GString **parts; /* each trial's rows */
} smoothing;

static void append_identity(GString *csv, const ht_samples *samples, const char *participant,
                            const char *trial) {
    if (samples->has_participant)
        ht_csv_text(csv, participant);
    if (samples->has_trial)
        ht_csv_text(csv, trial);
}

static void smooth_recording(void *context, size_t index, G_GNUC_UNUSED int worker) {
    const smoothing *job = context;
    ht_recording *recording = job->samples->recordings->pdata[index];
    GString *csv = job->parts[index] = g_string_new(NULL);
    if (recording->problem)
        return;
    g_autoptr(GString) identity = g_string_new(NULL);
    append_identity(identity, job->samples, recording->participant, recording->trial);
    g_autoptr(ht_motion) motion = ht_smooth(recording->series, job->settings);
    ht_error error;
    if (!ht_smooth_check_rate(job->settings, motion, &error)) {
        recording->problem =
            g_strdup_printf("the trial that starts at %s %zu: %s", job->samples->line_word,
                            recording->line, error.message);
        return;
    }
    for (size_t i = 0; i < motion->count; i++) {
        if (motion->added[i])
            continue;
        g_string_append_len(csv, identity->str, (gssize)identity->len);
        ht_csv_number(csv, motion->time_seconds[i]);
        for (int axis = 0; axis < motion->axes; axis++)
            ht_csv_number(csv, motion->position[axis][i]);
        for (int axis = 0; axis < motion->axes; axis++)
            ht_csv_number(csv, motion->velocity[axis][i]);
        ht_csv_number(csv, motion->speed[i]);
        ht_csv_number(csv, motion->acceleration[i]);
        ht_csv_text(csv, STATUS_NAMES[motion->status[i]]);
        ht_csv_end_row(csv);
    }
}

GString *ht_smoothed_table(ht_samples *samples, ht_smooth_settings settings, int threads,
                           const ht_progress *progress) {
    g_autoptr(GPtrArray) trials = g_ptr_array_new();
    for (guint i = 0; i < samples->recordings->len; i++) {
        const ht_recording *recording = samples->recordings->pdata[i];
        if (!recording->problem)
            g_ptr_array_add(trials, recording->series);
    }
    ht_window_choose(&settings, (const ht_series *const *)trials->pdata, trials->len, threads,
                     progress);

    GString *csv = g_string_new(NULL);
    append_identity(csv, samples, "participant", "trial");
    ht_csv_text(csv, "t");
    for (int axis = 0; axis < samples->axes; axis++) {
        g_autofree char *name = ht_joint_column(samples->joint, HT_AXIS_NAMES[axis]);
        ht_csv_text(csv, name);
    }
    g_string_append(csv, samples->axes == 3 ? "vx,vy,vz" : "vx,vy");
    g_string_append(csv, ",speed,acceleration,status\n");

    g_autofree GString **parts = g_new(GString *, samples->recordings->len);
    smoothing job = {samples, &settings, parts};
    ht_parallel_for(samples->recordings->len, threads, smooth_recording, &job);
    for (guint i = 0; i < samples->recordings->len; i++) {
        g_autoptr(GString) part = parts[i];
        g_string_append_len(csv, part->str, (gssize)part->len);
    }
    return csv;
}
