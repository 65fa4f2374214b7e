/* The quasi-optimality rule. Each trial is smoothed with a ladder of windows, and the velocities of
 * neighbouring rungs are compared while the hand moves. While a longer window mostly removes noise,
 * that change shrinks from rung to rung; once it mostly blunts the movement, the change grows. The
 * window is taken at the trough.
 *
 * Cross-validation would take correlated noise for movement, and a noise level measured at rest is
 * zero for a mouse. This rule needs neither a model of the noise nor any rest. */
#include "filters/window.h"

#include "core/order.h"
#include "core/parallel.h"

/* In usual steps. Even numbers, so that each is a whole Savitzky-Golay window. */
static const double LADDER[] = {4,  6,   8,   12,  16,  22,  32,  46,  64,
                                90, 128, 182, 256, 362, 512, 724, 1024};
/* For data so clean that even the first rung does more harm than good. */
static const double LEAST_STEPS = 3;
/* On simulated reaches, the least error of speed lies a little short of the trough. */
static const double SHARE_OF_TROUGH = 0.9;
/* The hand moves where it is faster than this share of its peak speed. */
static const double MOVING_SHARE = 0.1;
static const double LONGEST_WINDOW_SECONDS = 1;

enum {
    RUNGS = G_N_ELEMENTS(LADDER),
    MOST_TRIALS = 200,
    MOST_FLIGHTS = 4, /* each holds three smoothings of its trial */
    FEWEST_SAMPLES = 12,
};

/* NaN where the trial cannot tell. */
typedef struct {
    double step_seconds;
    double change[RUNGS];       /* to the next rung, relative to the velocity */
    double peak_seconds[RUNGS]; /* the width of the peak of speed */
} trial_curve;

typedef struct {
    const ht_smooth_settings *settings;
    const ht_series *const *trials;
    size_t trial_count, count; /* all, and those that are used */
    trial_curve *curves;
    double step_seconds;
    int rungs;
    int flights; /* the ladder is climbed in parts if there are threads to spare */
} survey;

static const ht_series *trial_at(const survey *job, size_t index) {
    return job->trials[index * job->trial_count / job->count];
}

static ht_motion *smooth_with(const survey *job, size_t index, double window_seconds) {
    ht_smooth_settings settings = *job->settings;
    settings.window_ms = 1000 * window_seconds;
    settings.keep_delay = false;
    return ht_smooth(trial_at(job, index), &settings);
}

static void find_step(void *context, size_t index, G_GNUC_UNUSED int worker) {
    const survey *job = context;
    ht_smooth_settings settings = ht_smooth_defaults();
    settings.max_gap_ms = job->settings->max_gap_ms;
    g_autoptr(ht_motion) motion = ht_smooth(trial_at(job, index), &settings);
    job->curves[index].step_seconds = 1 / motion->mean_rate_hz;
}

static double relative_change(const ht_motion *finer, const ht_motion *coarser, double least_speed,
                              const double *guide) {
    double change = 0, size = 0;
    for (size_t i = 0; i < finer->count; i++) {
        if (!(guide[i] > least_speed))
            continue;
        for (int axis = 0; axis < finer->axes; axis++) {
            double difference = finer->velocity[axis][i] - coarser->velocity[axis][i];
            change += difference * difference;
        }
        size += guide[i] * guide[i];
    }
    return size > 0 ? sqrt(change / size) : NAN;
}

static void climb_flight(void *context, size_t task, G_GNUC_UNUSED int worker) {
    const survey *job = context;
    size_t index = task / job->flights;
    int flight = (int)(task % job->flights), lowest = flight * (job->rungs - 1) / job->flights;
    trial_curve *curve = &job->curves[index];
    double guide_seconds =
        fmax(ht_smooth_defaults().window_ms / 1000, LADDER[0] * job->step_seconds);
    g_autoptr(ht_motion) guide = smooth_with(job, index, guide_seconds);
    double least_speed =
        guide->count < FEWEST_SAMPLES ? NAN : MOVING_SHARE * ht_motion_peak(guide).speed;
    g_autoptr(ht_motion) finer = smooth_with(job, index, LADDER[lowest] * job->step_seconds);
    for (int rung = lowest; rung < (flight + 1) * (job->rungs - 1) / job->flights; rung++) {
        ht_motion *coarser = smooth_with(job, index, LADDER[rung + 1] * job->step_seconds);
        curve->change[rung] = relative_change(finer, coarser, least_speed, guide->speed) /
                              log(LADDER[rung + 1] / LADDER[rung]);
        curve->peak_seconds[rung] = ht_motion_peak(finer).seconds;
        ht_motion_free(finer);
        finer = coarser;
    }
}

/* Of the number that lies `offset` bytes into each curve. */
static double median_at(const survey *job, size_t offset) {
    double values[MOST_TRIALS];
    size_t count = 0;
    for (size_t i = 0; i < job->count; i++) {
        values[count] = G_STRUCT_MEMBER(double, &job->curves[i], offset);
        count += isfinite(values[count]) != 0;
    }
    return ht_quantile(values, count, 0.5);
}

static double log_steps_between(int rung) {
    return log(LADDER[rung] * LADDER[rung + 1]) / 2;
}

/* The lowest point of the parabola through a trough and its neighbours, on logarithmic scales. */
static double refine(const double *change, int rung) {
    double at = log_steps_between(rung);
    double left = at - log_steps_between(rung - 1), right = log_steps_between(rung + 1) - at;
    double fall = log(change[rung - 1] / change[rung]) / left;
    double rise = log(change[rung + 1] / change[rung]) / right;
    double shift = (fall * right - rise * left) / (2 * (fall + rise));
    return exp(at + (isfinite(shift) ? shift : 0));
}

/* The last trough counts: noise that is itself smooth hardly changes between the first rungs.
 * Windows wider than the peak of speed do not, since nothing is left there to change. */
static double steps_at_trough(const survey *job) {
    double change[RUNGS] = {0};
    int top = 0;
    for (int rung = 0; rung + 1 < job->rungs; rung++) {
        change[rung] = median_at(job, offsetof(trial_curve, change) + rung * sizeof(double));
        if (LADDER[rung] * job->step_seconds <=
            median_at(job, offsetof(trial_curve, peak_seconds) + rung * sizeof(double)))
            top = rung;
    }
    if (isnan(change[0]))
        return NAN;
    int rung = top;
    while (rung > 0 && change[rung - 1] <= change[rung])
        rung--;
    return rung == 0     ? LEAST_STEPS
           : rung == top ? LADDER[top]
                         : SHARE_OF_TROUGH * refine(change, rung);
}

void ht_window_choose(ht_smooth_settings *settings, const ht_series *const *trials, size_t count,
                      int threads, const ht_progress *progress) {
    if (settings->window_ms != HT_OPTION_AUTO)
        return;
    g_autofree trial_curve *curves = g_new0(trial_curve, MOST_TRIALS);
    survey job = {settings, trials, count, MIN(count, MOST_TRIALS), curves, .rungs = 2};
    ht_parallel_for(job.count, threads, find_step, &job);
    job.step_seconds = median_at(&job, offsetof(trial_curve, step_seconds));
    while (job.rungs < RUNGS && LADDER[job.rungs] * job.step_seconds <= LONGEST_WINDOW_SECONDS)
        job.rungs++;
    double window_ms = NAN;
    if (!isnan(job.step_seconds)) {
        job.flights = CLAMP(threads / (int)job.count, 1, MOST_FLIGHTS);
        ht_parallel_for(job.count * job.flights, threads, climb_flight, &job);
        window_ms = 1000 * steps_at_trough(&job) * job.step_seconds;
    }
    settings->window_was_chosen = !isnan(window_ms);
    settings->window_ms =
        isnan(window_ms) ? ht_smooth_defaults().window_ms : ht_option_rounded(window_ms, 2);
    g_autofree char *length = ht_option_format_numbers(&settings->window_ms, 1);
    ht_progress_note(progress, "--window auto %s %s ms",
                     isnan(window_ms) ? "found no movement to judge by, and keeps" : "chose",
                     length);
}
