/* Each parameter is the participant's habit plus the trial's scatter. Shape, size and task enter
 * only through `demands`, which the effect scales, so without one nothing can depend on them. */
#include "simulate/grasp_trial.h"

enum {
    LEVELS = 3
};

/* What a label adds to a grasp of a middling object, which is then lifted. */
typedef struct {
    const char *name;
    double width, slowness;          /* metres; a share of the reach's time */
    double pitch, roll;              /* degrees, as are the next */
    double spread, arch, tuck, rise; /* but the last, which is metres at the middle of the path */
    vector carry;
} demands;

static const double middling_width = 0.055;
/* A fingertip's joint lies inside the finger, half of this from the object. */
static const double pads_thickness = 0.012;

static const demands sizes[LEVELS] = {
    {"small", .width = -0.025, .slowness = 0.06, .tuck = 14},
    {.name = "medium"},
    {"large", .width = 0.025, .slowness = -0.03, .spread = 2, .tuck = -5},
};
static const demands shapes[LEVELS] = {
    {"cube", .spread = -2, .arch = -9},
    {"sphere", .spread = 5, .arch = 8, .tuck = 6},
    {"cylinder", .roll = 32, .arch = 4, .tuck = -4},
};
static const demands tasks[LEVELS] = {
    {"lift", .pitch = -8, .rise = 0.012},
    {"push", .slowness = -0.08, .pitch = 12, .rise = -0.012, .carry = {0, -0.1, -0.1}},
    {"pull", .slowness = 0.05, .roll = -10, .arch = 5, .carry = {0, -0.1, 0.1}},
};

static void add_demands(demands *sum, double effect, const demands *part) {
    sum->width += effect * part->width;
    sum->slowness += effect * part->slowness;
    sum->pitch += effect * part->pitch;
    sum->roll += effect * part->roll;
    sum->spread += effect * part->spread;
    sum->arch += effect * part->arch;
    sum->tuck += effect * part->tuck;
    sum->rise += effect * part->rise;
    sum->carry = moved(sum->carry, part->carry, effect);
}

static vector vary_vector(ht_sim_variation *source, vector half_range, double deviation) {
    return ht_sim_vary_place(source, (vector){0}, half_range,
                             (vector){deviation, deviation, deviation});
}

static ht_sim_anatomy draw_anatomy(int seed, int participant) {
    ht_random random = ht_sim_stream(seed, (ht_sim_trial_id){participant, 0}, HT_GRASP_DRAW_PERSON);
    ht_sim_anatomy anatomy;
    anatomy.length = ht_random_uniform(&random, 0.165, 0.205);
    anatomy.breadth = ht_random_uniform(&random, 0.92, 1.08);
    anatomy.thumb_length = ht_random_uniform(&random, 0.95, 1.05);
    return anatomy;
}

static ht_sim_posture draw_style(ht_sim_variation *source) {
    ht_sim_posture style = {0};
    style.spread = ht_sim_vary(source, 3, 7, 1);
    style.arch = ht_sim_vary(source, -2, 8, 2.5);
    style.tuck = ht_sim_vary(source, -2, 12, 3);
    return style;
}

static void draw_postures(ht_sim_grasp_trial *trial, ht_sim_variation *source,
                          const demands *asked) {
    trial->rest.posture = draw_style(source);
    trial->rest.posture.openness = ht_sim_vary(source, 0.08, 0.22, 0.025);
    ht_sim_posture shaped = draw_style(source);
    shaped.spread += asked->spread;
    shaped.arch += asked->arch;
    shaped.tuck += asked->tuck;
    double held = asked->width + pads_thickness;
    double margin = ht_sim_vary(source, 0.02, 0.036, 0.004) - 0.2 * (asked->width - middling_width);
    trial->grasp.posture = ht_sim_posture_opened(&trial->anatomy, shaped, held);
    trial->widest = ht_sim_posture_opened(&trial->anatomy, shaped, held + margin);
}

static void draw_places(ht_sim_grasp_trial *trial, ht_sim_variation *source, const demands *asked,
                        vector seat) {
    ht_sim_hand_pose *rest = &trial->rest, *grasp = &trial->grasp;
    rest->wrist = moved(seat, vary_vector(source, (vector){0.03, 0.005, 0.03}, 0.005), 1);
    rest->yaw = ht_sim_vary(source, 0, 20, 3);
    rest->pitch = ht_sim_vary(source, 0, 12, 2);
    rest->roll = ht_sim_vary(source, 10, 30, 3);
    trial->object.x = ht_random_uniform(&source->scatter, -0.15, 0.35);
    trial->object.y = ht_random_uniform(&source->scatter, 0.04, 0.3);
    trial->object.z = ht_random_uniform(&source->scatter, -0.6, -0.38);

    vector heading = between(rest->wrist, trial->object);
    grasp->yaw = 0.7 * atan2(-heading.x, -heading.z) * 180 / G_PI + ht_sim_vary(source, -5, 15, 4);
    grasp->pitch = 60 * heading.y + asked->pitch + ht_sim_vary(source, -6, 6, 4);
    grasp->roll = asked->roll + ht_sim_vary(source, 15, 35, 6);
    ht_sim_skeleton held =
        ht_sim_skeleton_place(&trial->anatomy, grasp->posture, (vector){0},
                              ht_sim_turn_of(grasp->yaw, grasp->pitch, grasp->roll));
    grasp->wrist = moved(moved(trial->object, held.joints[HT_SIM_THUMB_TIP], -0.5),
                         held.joints[HT_INDEX_TIP], -0.5);

    trial->bow = vary_vector(source, (vector){0.025, 0.015, 0}, 0.007);
    trial->bow.y += 0.04 + asked->rise;
    vector aside = vary_vector(source, (vector){0}, 0.005);
    trial->correction =
        moved(aside, between(rest->wrist, grasp->wrist), ht_sim_vary(source, 0.04, 0.1, 0.012));
    trial->carry = asked->carry;
}

static void draw_times(ht_sim_grasp_trial *trial, ht_sim_variation *source, double slowness) {
    ht_random *scatter = &source->scatter;
    vector chord = between(trial->rest.wrist, trial->grasp.wrist);
    double seconds = (0.55 + length(chord)) * slowness;
    seconds *= ht_sim_vary(source, 0.8, 1.25, 0.07);
    trial->skew = ht_sim_vary(source, 0.72, 0.92, 0.03);
    trial->onset_time = ht_random_uniform(scatter, 0.3, 1.5);
    trial->widest_time = trial->onset_time + seconds * ht_sim_vary(source, 0.6, 0.74, 0.03);
    trial->correction_time = trial->onset_time + seconds * ht_sim_vary(source, 0.55, 0.65, 0.03);
    trial->primary_end_time = trial->onset_time + seconds * ht_sim_vary(source, 0.82, 0.88, 0.012);
    trial->arrival_time = trial->onset_time + seconds * ht_random_uniform(scatter, 0.93, 1);
    trial->grasp_time = trial->onset_time + seconds;
    trial->carry_time = trial->grasp_time + ht_sim_vary(source, 0.1, 0.35, 0.03);
    trial->release_time = trial->carry_time + ht_sim_vary(source, 0.55, 0.8, 0.05);
    trial->return_time = trial->release_time + 0.2;
    trial->home_time = trial->return_time + seconds;
    trial->end_time = trial->grasp_time + ht_random_uniform(scatter, 0.25, 2.2);
    trial->sway_phase = ht_random_uniform(scatter, 0, 1000);
}

/* Any three conditions in a row from a multiple of three hold each size, shape and task once. */
static demands label(ht_sim_grasp_trial *trial, int condition, double effect) {
    int round = condition / LEVELS, block = round / LEVELS;
    const demands *size = &sizes[condition % LEVELS],
                  *shape = &shapes[(condition + round) % LEVELS],
                  *task = &tasks[(condition + 2 * round + block) % LEVELS];
    trial->size = size->name;
    trial->shape = shape->name;
    trial->task = task->name;
    trial->width = middling_width + size->width;
    demands asked = {.width = middling_width, .slowness = 1, .carry = {0, 0.1, 0}};
    add_demands(&asked, effect, size);
    add_demands(&asked, effect, shape);
    add_demands(&asked, effect, task);
    return asked;
}

static void draw_trial(ht_sim_grasp_trial *trial, const ht_sim_grasp_settings *settings, int seed,
                       int condition) {
    demands asked = label(trial, condition, settings->effect);
    /* In each session a person sits a little differently, and is a little faster or slower. */
    ht_sim_variation session = ht_sim_variation_of(
        seed, (ht_sim_trial_id){trial->id.participant, trial->session}, HT_GRASP_DRAW_SESSION);
    vector seat = moved((vector){0.18, 0.08, 0}, vary_vector(&session, (vector){0}, 0.008), 1);
    ht_sim_variation source = ht_sim_variation_of(seed, trial->id, HT_GRASP_DRAW_REACH);
    trial->is_left = ht_random_uniform(&source.scatter, 0, 1) < settings->left_share;
    trial->anatomy = draw_anatomy(seed, trial->id.participant);
    draw_postures(trial, &source, &asked);
    draw_places(trial, &source, &asked, seat);
    draw_times(trial, &source, asked.slowness * ht_sim_vary(&session, 1, 1, 0.04));
}

void ht_sim_grasp_trials_draw(const ht_sim_grasp_settings *settings, int seed, int participant,
                              ht_sim_grasp_trial *trials) {
    int count = settings->trials;
    g_autofree int *conditions = g_new(int, count);
    for (int i = 0; i < count; i++)
        conditions[i] = (participant - 1) * count + i;
    ht_random random = ht_sim_stream(seed, (ht_sim_trial_id){participant, 0}, HT_GRASP_DRAW_ORDER);
    for (int session = 1, first = 0; session <= settings->sessions; session++) {
        int end = count * session / settings->sessions;
        ht_random_shuffle(&random, conditions + first, (size_t)(end - first));
        for (; first < end; first++) {
            trials[first] =
                (ht_sim_grasp_trial){.id = {participant, first + 1}, .session = session};
            draw_trial(&trials[first], settings, seed, conditions[first]);
        }
    }
}
