#include "pipeline/measuring/movements.h"

#include "datasets/samples.h"
#include "filters/attenuation.h"
#include "kinematics/displacements.h"
#include "pipeline/trials/edits.h"
#include "pipeline/trials/targets.h"

#include <string.h>

/* A point that missed the finger drifts by a few pixels, too smoothly to pass for noise. */
static const double LEAST_TRACKED_PX = 8;

typedef struct {
    const ht_settings *settings;
    double noise_size; /* NaN for none */
    ht_target target;
    ht_screen screen;
} rules;

static void measure_movement(const rules *by, const ht_trial_events *events,
                             const ht_series *series, ht_outcome *outcome) {
    ht_segment_settings segmenting = by->settings->segmenting;
    if (isnan(segmenting.least_distance))
        segmenting.least_distance = by->noise_size;
    ht_error reason;
    g_autoptr(ht_movement) movement =
        ht_movement_measure(series, events, &by->settings->smoothing, &segmenting, &reason);
    if (!movement) {
        if (by->settings->analysed)
            ht_error_prefix(&reason, "%s", by->settings->analysed);
        ht_outcome_drop(outcome, HT_FATE_LEFT_OUT, "%s", reason.message);
        return;
    }
    /* Of a recording's pieces, only the reaches from home are aimed at its target. */
    bool is_aimed = outcome->excerpt.direction == HT_DIRECTION_OUT;
    if (ht_features_are_extended(&by->settings->features)) {
        outcome->submovements = ht_submovements_find(series, movement->motion, &movement->segment);
        ht_movement_extend(movement, outcome->submovements,
                           is_aimed ? &by->target : &(ht_target){0});
    }
    if (is_aimed && ht_features_need_screen(&by->settings->features) &&
        !ht_movement_meet_screen(movement, &by->screen, &by->target, &reason)) {
        g_clear_pointer(&outcome->submovements, g_free);
        ht_outcome_drop(outcome, HT_FATE_LEFT_OUT, "%s", reason.message);
        return;
    }
    ht_measurement *measurement = outcome->measurement = g_new(ht_measurement, 1);
    measurement->summary = ht_movement_summarise(movement->motion, &movement->segment);
    measurement->summary.peak =
        ht_attenuation_peak(&by->settings->smoothing, series, movement->motion,
                            movement->segment.onset_seconds, movement->segment.offset_seconds);
    measurement->summary.shortfall =
        ht_shortfall_of(&by->settings->smoothing, series, movement->motion,
                        movement->segment.onset_seconds, movement->segment.offset_seconds);
    measurement->summary.given_ends =
        !isnan(events->onset_seconds) + !isnan(events->offset_seconds);
    measurement->displacements = by->settings->keeps_displacements
                                     ? ht_displacements_of(movement->motion, &movement->segment)
                                     : NULL;
    measurement->events = *events;
    measurement->onset_seconds = movement->segment.onset_seconds;
    measurement->offset_seconds = movement->segment.offset_seconds;
    memcpy(measurement->features, movement->features, sizeof measurement->features);
}

static void measure_piece(const rules *by, const ht_series *series, double stimulus_seconds,
                          ht_outcome *piece) {
    ht_series part = {piece->excerpt.rows, series->axes,
                      .time_seconds = series->time_seconds + piece->excerpt.first_row};
    for (int axis = 0; axis < series->axes; axis++)
        part.position[axis] = series->position[axis] + piece->excerpt.first_row;
    piece->start_seconds = part.time_seconds[0];
    piece->end_seconds = part.time_seconds[part.count - 1];
    ht_trial_events events = {piece->has_stimulus ? stimulus_seconds : NAN, NAN, NAN, true};
    if (!ht_split_keeps(&by->settings->splitting, piece->excerpt.direction))
        ht_outcome_drop(piece, HT_FATE_EXCLUDED, "%s; --split-keep all would analyse it",
                        piece->excerpt.direction == HT_DIRECTION_BACK
                            ? "a return"
                            : "a movement that does not start from home");
    else if (!piece->excerpt.is_whole)
        ht_outcome_drop(piece, HT_FATE_LEFT_OUT,
                        "the movement was not seen whole: the point is lost during it, or the "
                        "recording starts or ends in it");
    else
        measure_movement(by, &events, &part, piece);
}

/* A recording's stimulus is that of the first reach after it. */
static void measure_pieces(const rules *by, const ht_series *series, double stimulus_seconds,
                           ht_outcome *whole) {
    const ht_settings *settings = by->settings;
    ht_split split = ht_split_find(series, &settings->smoothing, &settings->splitting,
                                   settings->segmenting.least_distance, by->noise_size);
    g_autoptr(GArray) excerpts = split.excerpts;
    whole->summary = ht_recording_summarise(series, &split, &settings->splitting);
    if (excerpts->len == 0) {
        ht_outcome_drop(whole, HT_FATE_LEFT_OUT,
                        "no reach was found in it; check that the right point was followed");
        return;
    }
    whole->pieces = ht_outcomes_new(excerpts->len);
    bool is_answered = false;
    for (guint i = 0; i < excerpts->len; i++) {
        ht_outcome *piece = HT_OUTCOME(whole->pieces, i);
        *piece = (ht_outcome){whole->participant,
                              whole->trial,
                              whole->video,
                              whole->condition,
                              whole->line,
                              whole->line_word,
                              .excerpt = g_array_index(excerpts, ht_excerpt, i)};
        piece->has_stimulus = !is_answered && piece->excerpt.direction == HT_DIRECTION_OUT &&
                              piece->excerpt.departure_seconds >= stimulus_seconds;
        is_answered |= piece->has_stimulus;
        measure_piece(by, series, stimulus_seconds, piece);
        if (piece->measurement)
            ht_recording_mark(whole->summary, piece->measurement->onset_seconds,
                              piece->measurement->offset_seconds);
    }
    ht_edits_count_pieces(whole);
}

ht_trial_events ht_events_of(const ht_trial *trial) {
    return (ht_trial_events){trial->stimulus_seconds, trial->onset_seconds,
                             isnan(trial->offset_seconds) ? trial->grasp_seconds
                                                          : trial->offset_seconds,
                             trial->is_excerpt};
}

void ht_row_measure(const ht_study *study, size_t row, const ht_settings *settings,
                    const ht_series *series, ht_outcome *outcome) {
    const ht_trial *trial = &study->trials[row];
    if (!ht_edits_suit_clock(trial, outcome))
        return;
    ht_error flaw;
    if (study->samples && !ht_samples_check_rate(series, &flaw)) {
        ht_outcome_drop(outcome, HT_FATE_FAILED, "%s", flaw.message);
        return;
    }
    ht_trial_events events = ht_events_of(trial);
    if (series->count > 0 &&
        !ht_segment_check_stimulus(&events, series->time_seconds[0],
                                   series->time_seconds[series->count - 1], &flaw)) {
        ht_outcome_drop(outcome, HT_FATE_LEFT_OUT, "%s", flaw.message);
        return;
    }
    double pixel_size = study->samples ? NAN : outcome->placing ? outcome->placing->pixel_size : 1;
    rules by = {settings, LEAST_TRACKED_PX * pixel_size, .target = ht_target_of(study->table, row)};
    if (ht_features_need_screen(&settings->features))
        by.screen = ht_screen_of(study->table, row, &settings->screen,
                                 ht_metres_per_unit(settings->length_unit),
                                 settings->features.probe_depth_mm);
    if (settings->splitting.is_wanted && !events.is_excerpt && isnan(events.onset_seconds) &&
        isnan(events.offset_seconds))
        measure_pieces(&by, series, events.stimulus_seconds, outcome);
    else
        measure_movement(&by, &events, series, outcome);
}
