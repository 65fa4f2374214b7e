/* A simulated study of reaching to a stereoscopic touch screen, filmed by two cameras. */
#include "simulate/film.h"
#include "simulate/output.h"
#include "simulate/parallax_tables.h"

static const double greatest_disparity_mm = 12;

typedef struct {
    ht_sim_pointing_settings side; /* and all that the cameras share */
    double top_frames_per_second;
    double exposure_share;
    double jitter_mm;
} parallax_settings;

static const parallax_settings defaults = {
    .side = HT_SIM_POINTING_DEFAULTS(3),
    .top_frames_per_second = 50,
    .exposure_share = 0.5,
    .jitter_mm = 0.2,
};

#define FIELD(name) offsetof(parallax_settings, name)

static const ht_option options[] = {
    {"participants", "N", "people in the study", HT_OPTION_INTEGER, FIELD(side.participants),
     .minimum = 1, .maximum = 10000},
    {"trials", "N", "trials for each participant", HT_OPTION_INTEGER, FIELD(side.trials),
     .minimum = 1, .maximum = 10000},
    {"levels", "N", "disparities, evenly spaced from -12 mm (in front) to 12 mm (behind)",
     HT_OPTION_INTEGER, FIELD(side.levels), .minimum = 2, .maximum = 13},
    {"effect", "SIZE", "how strongly the disparity acts; 0 for not at all", HT_OPTION_NUMBER,
     FIELD(side.effect), .maximum = 1},
    {"width", "PX", "of both pictures; even", HT_OPTION_INTEGER, FIELD(side.width), .minimum = 160,
     .maximum = 4096},
    {"height", "PX", "of both pictures; even", HT_OPTION_INTEGER, FIELD(side.height),
     .minimum = 120, .maximum = 4096},
    {"fps", "N", "frames a second from the side", HT_OPTION_NUMBER, FIELD(side.frames_per_second),
     .minimum = 10, .maximum = 10000},
    {"top-fps", "N", "frames a second from above", HT_OPTION_NUMBER, FIELD(top_frames_per_second),
     .minimum = 10, .maximum = 10000},
    {"exposure", "SHARE", "of each camera's frame period for which its shutter is open",
     HT_OPTION_NUMBER, FIELD(exposure_share), .maximum = 1},
    {"noise", "LEVELS", "standard deviation of the sensors' noise, in grey levels",
     HT_OPTION_NUMBER, FIELD(side.noise_levels), .maximum = 50},
    {"compression", "N", "x264's CRF; 0 is lossless", HT_OPTION_INTEGER, FIELD(side.compression),
     .maximum = 51},
    {"samples-only", NULL, "write noisy 3D samples and no video", HT_OPTION_FLAG,
     .offset = FIELD(side.samples_only)},
    {"jitter", "MM", "standard deviation of the noise on each axis of those samples",
     HT_OPTION_NUMBER, FIELD(jitter_mm), .maximum = 20},
    {0},
};

static bool check(const void *untyped, ht_error *error) {
    return ht_sim_pointing.check(&((const parallax_settings *)untyped)->side, error);
}

/* What the calibration says of a filmed study. */
static const char *study_options(const void *untyped) {
    const parallax_settings *settings = untyped;
    return settings->side.samples_only ? "length-unit = m\nscreen = 0,0,0\n" : "";
}

static ht_sim_rig *rig_new(const parallax_settings *settings, int seed) {
    ht_sim_rig *rig = g_new(ht_sim_rig, 1);
    for (int view = 0; view < HT_SIM_VIEWS; view++)
        rig->designs[view] =
            (ht_sim_design){settings->side, {.blur = true}, seed, settings->exposure_share};
    rig->designs[HT_SIM_TOP].settings.frames_per_second = settings->top_frames_per_second;
    ht_sim_rig_place(rig);
    return rig;
}

static void draw_participant(const ht_sim_design *design, int participant, ht_sim_touch *touches) {
    g_autofree int *levels = ht_sim_levels_draw(design, participant);
    for (int i = 0; i < design->settings.trials; i++) {
        double share = 2.0 * levels[i] / (design->settings.levels - 1) - 1;
        touches[i] = ht_sim_touch_draw(design->seed, (ht_sim_trial_id){participant, i + 1},
                                       round(100 * greatest_disparity_mm * share) / 1e5,
                                       design->settings.effect);
    }
}

typedef struct {
    const ht_sim_rig *rig;
    const ht_sim_touch *touches;
    size_t count;
} session;

static bool write_clip(const void *context, size_t index, const char *folder, ht_error *error) {
    const session *all = context;
    ht_sim_take take =
        ht_sim_rig_take(all->rig, &all->touches[index / HT_SIM_VIEWS], (int)(index % HT_SIM_VIEWS));
    g_autofree char *video = ht_sim_take_file_name(&take, ".mp4");
    g_autofree char *truth = ht_sim_take_file_name(&take, ".truth.csv");
    g_autofree char *path = g_build_filename(folder, video, NULL);
    return ht_sim_take_film(&take, path, error) &&
           ht_sim_output_write(folder, truth, ht_sim_take_truth_csv(&take), error);
}

static bool write_samples(const ht_sim_job *job, const char *name, const session *all,
                          double jitter_metres, ht_error *error) {
    ht_sim_touch_sampling sampling = {all->rig, all->touches, jitter_metres};
    return ht_sim_output_stream(job, name, all->count, ht_sim_touch_add_samples, &sampling, error);
}

static bool record(const ht_sim_job *job, const session *all, ht_error *error) {
    const parallax_settings *settings = job->settings;
    if (settings->side.samples_only)
        return write_samples(job, "samples.csv", all, settings->jitter_mm / 1000, error);
    return ht_sim_film_all(job, HT_SIM_VIEWS * all->count, write_clip, all, error) &&
           ht_sim_output_write(job->folder, "points.csv", ht_sim_rig_points_csv(all->rig), error) &&
           ht_sim_output_write(job->folder, "corners.csv", ht_sim_rig_corners_csv(all->rig),
                               error) &&
           ht_sim_output_write(job->folder, HT_SIM_CALIBRATION_NAME,
                               ht_calibration_format(&all->rig->calibration), error);
}

static bool write_study(const ht_sim_job *job, ht_error *error) {
    const ht_sim_pointing_settings *shared = &((const parallax_settings *)job->settings)->side;
    g_autofree ht_sim_rig *rig = rig_new(job->settings, job->work->seed);
    size_t count = (size_t)shared->participants * (size_t)shared->trials;
    g_autofree ht_sim_touch *touches = g_new(ht_sim_touch, count);
    for (int i = 0; i < shared->participants; i++)
        draw_participant(rig->designs, i + 1, touches + i * shared->trials);

    const char *folder = job->folder;
    session all = {rig, touches, count};
    if (!record(job, &all, error) || !write_samples(job, "truth.csv", &all, 0, error) ||
        !ht_sim_output_write(folder, "planted.csv", ht_sim_touch_planted_csv(touches, count),
                             error) ||
        !ht_sim_output_write(
            folder, "trials.csv",
            ht_sim_touch_trials_csv(touches, count, shared->samples_only ? NULL : rig), error))
        return false;
    ht_progress_note(job->progress, "%s: a simulated study %s", folder,
                     shared->effect > 0 ? "with a planted effect of disparity"
                                        : "in which disparity has no effect");
    return true;
}

static char *describe(void) {
    return g_strdup(
        "Renders a finger that reaches 25 cm to a stereoscopic touch screen, as a fast camera sees "
        "it from the side and a slow one from above. The lenses distort, and the cameras start at "
        "different times in each trial. The finger hesitates at a target that appears in front of "
        "the screen, and touches lower the nearer the target appears.");
}

const ht_sim_kind ht_sim_parallax = {
    {"parallax", "two calibrated views of a finger that reaches to a stereoscopic screen"},
    .describe = describe,
    .example = "simulate --kind parallax -o study --levels 5 --trials 10",
    .options = options,
    .defaults = &defaults,
    .settings_size = sizeof defaults,
    .check = check,
    .study_options = study_options,
    .write = write_study,
};
