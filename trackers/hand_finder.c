/* The steps around the networks, and their constants, are those of MediaPipe Hands. */
#include "trackers/hand_finder.h"

#include "trackers/hand_network.h"

#include <math.h>

enum {
    LANDMARK_SIDE = 224,
    SMALLEST_CROP_PX = 16,
};

/* The landmark network's outputs. */
enum {
    POINTS,
    PRESENCE,
    HANDEDNESS,
    METRES,
};

enum {
    INDEX_KNUCKLE = 5,
    MIDDLE_KNUCKLE = 9,
    MIDDLE_TIP = 12,
    RING_KNUCKLE = 13,
};

struct ht_hand_finder {
    const ht_clip_info *clip;
    ht_hand_network palms, landmarks;
    ht_shrinker shrinker;
};

ht_hand_finder *ht_hand_finder_new(const ht_hand_settings *settings, const ht_clip_info *clip,
                                   ht_error *error) {
    g_autoptr(ht_hand_finder) self = g_new0(ht_hand_finder, 1);
    self->clip = clip;
    if (!ht_hand_network_init(&self->palms, HT_PALM_MODEL, settings, error) ||
        !ht_hand_network_init(&self->landmarks, HT_LANDMARK_MODEL, settings, error))
        return NULL;
    return g_steal_pointer(&self);
}

void ht_hand_finder_free(ht_hand_finder *finder) {
    if (!finder)
        return;
    ht_hand_network_clear(&finder->palms);
    ht_hand_network_clear(&finder->landmarks);
    ht_shrinker_clear(&finder->shrinker);
    g_free(finder);
}

static void blacken_beyond_frame(const ht_clip_info *clip, double side_px, float *rgb) {
    double middle = (HT_PALM_SIDE - 1) / 2.0, pitch_px = side_px / HT_PALM_SIDE;
    for (int row = 0; row < HT_PALM_SIDE; row++)
        for (int column = 0; column < HT_PALM_SIDE; column++, rgb += 3)
            if (2 * fabs(row - middle) * pitch_px > clip->height ||
                2 * fabs(column - middle) * pitch_px > clip->width)
                rgb[0] = rgb[1] = rgb[2] = 0;
}

int ht_hand_finder_palms(ht_hand_finder *finder, const ht_frame *frame,
                         ht_palm palms[HT_MOST_PALMS]) {
    const ht_clip_info *clip = finder->clip;
    ht_crop whole = {
        {(clip->width - 1) / 2.0, (clip->height - 1) / 2.0}, MAX(clip->width, clip->height), 0};
    float *rgb = ht_hand_network_input(&finder->palms);
    ht_crop_cut(&finder->shrinker, frame, whole, HT_PALM_SIDE, rgb);
    blacken_beyond_frame(clip, whole.side_px, rgb);
    return ht_palms_read(ht_hand_network_run(&finder->palms), whole, palms);
}

/* Goes by the palm and the fingers' first bones, which change least with the posture. */
static ht_crop crop_around(const ht_place joints[HT_JOINTS]) {
    static const int steady[] = {0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18};
    ht_place knuckles = ht_place_midway(
        ht_place_midway(joints[INDEX_KNUCKLE], joints[RING_KNUCKLE]), joints[MIDDLE_KNUCKLE]);
    double angle = ht_crop_upright_angle(joints[HT_WRIST], knuckles);
    ht_crop turn = {{0, 0}, 1, angle}, turn_back = {{0, 0}, 1, -angle};
    ht_place low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < G_N_ELEMENTS(steady); i++) {
        ht_place upright = ht_crop_place(turn_back, joints[steady[i]].x, joints[steady[i]].y);
        low = (ht_place){fmin(low.x, upright.x), fmin(low.y, upright.y)};
        high = (ht_place){fmax(high.x, upright.x), fmax(high.y, upright.y)};
    }
    ht_place middle = ht_place_midway(low, high);
    double width = high.x - low.x, height = high.y - low.y;
    return (ht_crop){ht_crop_place(turn, middle.x, middle.y - 0.1 * height), 2 * MAX(width, height),
                     angle};
}

/* Along the bones, and in depth too, so that bending or foreshortening changes it little. */
static double hand_length(const float *points) {
    double length = 0;
    for (int from = HT_WRIST, to = MIDDLE_KNUCKLE; to <= MIDDLE_TIP; from = to++) {
        const float *a = points + 3 * from, *b = points + 3 * to;
        length += hypotf(hypotf(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
    }
    return length;
}

static bool is_worth_cutting(const ht_clip_info *clip, ht_crop crop) {
    return crop.side_px >= SMALLEST_CROP_PX && crop.side_px <= 3 * MAX(clip->width, clip->height) &&
           fabs(2 * crop.centre.x - clip->width) < clip->width + crop.side_px &&
           fabs(2 * crop.centre.y - clip->height) < clip->height + crop.side_px;
}

ht_hand_sighting ht_hand_finder_joints(ht_hand_finder *finder, const ht_frame *frame,
                                       ht_crop crop) {
    if (!is_worth_cutting(finder->clip, crop))
        return (ht_hand_sighting){0};
    ht_crop_cut(&finder->shrinker, frame, crop, LANDMARK_SIDE,
                ht_hand_network_input(&finder->landmarks));
    const ht_network_port *outputs = ht_hand_network_run(&finder->landmarks);

    const float *points = outputs[POINTS].values;
    const float *metres = outputs[METRES].values;
    double presence = outputs[PRESENCE].values[0];
    ht_hand hand = {.is_seen = presence >= 0.5,
                    .presence = presence,
                    .size_px = hand_length(points) / LANDMARK_SIDE * crop.side_px};
    ht_crop turn = {{0, 0}, 1, crop.angle_radians};
    for (int joint = 0; joint < HT_JOINTS; joint++, points += 3, metres += 3) {
        hand.joints[joint] =
            ht_crop_place(crop, points[0] / LANDMARK_SIDE - 0.5, points[1] / LANDMARK_SIDE - 0.5);
        ht_place turned = ht_crop_place(turn, metres[0], metres[1]);
        hand.metres[joint][0] = turned.x;
        hand.metres[joint][1] = turned.y;
        hand.metres[joint][2] = metres[2];
    }
    return (ht_hand_sighting){hand, 2.0 * outputs[HANDEDNESS].values[0] - 1,
                              crop_around(hand.joints)};
}
