#include "trackers/history.h"

void ht_history_add(ht_history *history, const ht_frame *frame) {
    ht_track_row row = {frame->index, frame->time_seconds, NAN, NAN, .confidence = 0};
    g_array_append_val(history->rows, row);
}

const ht_frame *ht_history_frame(ht_history *history, int64_t step) {
    const ht_frame *frame = NULL;
    ht_error unused;
    int64_t index = ht_history_row(history, step)->frame;
    return ht_reel_get(history->reel, index, &frame, &unused) ? frame : NULL;
}

void ht_history_revise(ht_history *history, int64_t step, ht_sighting sighting) {
    ht_track_row *row = ht_history_row(history, step);
    row->x = sighting.x;
    row->y = sighting.y;
    row->confidence = sighting.confidence;
}
