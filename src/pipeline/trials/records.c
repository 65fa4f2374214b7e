#include "pipeline/trials/records.h"

#include "pipeline/trials/edits.h"

#include <math.h>

static const char *const FATE_NAMES[HT_FATE_COUNT] = {
    [HT_FATE_USED] = "used",
    [HT_FATE_EXCLUDED] = "excluded",
    [HT_FATE_LEFT_OUT] = "left_out",
    [HT_FATE_FAILED] = "failed",
};

static const char *const WAY_NAMES[HT_START_WAYS] = {
    [HT_START_GIVEN] = "given",
    [HT_START_APPEARANCE] = "appearance",
    [HT_START_MOTION] = "motion",
    [HT_START_HAND] = "hand_network",
};

static void set_text(json_t *object, const char *key, const char *text) {
    if (text && *text)
        json_object_set_new(object, key, ht_text_record(text));
}

static void set_count(json_t *object, const char *key, size_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static json_t *losses_record(const ht_point_loss *losses) {
    json_t *record = json_object();
    for (; losses->name; losses++)
        set_count(record, losses->name, losses->lost_frames);
    return record;
}

static json_t *start_record(const ht_outcome *outcome) {
    json_t *record = json_pack("{ss}", "way", WAY_NAMES[outcome->way]);
    set_text(record, "example_trial", outcome->example ? outcome->example->trial : NULL);
    const ht_start_record *start = outcome->start;
    if (!start)
        return record;
    ht_place place = start->points[start->analysed];
    json_object_update_new(record, json_pack("{sI sf sf}", "frame", (json_int_t)start->frame, "x",
                                             place.x, "y", place.y));
    if (start->point_count == 1)
        return record;
    json_t *points = json_object();
    for (int i = 0; i < start->point_count; i++)
        json_object_set_new(points, outcome->losses[i].name,
                            json_pack("[oo]", ht_number_record(start->points[i].x),
                                      ht_number_record(start->points[i].y)));
    json_object_set_new(record, "points", points);
    return record;
}

static json_t *split_record(const ht_outcome *piece) {
    json_t *record = json_pack("{so ss sf sf}", "from", ht_text_record(piece->split_from),
                               "direction", HT_DIRECTION_NAMES[piece->excerpt.direction],
                               "start_time", piece->start_seconds, "end_time", piece->end_seconds);
    if (piece->clock) {
        set_count(record, "start_frame", (size_t)piece->start_frame);
        set_count(record, "end_frame", (size_t)piece->start_frame + piece->frames.decoded - 1);
    }
    return record;
}

static void record_frames(json_t *record, const ht_outcome *outcome) {
    ht_frame_counts frames = outcome->frames;
    set_text(record, "track", frames.decoded > 0 ? outcome->track_name : NULL);
    set_text(record, "clock", outcome->clock);
    json_object_set_new(record, "fps", ht_number_record(outcome->frames_per_second));
    json_object_set_new(record, "by_fields", json_boolean(outcome->by_fields));
    json_object_set_new(record, "failed_in_part",
                        json_boolean(outcome->fate == HT_FATE_FAILED && frames.decoded > 0));
    json_object_set_new(record, "declared_frames",
                        outcome->declared_frames ? json_integer(outcome->declared_frames)
                                                 : json_null());
    set_count(record, "frames", frames.decoded);
    set_count(record, "tracked_frames", ht_tracked_frames(frames));
    set_count(record, "lost_frames", frames.lost);
    set_count(record, "dropped_frames", frames.dropped);
    set_count(record, "repeated_frames", frames.repeated);
    if (outcome->losses)
        json_object_set_new(record, "lost_frames_by_point", losses_record(outcome->losses));
}

static json_t *view_record(const ht_outcome *trial, int view) {
    const ht_outcome *clip = ht_view_at(trial, view);
    const ht_view_clock *clock = &trial->placing->facts.views[view].clock;
    json_t *record =
        json_pack("{si so so}", "view", clip->given->view + 1, "camera",
                  ht_text_record(clip->camera->name), "video", ht_text_record(clip->video));
    json_object_update_new(
        record,
        json_pack("{so so so sb}", "offset", ht_number_record(clock->offset_seconds),
                  "offset_uncertainty",
                  ht_number_record(clock->is_found ? clock->uncertainty_seconds : NAN), "drift",
                  ht_number_record(clock->drift), "offset_was_found", clock->is_found));
    if (clip->way != HT_START_NONE)
        json_object_set_new(record, "start", start_record(clip));
    if (clip->clock)
        record_frames(record, clip);
    return record;
}

static json_t *placing_record(const ht_outcome *trial) {
    const ht_placement *facts = &trial->placing->facts;
    json_t *views = json_array(), *samples = json_object();
    for (int view = 1; view < facts->view_count; view++)
        json_array_append_new(views, view_record(trial, view));
    for (int status = 0; status < HT_PLACE_STATUSES; status++)
        set_count(samples, HT_PLACE_STATUS_NAMES[status], facts->status_counts[status]);
    return json_pack(
        "{so so so so so so sI so}", "calibration", ht_text_record(facts->calibration_name),
        "camera", ht_text_record(facts->views[0].camera->name), "track",
        ht_text_record(facts->samples ? trial->placing->track_name : NULL), "samples", samples,
        "median_reprojection_px", ht_number_record(facts->median_reprojection_px), "bone_spread",
        ht_number_record(facts->bone_spread), "offsets_from_trials",
        (json_int_t)facts->sharing_trials, "further_views", views);
}

static json_t *trial_record(const ht_outcome *outcome) {
    json_t *record =
        json_pack("{ss ss}", "participant", outcome->participant, "trial", outcome->trial);
    set_count(record, "line", outcome->line);
    set_text(record, "condition", outcome->condition);
    set_text(record, "status", FATE_NAMES[outcome->fate]);
    set_text(record, "reason", outcome->reason);
    set_text(record, "remarks", outcome->remarks);
    set_text(record, "video", outcome->video);
    if (ht_edit_total(&outcome->edits))
        json_object_set_new(record, "corrections", ht_edit_counts_record(&outcome->edits));
    if (outcome->split_from)
        json_object_set_new(record, "split", split_record(outcome));
    if (outcome->way != HT_START_NONE)
        json_object_set_new(record, "start", start_record(outcome));
    if (outcome->clock)
        record_frames(record, outcome);
    if (outcome->placing)
        json_object_set_new(record, "world", placing_record(outcome));
    const ht_measurement *measurement = outcome->measurement;
    if (measurement) {
        json_object_set_new(record, "onset_time", ht_number_record(measurement->onset_seconds));
        json_object_set_new(record, "offset_time", ht_number_record(measurement->offset_seconds));
        set_count(record, "bridged_samples", measurement->summary.bridged_count);
        set_count(record, "spikes", measurement->summary.spike_count);
    }
    return record;
}

static json_t *new_counts(void) {
    json_t *counts = json_object();
    for (int fate = 0; fate < HT_FATE_COUNT; fate++)
        set_count(counts, FATE_NAMES[fate], 0);
    return counts;
}

static void count_fate(json_t *counts, ht_fate fate) {
    json_t *count = json_object_get(counts, FATE_NAMES[fate]);
    json_integer_set(count, json_integer_value(count) + 1);
}

json_t *ht_record_outcomes(json_t *record, const GArray *outcomes) {
    json_t *trials = json_array(), *counts = new_counts(), *conditions = json_object();
    for (guint i = 0; i < outcomes->len; i++) {
        const ht_outcome *outcome = HT_OUTCOME(outcomes, i);
        json_array_append_new(trials, trial_record(outcome));
        count_fate(counts, outcome->fate);
        if (*outcome->condition && !json_object_get(conditions, outcome->condition))
            json_object_set_new(conditions, outcome->condition, new_counts());
        if (*outcome->condition)
            count_fate(json_object_get(conditions, outcome->condition), outcome->fate);
    }
    ht_record_edits(record, outcomes);
    json_object_update_new(record, json_pack("{so so so}", "counts", counts, "counts_by_condition",
                                             conditions, "trials", trials));
    return record;
}

ht_report_trial ht_report_trial_of(const ht_outcome *outcome, GStringChunk *text) {
    g_autofree char *line = g_strdup_printf("%s %zu", outcome->line_word, outcome->line);
    return (ht_report_trial){
        .participant = *outcome->participant ? outcome->participant : NULL,
        .trial = *outcome->trial ? outcome->trial : NULL,
        .source = *outcome->video ? outcome->video : g_string_chunk_insert(text, line),
        .condition = *outcome->condition ? outcome->condition : NULL,
        .left_out = outcome->reason,
        .was_excluded = outcome->fate == HT_FATE_EXCLUDED,
        .has_failed = outcome->fate == HT_FATE_FAILED,
        .clock = outcome->clock,
        .frames_per_second = outcome->frames_per_second,
        .by_fields = outcome->by_fields,
        .width = outcome->width,
        .height = outcome->height,
        .frames = outcome->frames,
        .way = outcome->way,
        .example = outcome->example ? outcome->example->trial : NULL,
        .start = outcome->start,
        .edits = outcome->edits,
        .placement = outcome->placing ? &outcome->placing->facts : NULL,
        .movement = outcome->measurement ? &outcome->measurement->summary : NULL,
        .submovements = outcome->submovements,
    };
}

char *ht_report_title(const ht_study *study, const char *input) {
    const ht_study_files *files = study ? study->files : NULL;
    g_autofree char *path =
        g_canonicalize_filename(files && files->trials ? files->folder : input, NULL);
    return g_filename_display_basename(path);
}
