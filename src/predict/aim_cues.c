#include "predict/aim_cues.h"

#include "kinematics/vectors.h"

static const double SCORE_DECAY = 0.9;
static const double LEAST_FILLED_SHARE =
    0.25; /* of a window's bins; 10 samples a second fill half */
static const double TURN_SLACK = 0.1;

ht_target_sample ht_aim_sample_of(double seconds, const ht_joint_sample *joints,
                                  ht_target_sphere *targets, int count) {
    ht_target_sample sample = {seconds, .targets = targets};
    memcpy(sample.head, joints[0].position, sizeof sample.head);
    memcpy(sample.head_orientation, joints[0].orientation, sizeof sample.head_orientation);
    memcpy(sample.hand, joints[1].position, sizeof sample.hand);
    for (int i = 0; i < count; i++)
        memcpy(targets[i].position, joints[2 + i].position, sizeof targets[i].position);
    return sample;
}

bool ht_aim_is_origin(const double position[3]) {
    return position[0] == 0 && position[1] == 0 && position[2] == 0;
}

bool ht_aim_drop_at_origin(ht_target_sphere *targets, int count) {
    bool has_dropped = false;
    for (ht_target_sphere *target = targets; target < targets + count; target++)
        if (ht_aim_is_origin(target->position)) {
            *target = (ht_target_sphere){{NAN, NAN, NAN}, target->radius};
            has_dropped = true;
        }
    return has_dropped;
}

bool ht_aim_has_target(const ht_target_sample *sample, int count) {
    for (int i = 0; i < count; i++)
        if (ht_target_is_there(&sample->targets[i]))
            return true;
    return false;
}

static double squared_turn(const double *turn) {
    return dot(vector_of(turn), vector_of(turn)) + turn[3] * turn[3];
}

bool ht_aim_is_bad_turn(const ht_target_sample *sample) {
    return fabs(sqrt(squared_turn(sample->head_orientation)) - 1) > TURN_SLACK;
}

static vector way_to(const double *from, const ht_target_sphere *target) {
    return between(vector_of(from), vector_of(target->position));
}

int ht_aim_touched(const ht_target_sample *sample, int count) {
    for (int i = 0; i < count; i++)
        if (length(way_to(sample->hand, &sample->targets[i])) <= sample->targets[i].radius)
            return i;
    return -1;
}

static vector gaze_of(const ht_target_sample *sample, int forward) {
    double parts[HT_MAX_AXES] = {0};
    parts[forward / 2] = forward % 2 ? -1 : 1;
    const double *turn = sample->head_orientation;
    vector axis = vector_of(turn), ahead = vector_of(parts);
    vector twice = scaled(cross(axis, ahead), 2 / squared_turn(turn));
    return moved(moved(ahead, twice, turn[3]), cross(axis, twice), 1);
}

double ht_aim_alignment(const ht_target_sample *sample, int forward, int target) {
    return dot(gaze_of(sample, forward), direction(way_to(sample->head, &sample->targets[target])));
}

void ht_aim_add(ht_aim_bin *bins, int count, const ht_target_sample *sample, int forward,
                double step_seconds) {
    vector gaze = gaze_of(sample, forward);
    double distances[HT_MOST_TARGETS];
    int present = 0;
    for (int i = 0; i < count; i++) {
        distances[i] = length(way_to(sample->hand, &sample->targets[i]));
        present += !isnan(distances[i]);
    }
    int favoured = MAX(present / 2, 1); /* Ortega's N */
    for (int i = 0; i < count; i++) {
        double alignment = dot(gaze, direction(way_to(sample->head, &sample->targets[i])));
        if (!isfinite(alignment + distances[i]))
            continue;
        int nearer = 0;
        for (int other = 0; other < count; other++)
            nearer += distances[other] < distances[i];
        double rise = MIN(step_seconds, 2 * HT_AIM_BIN_SECONDS) *
                      (nearer < favoured ? favoured - nearer : -SCORE_DECAY * favoured);
        ht_aim_bin *bin = &bins[i];
        *bin = (ht_aim_bin){bin->samples + 1, bin->alignments + alignment,
                            bin->distances + distances[i], bin->score_rise + rise,
                            MAX(bin->score_floor + rise, 0)};
    }
}

static bool is_filled(const ht_aim_history *history, int bin) {
    const ht_aim_bin *row = ht_aim_row(history, bin);
    for (int i = 0; i < history->target_count; i++)
        if (row[i].samples > 0)
            return true;
    return false;
}

int ht_aim_cues_over(const ht_aim_history *history, ht_aim_window window, ht_aim_cues *cues) {
    int filled = 0, last = 0, count = 0;
    for (int bin = window.first; bin < window.end; bin++)
        if (is_filled(history, bin)) {
            filled++;
            last = bin;
        }
    if (!filled || filled < LEAST_FILLED_SHARE * (window.end - window.first))
        return 0;
    for (int target = 0; target < history->target_count; target++) {
        if (ht_aim_row(history, last)[target].samples == 0)
            continue;
        double samples = 0, alignments = 0, distances = 0, score = 0;
        for (int bin = window.first; bin <= last; bin++) {
            const ht_aim_bin *sums = &ht_aim_row(history, bin)[target];
            samples += sums->samples;
            alignments += sums->alignments;
            distances += sums->distances;
            score = MAX(score + sums->score_rise, sums->score_floor);
        }
        cues[count++] = (ht_aim_cues){target, alignments / samples, distances / samples, score,
                                      history->targets[target].radius};
    }
    return count;
}
