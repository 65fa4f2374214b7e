#include "simulate/parallax_tables.h"

#include "datasets/writer.h"

char *ht_sim_take_file_name(const ht_sim_take *take, const char *ending) {
    return g_strdup_printf(HT_SIM_PARTICIPANT_FORMAT "_t%02d_%s%s", take->touch->id.participant,
                           take->touch->id.trial, take->camera->name, ending);
}

static void add_numbers(GString *csv, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        ht_csv_number(csv, round(numbers[i] * 1e7) / 1e7);
}

#define ADD(csv, ...)                                                                              \
    add_numbers(csv, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))

GString *ht_sim_take_truth_csv(const ht_sim_take *take) {
    GString *csv = g_string_new("frame,t,x,y\n");
    for (int frame = 0; frame < take->frame_count; frame++) {
        double seconds = frame / take->design->settings.frames_per_second;
        ht_sim_place tip = ht_sim_take_tip(take, seconds);
        ADD(csv, frame, seconds, creal(tip), cimag(tip));
        ht_csv_end_row(csv);
    }
    return csv;
}

/* To the nearest pixel. */
static void add_mark(GString *csv, const ht_camera *camera, vector point) {
    ht_sim_place pixel = ht_sim_pixel_of(camera, point);
    ht_csv_text(csv, camera->name);
    ADD(csv, round(creal(pixel)), round(cimag(pixel)));
}

/* A lattice about the reach, measured in millimetres from the table, with z up. */
GString *ht_sim_rig_points_csv(const ht_sim_rig *rig) {
    GString *csv = g_string_new("camera,pixel_x,pixel_y,x,y,z\n");
    for (int view = 0; view < HT_SIM_VIEWS; view++)
        for (int out = 0; out <= 330; out += 110)
            for (int across = -100; across <= 100; across += 100)
                for (int up = -100; up <= 100; up += 100) {
                    add_mark(csv, &rig->calibration.cameras[view],
                             scaled((vector){across, up, out}, 0.001));
                    ADD(csv, out + 50, across + 300, up + 200);
                    ht_csv_end_row(csv);
                }
    return csv;
}

GString *ht_sim_rig_corners_csv(const ht_sim_rig *rig) {
    static const char *const names[] = {"top-left", "top-right", "bottom-left", "bottom-right"};
    const double *size = rig->calibration.screen_size;
    GString *csv = g_string_new("camera,pixel_x,pixel_y,point\n");
    for (int view = 0; view < HT_SIM_VIEWS; view++)
        for (int i = 0; i < 4; i++) {
            vector corner = {size[0] * (i % 2 ? 0.5 : -0.5), size[1] * (i < 2 ? 0.5 : -0.5), 0};
            add_mark(csv, &rig->calibration.cameras[view], corner);
            ht_csv_text(csv, names[i]);
            ht_csv_end_row(csv);
        }
    return csv;
}

static void add_views(GString *csv, const ht_sim_touch *touch, const ht_sim_rig *rig) {
    ht_csv_text(csv, HT_SIM_CALIBRATION_NAME);
    for (int view = 0; view < HT_SIM_VIEWS; view++) {
        ht_sim_take take = ht_sim_rig_take(rig, touch, view);
        g_autofree char *video = ht_sim_take_file_name(&take, ".mp4");
        ht_sim_place tip = ht_sim_take_tip(&take, 0);
        ht_csv_text(csv, video);
        ADD(csv, round(100 * creal(tip)) / 100, round(100 * cimag(tip)) / 100);
    }
}

GString *ht_sim_touch_trials_csv(const ht_sim_touch *touches, size_t count, const ht_sim_rig *rig) {
    GString *csv =
        g_string_new("participant,trial,parallax,disparity_mm,viewing_distance_mm,"
                     "eye_separation_mm,eye_x_mm,eye_y_mm,object_x,object_y,stimulus_time");
    g_string_append(csv, rig ? ",calibration,video,point_x,point_y,video_2,point_x_2,point_y_2\n"
                             : "\n");
    for (const ht_sim_touch *touch = touches; touch < touches + count; touch++) {
        const ht_stereoscopy *viewing = &touch->viewing;
        ht_sim_add_id(csv, touch->id);
        ADD(csv, 1000 * viewing->disparity, 1000 * viewing->disparity, 1000 * viewing->eye[2],
            1000 * viewing->eye_separation, 1000 * viewing->eye[0], 1000 * viewing->eye[1],
            touch->target.x, touch->target.y, touch->stimulus_time);
        if (rig)
            add_views(csv, touch, rig);
        ht_csv_end_row(csv);
    }
    return csv;
}

GString *ht_sim_touch_planted_csv(const ht_sim_touch *touches, size_t count) {
    GString *csv = g_string_new(
        "participant,trial,parallax,offset_2,apparent_depth,onset_time,primary_duration,"
        "approach_time,approach_duration,offset_time,approach_x,approach_y,approach_z,touch_x,"
        "touch_y,touch_z\n");
    for (const ht_sim_touch *touch = touches; touch < touches + count; touch++) {
        ht_sim_add_id(csv, touch->id);
        ADD(csv, 1000 * touch->viewing.disparity, touch->top_offset,
            ht_apparent_depth(&touch->viewing), touch->onset_time, touch->primary_duration,
            touch->approach_time, touch->approach_duration,
            touch->approach_time + touch->approach_duration, touch->approach.x, touch->approach.y,
            touch->approach.z, touch->touch.x, touch->touch.y, touch->touch.z);
        ht_csv_end_row(csv);
    }
    return csv;
}

void ht_sim_touch_add_samples(const void *sampling, size_t index, GString *csv) {
    const ht_sim_touch_sampling *study = sampling;
    const ht_sim_touch *touch = &study->touches[index];
    if (index == 0)
        g_string_append(csv, "participant,trial,t,x,y,z\n");
    ht_sim_take take = ht_sim_rig_take(study->rig, touch, HT_SIM_SIDE);
    ht_random random = ht_sim_design_stream(take.design, touch->id, HT_DRAW_NOISE);
    g_autoptr(GString) id = g_string_new(NULL);
    ht_sim_add_id(id, touch->id);
    for (int frame = 0; frame < take.frame_count; frame++) {
        double seconds = frame / take.design->settings.frames_per_second;
        vector tip = ht_sim_touch_pose_at(touch, seconds).tip;
        if (study->jitter_metres > 0)
            tip = moved(tip, ht_sim_normal_vector(&random), study->jitter_metres);
        g_string_append(csv, id->str);
        ADD(csv, seconds, tip.x, tip.y, tip.z);
        ht_csv_end_row(csv);
    }
}
