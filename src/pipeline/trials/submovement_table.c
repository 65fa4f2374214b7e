#include "pipeline/trials/submovement_table.h"

#include "datasets/writer.h"

static const char HEADER[] =
    "participant,trial,submovement,role,start_time,peak_time,end_time,duration,length,peak_speed,"
    "distance_to_end,shift_x,shift_y,shift_z,bow_x,bow_y,bow_z,"
    "twist_x,twist_y,twist_z,skew_start,skew_end,skew_lean";

static void append_vector(GString *csv, const double *vector, int axes) {
    for (int axis = 0; axis < HT_MAX_AXES; axis++)
        ht_csv_number(csv, axis < axes ? vector[axis] : NAN);
}

static void append_row(GString *csv, const ht_outcome *outcome, int index,
                       const char *length_unit) {
    const ht_submovement *one = &outcome->submovements->each[index];
    const ht_piece *piece = &one->piece;
    ht_csv_text(csv, outcome->participant);
    ht_csv_text(csv, outcome->trial);
    ht_csv_number(csv, index + 1);
    ht_csv_text(csv, HT_ROLE_NAMES[one->role]);
    ht_csv_number(csv, ht_piece_start(piece));
    ht_csv_number(csv, one->peak_seconds);
    ht_csv_number(csv, ht_piece_end(piece));
    ht_csv_number(csv, piece->duration_seconds);
    ht_csv_number(csv, ht_piece_length(piece));
    ht_csv_number(csv, one->peak_speed);
    ht_csv_number(csv, one->distance_to_end);
    append_vector(csv, piece->shift, outcome->measurement->summary.axes);
    for (int bow = 0; bow < HT_BOWS; bow++)
        append_vector(csv, piece->bow[bow], outcome->measurement->summary.axes);
    for (int skew = 0; skew < HT_SKEWS; skew++)
        ht_csv_number(csv, piece->skew[skew]);
    if (length_unit)
        ht_csv_text(csv, length_unit);
    ht_csv_end_row(csv);
}

GString *ht_submovement_table(const GArray *outcomes, const char *length_unit) {
    GString *csv = g_string_new(HEADER);
    g_string_append(csv, length_unit ? ",length_unit\n" : "\n");
    for (guint row = 0; row < outcomes->len; row++) {
        const ht_outcome *outcome = HT_OUTCOME(outcomes, row);
        for (int i = 0; outcome->submovements && i < outcome->submovements->count; i++)
            append_row(csv, outcome, i, length_unit);
    }
    return csv;
}
