/* A simulated study of reaching to grasp, as samples in three dimensions. */
#include "simulate/grasp_tables.h"
#include "simulate/kind.h"
#include "simulate/output.h"

/* A trial lasts about three seconds and a hand takes 600 bytes a row, so this is under 4 GB. */
static const double most_trials_times_rate = 2e6;

static const ht_sim_grasp_settings defaults = {
    .participants = 6,
    .trials = 54,
    .sessions = 2,
    .effect = 1,
    .hands = 1,
    .rate_hz = 90,
    .noise_mm = 0.5,
    .unevenness = 0.2,
    .dropped_share = 0.01,
    .spike_share = 0.01,
};

#define FIELD(name) offsetof(ht_sim_grasp_settings, name)

static const ht_option options[] = {
    {"participants", "N", "people in the study", HT_OPTION_INTEGER, FIELD(participants),
     .minimum = 1, .maximum = 10000},
    {"trials", "N", "trials for each participant; 27 hold each shape, size and task together once",
     HT_OPTION_INTEGER, FIELD(trials), .minimum = 1, .maximum = 10000},
    {"sessions", "N", "sittings over which those trials are spread", HT_OPTION_INTEGER,
     FIELD(sessions), .minimum = 1, .maximum = 100},
    {"effect", "SIZE", "how strongly shape, size and task act on the hand; 0 for not at all",
     HT_OPTION_NUMBER, FIELD(effect), .maximum = 1},
    {"hands", "N", "hands recorded; of two, one reaches and the other rests", HT_OPTION_INTEGER,
     FIELD(hands), .minimum = 1, .maximum = 2},
    {"left-share", "SHARE", "of the reaches that the left hand makes", HT_OPTION_NUMBER,
     FIELD(left_share), .maximum = 1},
    {"fps", "N", "samples a second", HT_OPTION_NUMBER, FIELD(rate_hz), .minimum = 30,
     .maximum = 960},
    {"jitter", "MM", "standard deviation of the noise on each axis of each joint", HT_OPTION_NUMBER,
     FIELD(noise_mm), .maximum = 20},
    {"uneven", "SHARE", "of a step by which a sample may be early or late", HT_OPTION_NUMBER,
     FIELD(unevenness), .maximum = 0.45},
    {"dropped", "SHARE", "of the rows that are missing", HT_OPTION_NUMBER, FIELD(dropped_share),
     .maximum = 0.5},
    {"spikes", "SHARE", "of the rows in which one joint of a hand is 2 to 6 cm off",
     HT_OPTION_NUMBER, FIELD(spike_share), .maximum = 1},
    {0},
};

static bool check(const void *untyped, ht_error *error) {
    const ht_sim_grasp_settings *settings = untyped;
    double trials = (double)settings->participants * settings->trials;
    double limit = floor(most_trials_times_rate / settings->rate_hz / settings->hands);
    if (trials > limit)
        return ht_fail_usage(error,
                             "%.0f trials are more than the %.0f allowed at this rate; lower "
                             "participants, trials, hands or fps",
                             trials, limit);
    return true;
}

typedef struct {
    const ht_sim_job *job;
    const ht_sim_grasp_trial *trials;
} recording;

static void add_samples(const void *context, size_t trial, GString *csv) {
    const recording *study = context;
    if (trial == 0)
        ht_sim_grasp_add_header(csv, study->job->settings);
    ht_sim_grasp_add_samples(csv, &study->trials[trial], study->job->settings,
                             study->job->work->seed);
}

static bool write_study(const ht_sim_job *job, ht_error *error) {
    const ht_sim_grasp_settings *settings = job->settings;
    size_t count = (size_t)settings->participants * (size_t)settings->trials;
    g_autofree ht_sim_grasp_trial *trials = g_new(ht_sim_grasp_trial, count);
    for (int i = 0; i < settings->participants; i++)
        ht_sim_grasp_trials_draw(settings, job->work->seed, i + 1, trials + i * settings->trials);

    if (!ht_sim_output_stream(job, "samples.csv", count, add_samples, &(recording){job, trials},
                              error) ||
        !ht_sim_output_write(job->folder, "planted.csv", ht_sim_grasp_planted_csv(trials, count),
                             error) ||
        !ht_sim_output_write(job->folder, "trials.csv", ht_sim_grasp_trials_csv(trials, count),
                             error))
        return false;
    ht_progress_note(job->progress, "%s: a simulated study %s", job->folder,
                     settings->effect > 0 ? "with planted effects of shape, size and task"
                                          : "in which shape, size and task have no effect");
    return true;
}

static char *describe(void) {
    return g_strdup(
        "Writes the joints of a hand that reaches for objects, in metres, with the true "
        "times of each onset and grasp. The hand opens and turns to suit the object's "
        "size and shape and the task, and each person does so in a way of their own.");
}

const ht_sim_kind ht_sim_grasp = {
    {"grasp", "3D samples of a hand that reaches to grasp"},
    .describe = describe,
    .example = "simulate --kind grasp -o study --participants 8 --fps 120",
    .options = options,
    .defaults = &defaults,
    .settings_size = sizeof defaults,
    .check = check,
    .write = write_study,
};
