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

struct ht_smoothed {
    const ht_samples *samples;
    ht_smooth_settings settings;
    ht_motion **motions; /* NULL for a trial with a problem */
    size_t *starts;      /* how many samples come before each motion, and last how many in all */
};

static void append_identity(GString *csv, const ht_samples *samples, const char *participant,
                            const char *trial) {
    if (samples->has_participant)
        ht_csv_text(csv, participant);
    if (samples->has_trial)
        ht_csv_text(csv, trial);
}

static void smooth_recording(void *context, size_t index, G_GNUC_UNUSED int worker) {
    const ht_smoothed *self = context;
    ht_recording *recording = self->samples->recordings->pdata[index];
    if (recording->problem)
        return;
    g_autoptr(ht_motion) motion = ht_smooth(recording->series, &self->settings);
    ht_error error;
    if (ht_smooth_check_rate(&self->settings, motion, &error))
        self->motions[index] = g_steal_pointer(&motion);
    else
        recording->problem =
            g_strdup_printf("the trial that starts at %s %zu: %s", self->samples->line_word,
                            recording->line, error.message);
}

ht_smoothed *ht_smoothed_new(ht_samples *samples, ht_smooth_settings settings, int threads,
                             const ht_progress *progress) {
    size_t count = samples->recordings->len;
    g_autoptr(GPtrArray) trials = g_ptr_array_new();
    for (size_t i = 0; i < count; i++) {
        const ht_recording *recording = samples->recordings->pdata[i];
        if (!recording->problem)
            g_ptr_array_add(trials, recording->series);
    }
    ht_window_choose(&settings, (const ht_series *const *)trials->pdata, trials->len, threads,
                     progress);

    ht_smoothed *self = g_new(ht_smoothed, 1);
    *self = (ht_smoothed){samples, settings, g_new0(ht_motion *, count), g_new0(size_t, count + 1)};
    ht_parallel_for(count, threads, smooth_recording, self);
    for (size_t i = 0; i < count; i++)
        self->starts[i + 1] = self->starts[i] + (self->motions[i] ? self->motions[i]->count : 0);
    return self;
}

void ht_smoothed_free(ht_smoothed *smoothed) {
    for (guint i = 0; i < smoothed->samples->recordings->len; i++)
        ht_motion_free(smoothed->motions[i]);
    g_free(smoothed->motions);
    g_free(smoothed->starts);
    g_free(smoothed);
}

static void append_header(const ht_samples *samples, GString *csv) {
    append_identity(csv, samples, "participant", "trial");
    ht_csv_text(csv, "t");
    for (int axis = 0; axis < samples->axes; axis++) {
        g_autofree char *name = ht_joint_column(samples->joint, HT_AXIS_NAMES[axis]);
        ht_csv_text(csv, name);
    }
    g_string_append(csv, samples->axes == 3 ? "vx,vy,vz" : "vx,vy");
    g_string_append(csv, ",speed,acceleration,status\n");
}

static void append_trial(const ht_smoothed *self, size_t trial, size_t first, size_t end,
                         GString *csv) {
    const ht_recording *recording = self->samples->recordings->pdata[trial];
    const ht_motion *motion = self->motions[trial];
    g_autoptr(GString) identity = g_string_new(NULL);
    append_identity(identity, self->samples, recording->participant, recording->trial);
    for (size_t i = first; i < end; i++) {
        if (motion->added[i])
            continue;
        g_string_append_len(csv, identity->str, (gssize)identity->len);
        double numbers[3 + 2 * HT_MAX_AXES] = {motion->time_seconds[i]};
        size_t axes = (size_t)motion->axes;
        for (size_t axis = 0; axis < axes; axis++) {
            numbers[1 + axis] = motion->position[axis][i];
            numbers[1 + axes + axis] = motion->velocity[axis][i];
        }
        numbers[1 + 2 * axes] = motion->speed[i];
        numbers[2 + 2 * axes] = motion->acceleration[i];
        ht_csv_numbers(csv, numbers, 3 + 2 * axes);
        g_string_append(csv, STATUS_NAMES[motion->status[i]]);
        g_string_append_c(csv, '\n');
    }
}

static size_t trial_of_row(const ht_smoothed *self, size_t row) {
    size_t low = 0, high = self->samples->recordings->len;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(self->starts[middle] <= row ? &low : &high) = middle;
    }
    return low;
}

static void append_rows(const void *context, size_t first, size_t end, GString *csv) {
    const ht_smoothed *self = context;
    if (first == 0)
        append_header(self->samples, csv);
    for (size_t trial = trial_of_row(self, first); first < end; trial++) {
        size_t start = self->starts[trial], stop = MIN(self->starts[trial + 1], end);
        append_trial(self, trial, first - start, stop - start, csv);
        first = stop;
    }
}

ht_rows ht_smoothed_rows(const ht_smoothed *smoothed, int threads) {
    return (ht_rows){smoothed->starts[smoothed->samples->recordings->len], append_rows, smoothed,
                     threads};
}
