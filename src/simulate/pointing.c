#include "simulate/film.h"
#include "simulate/kind.h"
#include "simulate/output.h"
#include "simulate/tables.h"

/* A trial lasts about a second, so samples.csv stays under 1 GB. */
static const double most_trials = 1e5, most_frames = 2e7;

static bool write_clip(const void *trials, size_t index, const char *folder, ht_error *error) {
    const ht_sim_trial *trial = (const ht_sim_trial *)trials + index;
    g_autofree char *video = ht_sim_trial_file_name(trial, ".mp4");
    g_autofree char *truth = ht_sim_trial_file_name(trial, ".truth.csv");
    g_autofree char *path = g_build_filename(folder, video, NULL);
    return ht_sim_film(trial, path, error) &&
           ht_sim_output_write(folder, truth, ht_sim_truth_csv(trial), error);
}

static bool check(const void *untyped, ht_error *error) {
    const ht_sim_pointing_settings *settings = untyped;
    ht_sim_hazards hazards;
    if (!ht_sim_hazards_parse(settings->hazards, &hazards, error))
        return false;
    if (settings->width % 2 || settings->height % 2)
        return ht_fail_usage(error, "width and height must be even for H.264, not %d and %d",
                             settings->width, settings->height);
    if (settings->fitts_seconds[0] < 0.05)
        return ht_fail_usage(error, "give --fitts an A of at least 0.05 seconds");
    double trials = (double)settings->participants * settings->trials;
    double limit = fmin(most_trials, floor(most_frames / settings->frames_per_second));
    if (trials > limit)
        return ht_fail_usage(error,
                             "%.0f trials are more than the %.0f allowed at this frame rate; lower "
                             "participants, trials or fps",
                             trials, limit);
    return true;
}

static bool write_study(const ht_sim_job *study, ht_error *error) {
    const ht_sim_pointing_settings *settings = study->settings;
    const char *folder = study->folder;
    ht_sim_design design = {.settings = *settings, .seed = study->work->seed, .exposure_share = 1};
    if (!ht_sim_hazards_parse(settings->hazards, &design.hazards, error))
        return false;

    size_t count = (size_t)settings->participants * (size_t)settings->trials;
    g_autofree ht_sim_trial *trials = g_new(ht_sim_trial, count);
    for (int i = 0; i < settings->participants; i++)
        ht_sim_trials_draw(&design, i + 1, trials + i * settings->trials);

    bool recorded =
        settings->samples_only
            ? ht_sim_output_stream(study, "samples.csv", count, ht_sim_add_samples, trials, error)
            : ht_sim_film_all(study, count, write_clip, trials, error);
    if (!recorded ||
        !ht_sim_output_write(folder, "planted.csv", ht_sim_planted_csv(trials, count), error) ||
        !ht_sim_output_write(folder, "trials.csv", ht_sim_trials_csv(trials, count), error))
        return false;
    ht_progress_note(study->progress, "%s: a simulated study %s%s", folder,
                     settings->effect > 0 ? "with a planted effect of parallax"
                                          : "in which parallax has no effect",
                     settings->fitts_seconds[0] > 0 ? ", whose reaches follow a planted Fitts's law"
                                                    : "");
    return true;
}

/* A list is no single choice, so the option's own help cannot show the hazards. */
static char *describe(void) {
    GString *text = g_string_new(
        "Renders high-speed clips of people pointing at a screen, with the true position of the "
        "fingertip in every frame. Greater parallax lengthens the reaction time and the final "
        "correction.");
    for (size_t i = 0; ht_sim_hazard_choice(i); i++)
        g_string_append_printf(text, "%s %s (%s)",
                               i ? "," : " The hazards are:", ht_sim_hazard_choice(i)->name,
                               ht_sim_hazard_choice(i)->help);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

const ht_sim_kind ht_sim_pointing = {
    {"pointing", "high-speed clips of a finger that points at a screen"},
    .describe = describe,
    .example = "simulate -o study --effect 0.5 --hazards clutter,occluder",
    .options = ht_sim_pointing_options,
    .defaults = &ht_sim_pointing_defaults,
    .settings_size = sizeof ht_sim_pointing_defaults,
    .check = check,
    .write = write_study,
};
