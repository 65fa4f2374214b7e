#include "simulate/tables.h"

#include "datasets/writer.h"
#include "simulate/hand.h"

char *ht_sim_trial_file_name(const ht_sim_trial *trial, const char *ending) {
    return g_strdup_printf(HT_SIM_PARTICIPANT_FORMAT "_t%02d%s", trial->id.participant,
                           trial->id.trial, ending);
}

static void add_place(GString *csv, ht_sim_place place) {
    ht_csv_number(csv, round(creal(place) * 1e4) / 1e4);
    ht_csv_number(csv, round(cimag(place) * 1e4) / 1e4);
}

static ht_sim_view steady_view(const ht_sim_trial *trial) {
    ht_sim_camera steady = trial->camera;
    steady.shake_count = 0;
    return ht_sim_camera_view(&steady, 0);
}

static void add_target(GString *csv, const ht_sim_trial *trial) {
    ht_sim_view view = steady_view(trial);
    ht_csv_number(csv, trial->reach.distance_px);
    ht_csv_number(csv, trial->reach.width_px);
    add_place(csv, ht_sim_view_place(&view, trial->reach.centre));
}

GString *ht_sim_trials_csv(const ht_sim_trial *trials, size_t count) {
    bool filmed = !trials->design->settings.samples_only;
    GString *csv =
        g_string_new(filmed ? "video,participant,trial,parallax,point_x,point_y,stimulus_time"
                            : "participant,trial,parallax,stimulus_time");
    bool has_targets = trials->reach.width_px > 0;
    g_string_append(csv, has_targets ? ",target_distance,target_width,object_x,object_y\n" : "\n");
    for (const ht_sim_trial *trial = trials; trial < trials + count; trial++) {
        g_autofree char *video = ht_sim_trial_file_name(trial, ".mp4");
        if (filmed)
            ht_csv_text(csv, video);
        ht_sim_add_id(csv, trial->id);
        ht_csv_number(csv, trial->parallax);
        if (filmed)
            add_place(csv, ht_sim_trial_truth(trial, 0).point);
        ht_csv_number(csv, trial->reach.stimulus_seconds);
        if (has_targets)
            add_target(csv, trial);
        ht_csv_end_row(csv);
    }
    return csv;
}

GString *ht_sim_planted_csv(const ht_sim_trial *trials, size_t count) {
    GString *csv = g_string_new(
        "participant,trial,parallax,reaction_time,onset_time,primary_duration,correction_time,"
        "correction_duration,offset_time,turn_degrees,growth,finger_radius,start_x,start_y,bow_x,"
        "bow_y,correction_x,correction_y,target_x,target_y\n");
    for (const ht_sim_trial *trial = trials; trial < trials + count; trial++) {
        const ht_sim_reach *reach = &trial->reach;
        ht_sim_hand hand = ht_sim_hand_draw(trial->design, trial->id.participant);
        const double numbers[] = {
            trial->parallax,
            reach->reaction_seconds,
            ht_sim_reach_onset_seconds(reach),
            reach->primary_seconds,
            reach->correction_start_seconds,
            reach->correction_seconds,
            ht_sim_reach_offset_seconds(reach),
            reach->turn_degrees,
            reach->growth,
            hand.finger_radius * hand.unit_px,
        };
        ht_sim_add_id(csv, trial->id);
        for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
            ht_csv_number(csv, numbers[i]);
        ht_sim_view view = steady_view(trial);
        add_place(csv, ht_sim_view_place(&view, reach->start));
        add_place(csv, ht_sim_view_direction(&view, reach->bow));
        add_place(csv, ht_sim_view_direction(&view, reach->correction));
        add_place(csv, ht_sim_view_place(&view, reach->target));
        ht_csv_end_row(csv);
    }
    return csv;
}

void ht_sim_add_samples(const void *trials, size_t index, GString *csv) {
    const ht_sim_trial *trial = (const ht_sim_trial *)trials + index;
    if (index == 0)
        g_string_append(csv, "participant,trial,t,x,y\n");
    ht_random random = ht_sim_design_stream(trial->design, trial->id, HT_DRAW_NOISE);
    g_autoptr(GString) id = g_string_new(NULL);
    ht_sim_add_id(id, trial->id);
    for (int frame = 0; frame < trial->frame_count; frame++) {
        ht_sim_truth truth = ht_sim_trial_truth(trial, frame);
        ht_sim_place noise = ht_random_normal(&random);
        noise += I * ht_random_normal(&random);
        g_string_append(csv, id->str);
        ht_csv_number(csv, truth.seconds);
        add_place(csv, truth.visible ? truth.point + trial->design->settings.jitter_px * noise
                                     : NAN * (1 + I));
        ht_csv_end_row(csv);
    }
}

GString *ht_sim_truth_csv(const ht_sim_trial *trial) {
    GString *csv = g_string_new("frame,t,x,y,visible\n");
    for (int frame = 0; frame < trial->frame_count; frame++) {
        ht_sim_truth truth = ht_sim_trial_truth(trial, frame);
        ht_csv_number(csv, frame);
        ht_csv_number(csv, truth.seconds);
        add_place(csv, truth.point);
        ht_csv_number(csv, truth.visible);
        ht_csv_end_row(csv);
    }
    return csv;
}
