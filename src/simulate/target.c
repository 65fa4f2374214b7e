/* A simulated study of choosing among moving targets. Spheres appear in a row 5 m ahead and come
 * nearer at 1.5 m/s. After a while the head turns, and the hand drifts, each toward a sphere: the
 * chosen one as often as the effect says, and otherwise any. Only the last reach is always true. */
#include "datasets/writer.h"
#include "simulate/draws.h"
#include "simulate/kind.h"
#include "simulate/output.h"
#include "simulate/space.h"

enum {
    MOST_TARGETS = 12,
    MOST_ROWS_TIMES_TARGETS = 20000000,
};

static const double START_Z = -5, SPEED = 1.5, SPACING = 0.5, BELOW_HEAD = 0.3;
static const double REACH_SECONDS = 0.5, TURN_SECONDS = 0.5, DRIFT_SECONDS = 1.2,
                    AFTER_SECONDS = 0.1;

typedef struct {
    int participants, trials, fewest, most;
    double head_effect, hand_effect, size_effect, rate_hz;
    const char *forward;
} settings;

static const settings defaults = {12, 60, 2, 2, 0.8, 0.6, 0.5, 60, "-z"};

static const ht_choice *forward_choice(size_t index) {
    static const ht_choice axes[] = {{"-z", "as in OpenXR"}, {"+z", "as in Unity"}};
    return index < G_N_ELEMENTS(axes) ? &axes[index] : NULL;
}

#define FIELD(name) offsetof(settings, name)

static const ht_option options[] = {
    {"participants", "N", "people in the study", HT_OPTION_INTEGER, FIELD(participants),
     .minimum = 1, .maximum = 10000},
    {"trials", "N", "trials for each participant", HT_OPTION_INTEGER, FIELD(trials), .minimum = 1,
     .maximum = 10000},
    {"targets", "N", "the most targets in a trial", HT_OPTION_INTEGER, FIELD(most), .minimum = 2,
     .maximum = MOST_TARGETS},
    {"fewest-targets", "N", "the fewest", HT_OPTION_INTEGER, FIELD(fewest), .minimum = 2,
     .maximum = MOST_TARGETS},
    {"head-effect", "SHARE",
     "of the trials in which the head follows the choice, not a random target", HT_OPTION_NUMBER,
     FIELD(head_effect), .maximum = 1},
    {"hand-effect", "SHARE", "the same for the hand's early drift", HT_OPTION_NUMBER,
     FIELD(hand_effect), .maximum = 1},
    {"size-effect", "SHARE", "of the trials in which a largest target is chosen, not a random one",
     HT_OPTION_NUMBER, FIELD(size_effect), .maximum = 1},
    {"fps", "N", "samples a second", HT_OPTION_NUMBER, FIELD(rate_hz), .minimum = 20,
     .maximum = 960},
    {"forward", "AXIS", "where a head that is not turned looks", HT_OPTION_TEXT, FIELD(forward),
     .choice = forward_choice},
    {0},
};

typedef struct {
    ht_sim_trial_id id;
    int count, chosen, watched, approached;
    double xs[MOST_TARGETS], radii[MOST_TARGETS];
    double height, intent_seconds, arrival_seconds, turn_share, drift_share, yaw_bias;
    vector rest;
    double selection_seconds; /* set by recording it */
} trial;

static int draw_target(ht_random *random, int count, double share, int favourite) {
    int any = (int)ht_random_below(random, count);
    return ht_random_uniform(random, 0, 1) < share ? favourite : any;
}

static trial draw_trial(const settings *given, int seed, ht_sim_trial_id id) {
    ht_sim_variation source = ht_sim_variation_of(seed, id, 0);
    ht_random random = ht_sim_stream(seed, id, 1);
    trial drawn = {id, .count = given->fewest +
                                (int)ht_random_below(&random, given->most - given->fewest + 1)};
    int places[MOST_TARGETS], largest = 0;
    for (int i = 0; i < drawn.count; i++)
        places[i] = i;
    ht_random_shuffle(&random, places, drawn.count);
    double middle = 0.25 * ((double)ht_random_below(&random, 3) - 1);
    for (int i = 0; i < drawn.count; i++) {
        drawn.xs[i] = middle + SPACING * (places[i] - (drawn.count - 1) / 2.0);
        drawn.radii[i] = 0.1 * (1 + ht_random_below(&random, 2));
    }
    for (int i = 0, ties = 0; i < drawn.count; i++) {
        ties = drawn.radii[i] > drawn.radii[largest] ? 0 : ties;
        if (drawn.radii[i] >= drawn.radii[largest] && ht_random_below(&random, ++ties) == 0)
            largest = i;
    }
    drawn.chosen = draw_target(&random, drawn.count, given->size_effect, largest);
    drawn.watched = draw_target(&random, drawn.count, given->head_effect, drawn.chosen);
    drawn.approached = draw_target(&random, drawn.count, given->hand_effect, drawn.chosen);
    drawn.height = ht_sim_vary(&source, 1.5, 1.85, 0.005);
    drawn.intent_seconds = ht_sim_vary(&source, 0.7, 1.1, 0.15);
    drawn.arrival_seconds = ht_sim_vary(&source, 2.85, 3.05, 0.05);
    drawn.turn_share = ht_sim_vary(&source, 0.6, 1, 0.1);
    drawn.drift_share = ht_sim_vary(&source, 0.3, 0.6, 0.08);
    drawn.yaw_bias = ht_sim_vary(&source, -0.7, 0.7, 0.7);
    drawn.rest = (vector){ht_sim_vary(&source, -0.03, 0.1, 0.04), drawn.height - 0.5, -0.25};
    return drawn;
}

static vector target_at(const trial *drawn, int target, double seconds) {
    return (vector){drawn->xs[target], drawn->height - BELOW_HEAD, START_Z + SPEED * seconds};
}

static vector hand_at(const trial *drawn, double seconds) {
    vector hand = drawn->rest;
    hand.x += drawn->drift_share * drawn->xs[drawn->approached] *
              ht_sim_minimum_jerk(seconds - drawn->intent_seconds, DRIFT_SECONDS);
    return moved(
        hand, between(hand, target_at(drawn, drawn->chosen, drawn->arrival_seconds)),
        ht_sim_minimum_jerk(seconds - drawn->arrival_seconds + REACH_SECONDS, REACH_SECONDS));
}

static ht_sim_turn head_turn_at(const trial *drawn, double seconds, ht_random *noise) {
    double reach =
        ht_sim_minimum_jerk(seconds - drawn->arrival_seconds + REACH_SECONDS, REACH_SECONDS);
    double x =
        drawn->xs[drawn->watched] + reach * (drawn->xs[drawn->chosen] - drawn->xs[drawn->watched]);
    double ahead = -target_at(drawn, 0, seconds).z;
    double share =
        drawn->turn_share * ht_sim_minimum_jerk(seconds - drawn->intent_seconds, TURN_SECONDS);
    double yaw =
        share * atan2(-x, ahead) * 180 / G_PI + drawn->yaw_bias + 0.2 * ht_random_normal(noise);
    return ht_sim_turn_of(yaw, -0.6 * atan2(BELOW_HEAD, ahead) * 180 / G_PI, 0);
}

typedef struct {
    const ht_sim_job *job;
    const settings *given;
    double mirror; /* of z */
    trial *trials; /* filled as they are recorded */
} recording;

static void add_rounded(GString *csv, double value) {
    ht_csv_number(csv, round(value * 1e5) / 1e5);
}

static void add_place(GString *csv, vector place, double mirror) {
    add_rounded(csv, place.x);
    add_rounded(csv, place.y);
    add_rounded(csv, mirror * place.z);
}

static void add_samples(const recording *state, trial *drawn, GString *csv) {
    ht_random noise = ht_sim_stream(state->job->work->seed, drawn->id, 2);
    g_autoptr(GString) id = g_string_new(NULL);
    ht_sim_add_id(id, drawn->id);
    drawn->selection_seconds = INFINITY;
    for (int step = 0; step / state->given->rate_hz < drawn->selection_seconds + AFTER_SECONDS;
         step++) {
        double seconds = round(step / state->given->rate_hz * 1e5) / 1e5;
        vector hand = hand_at(drawn, seconds);
        hand.x += 0.002 * ht_random_normal(&noise);
        ht_sim_turn turn = head_turn_at(drawn, seconds, &noise);
        g_string_append(csv, id->str);
        ht_csv_number(csv, seconds);
        add_place(csv, (vector){0, drawn->height, 0}, state->mirror);
        add_place(csv, scaled(turn.axis, state->mirror), state->mirror);
        add_rounded(csv, turn.w);
        add_place(csv, hand, state->mirror);
        for (int i = 0; i < state->given->most; i++) {
            bool is_there =
                i < drawn->count && (i != drawn->chosen || seconds <= drawn->selection_seconds);
            add_place(csv, is_there ? target_at(drawn, i, seconds) : (vector){NAN, NAN, NAN},
                      state->mirror);
            ht_csv_number(csv, is_there ? drawn->radii[i] : NAN);
        }
        ht_csv_end_row(csv);
        if (length(between(hand, target_at(drawn, drawn->chosen, seconds))) <=
                drawn->radii[drawn->chosen] ||
            seconds > drawn->arrival_seconds)
            drawn->selection_seconds = MIN(drawn->selection_seconds, seconds);
    }
}

static void record_trial(const void *context, size_t index, GString *csv) {
    const recording *state = context;
    if (index == 0) {
        g_string_append(csv, "participant,trial,t,head_x,head_y,head_z,head_qx,head_qy,head_qz,"
                             "head_qw,hand_x,hand_y,hand_z");
        for (int i = 1; i <= state->given->most; i++)
            g_string_append_printf(csv, ",target%d_x,target%d_y,target%d_z,target%d_radius", i, i,
                                   i, i);
        g_string_append_c(csv, '\n');
    }
    int each = state->given->trials;
    ht_sim_trial_id id = {(int)index / each + 1, (int)index % each + 1};
    state->trials[index] = draw_trial(state->given, state->job->work->seed, id);
    add_samples(state, &state->trials[index], csv);
}

static GString *trials_csv(const trial *trials, size_t count, int most) {
    GString *csv = g_string_new("participant,trial,chosen,selection_time");
    for (int i = 1; i <= most; i++)
        g_string_append_printf(csv, ",target%d_radius", i);
    g_string_append_c(csv, '\n');
    for (const trial *drawn = trials; drawn < trials + count; drawn++) {
        ht_sim_add_id(csv, drawn->id);
        ht_csv_numbers(csv, (double[]){drawn->chosen + 1, drawn->selection_seconds}, 2);
        for (int i = 0; i < most; i++)
            ht_csv_number(csv, i < drawn->count ? drawn->radii[i] : NAN);
        ht_csv_end_row(csv);
    }
    return csv;
}

static GString *planted_csv(const trial *trials, size_t count) {
    GString *csv = g_string_new("participant,trial,watched,approached,intent_time\n");
    for (const trial *drawn = trials; drawn < trials + count; drawn++) {
        ht_sim_add_id(csv, drawn->id);
        ht_csv_numbers(
            csv, (double[]){drawn->watched + 1, drawn->approached + 1, drawn->intent_seconds}, 3);
        ht_csv_end_row(csv);
    }
    return csv;
}

static bool write_study(const ht_sim_job *job, ht_error *error) {
    const settings *given = job->settings;
    size_t count = (size_t)given->participants * given->trials;
    g_autofree trial *trials = g_new0(trial, count);
    recording state = {job, given, given->forward[0] == '+' ? -1 : 1, trials};
    if (!ht_sim_output_stream(job, "samples.csv", count, record_trial, &state, error) ||
        !ht_sim_output_write(job->folder, "planted.csv", planted_csv(trials, count), error) ||
        !ht_sim_output_write(job->folder, "trials.csv", trials_csv(trials, count, given->most),
                             error))
        return false;
    ht_progress_note(job->progress, "%s: a simulated study of moving targets", job->folder);
    return true;
}

static bool check(const void *untyped, ht_error *error) {
    const settings *given = untyped;
    if (given->fewest > given->most)
        return ht_fail_usage(error, "--fewest-targets is above --targets; raise that too");
    double rows = 3.0 * given->participants * given->trials * given->rate_hz;
    return rows * given->most <= MOST_ROWS_TIMES_TARGETS ||
           ht_fail_usage(
               error, "the study would be too large; lower participants, trials, targets or fps");
}

static const char *study_options(const void *untyped) {
    return ((const settings *)untyped)->forward[0] == '+' ? "forward = +z\n" : "";
}

static char *describe(void) {
    return g_strdup("Writes the head, the hand and a row of spheres that come nearer, in metres, "
                    "with the sphere that was chosen. With all three effects at 0, nothing tells "
                    "the choice before the last half second.");
}

const ht_sim_kind ht_sim_target = {
    {"target", "3D samples of a person who chooses among moving targets"},
    .describe = describe,
    .example = "simulate --kind target -o study --targets 4",
    .options = options,
    .defaults = &defaults,
    .settings_size = sizeof defaults,
    .check = check,
    .study_options = study_options,
    .write = write_study,
};
