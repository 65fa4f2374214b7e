#include "simulate/grasp_tables.h"

#include "datasets/writer.h"

static const double noise_degrees_per_mm = 0.5;
static const double least_spike_metres = 0.02, greatest_spike_metres = 0.06;

static void add_seconds(GString *csv, double seconds) {
    ht_csv_number(csv, rint(seconds * 1e6) / 1e6);
}

/* To a hundredth of a millimetre, for a length. */
static void add_rounded(GString *csv, double value) {
    ht_csv_number(csv, rint(value * 1e5) / 1e5);
}

static void add_vector(GString *csv, vector place) {
    add_rounded(csv, place.x);
    add_rounded(csv, place.y);
    add_rounded(csv, place.z);
}

GString *ht_sim_grasp_trials_csv(const ht_sim_grasp_trial *trials, size_t count) {
    GString *csv = g_string_new("participant,trial,session,object,shape,size,task,onset_time,"
                                "grasp_time,object_x,object_y,object_z\n");
    for (const ht_sim_grasp_trial *trial = trials; trial < trials + count; trial++) {
        ht_sim_add_id(csv, trial->id);
        g_string_append_printf(csv, "%d,%s_%s,%s,%s,%s,", trial->session, trial->size, trial->shape,
                               trial->shape, trial->size, trial->task);
        add_seconds(csv, trial->onset_time);
        add_seconds(csv, trial->grasp_time);
        vector object = trial->object;
        object.x *= trial->is_left ? -1 : 1;
        add_vector(csv, object);
        ht_csv_end_row(csv);
    }
    return csv;
}

GString *ht_sim_grasp_planted_csv(const ht_sim_grasp_trial *trials, size_t count) {
    GString *csv = g_string_new(
        "participant,trial,hand,hand_length,object_width,peak_aperture,grasp_aperture,"
        "peak_aperture_time,correction_time,arrival_time,carry_time,release_time,return_time\n");
    for (const ht_sim_grasp_trial *trial = trials; trial < trials + count; trial++) {
        ht_sim_add_id(csv, trial->id);
        ht_csv_text(csv, trial->is_left ? "left" : "right");
        add_rounded(csv, trial->anatomy.length);
        add_rounded(csv, trial->width);
        add_rounded(csv, ht_sim_aperture(&trial->anatomy, trial->widest));
        add_rounded(csv, ht_sim_aperture(&trial->anatomy, trial->grasp.posture));
        const double times[] = {trial->widest_time, trial->correction_time, trial->arrival_time,
                                trial->carry_time,  trial->release_time,    trial->return_time};
        for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
            add_seconds(csv, times[i]);
        ht_csv_end_row(csv);
    }
    return csv;
}

void ht_sim_grasp_add_header(GString *csv, const ht_sim_grasp_settings *settings) {
    g_string_append(csv, "participant,trial,t,");
    for (int hand = 0; hand < settings->hands; hand++) {
        const char *side = settings->hands == 1 ? "" : hand ? "right_" : "left_";
        for (int joint = 0; joint <= HT_JOINTS; joint++)
            for (const char *axis = "xyz"; *axis; axis++)
                g_string_append_printf(csv, "%s%s_%c,", side,
                                       joint < HT_JOINTS ? ht_joint_names[joint] : "palm", *axis);
        for (const char *part = "xyzw"; *part; part++)
            g_string_append_printf(csv, "%spalm_q%c,", side, *part);
    }
    ht_csv_end_row(csv);
}

typedef struct {
    const ht_sim_grasp_settings *settings;
    ht_random noise, spikes;
} sensor;

static void add_spike(ht_sim_skeleton *hand, ht_random *random) {
    vector *joint = &hand->joints[ht_random_below(random, HT_JOINTS)];
    vector way = direction(ht_sim_normal_vector(random));
    double metres = ht_random_uniform(random, least_spike_metres, greatest_spike_metres);
    *joint = moved(*joint, way, metres);
}

static void add_hand(GString *csv, ht_sim_skeleton hand, sensor *source) {
    double noise_mm = source->settings->noise_mm;
    if (ht_random_uniform(&source->spikes, 0, 1) < source->settings->spike_share)
        add_spike(&hand, &source->spikes);
    for (int joint = 0; joint <= HT_JOINTS; joint++)
        add_vector(csv, moved(joint < HT_JOINTS ? hand.joints[joint] : hand.palm,
                              ht_sim_normal_vector(&source->noise), noise_mm / 1000));
    vector error = scaled(ht_sim_normal_vector(&source->noise), noise_mm * noise_degrees_per_mm);
    ht_sim_turn turn = ht_sim_turn_join(hand.turn, ht_sim_turn_of(error.x, error.y, error.z));
    add_vector(csv, turn.axis);
    add_rounded(csv, turn.w);
}

void ht_sim_grasp_add_samples(GString *csv, const ht_sim_grasp_trial *trial,
                              const ht_sim_grasp_settings *settings, int seed) {
    ht_random clock = ht_sim_stream(seed, trial->id, HT_GRASP_DRAW_CLOCK);
    sensor source = {settings, ht_sim_stream(seed, trial->id, HT_GRASP_DRAW_NOISE),
                     ht_sim_stream(seed, trial->id, HT_GRASP_DRAW_SPIKES)};
    g_autoptr(GString) id = g_string_new(NULL);
    ht_sim_add_id(id, trial->id);
    for (int frame = 0; frame < trial->end_time * settings->rate_hz; frame++) {
        double lateness = settings->unevenness * ht_random_uniform(&clock, -1, 1);
        double seconds = fmax(frame + lateness, 0) / settings->rate_hz;
        if (ht_random_uniform(&clock, 0, 1) < settings->dropped_share)
            continue;
        g_string_append_len(csv, id->str, (gssize)id->len);
        add_seconds(csv, seconds);
        for (int hand = 0; hand < settings->hands; hand++) {
            bool is_left = settings->hands == 1 ? trial->is_left : hand == 0;
            add_hand(csv, ht_sim_grasp_hand(trial, is_left, seconds), &source);
        }
        ht_csv_end_row(csv);
    }
}
