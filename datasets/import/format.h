/* What an importer is, and the file that it reads. An importer describes the file from its header,
 * and then hands over a frame at a time. Messages leave it to the caller to name the file. */
#ifndef HT_DATASETS_IMPORT_FORMAT_H
#define HT_DATASETS_IMPORT_FORMAT_H

#include "datasets/header.h"
#include "datasets/import/clock.h"
#include "datasets/import/settings.h"
#include "datasets/import/text.h"
#include "datasets/import/units.h"

enum {
    HT_IMPORT_MAX_POINTS = 4000, /* with four columns each, a table of samples can still be read */
    HT_IMPORT_MAX_COLUMNS = 20000,
    HT_IMPORT_MAX_HELD_BYTES = 400 << 20,
    HT_IMPORT_START_BYTES = 512,
    HT_CONFIDENCE = 3, /* a point's parts are x, y, z and this */
    HT_POINT_PARTS = 4,
};

typedef struct ht_source ht_source;

typedef struct {
    ht_choice choice;
    /* One of the two: by a row of a delimited file, or by the first bytes, padded with zeros. */
    bool (*is_key_row)(const ht_text *text);
    bool (*is_start)(const char start[HT_IMPORT_START_BYTES], size_t length);
    /* A delimited file stands at its key row, and is left at its first row of numbers. */
    bool (*describe)(ht_source *source, ht_error *error);
    bool (*read)(ht_source *source, ht_error *error);
    GDestroyNotify free_state;
    const char *unit;        /* of length, where the format fixes it */
    const char *plane;       /* how its 2D coordinates lie, such as "y down" */
    double first_frame;      /* the number of the frame at time 0 */
    double least_confidence; /* by default */
    bool zeros_are_missing;  /* a position of zeros only */
    bool is_ragged;          /* a row may end early */
    bool has_stray_markers;  /* a row may go on, with x, y and z of unlabelled ones */
} ht_import_format;

typedef struct {
    char *name;                  /* as written; OWNER:NAME for a subject's or an animal's */
    int columns[HT_POINT_PARTS]; /* or HT_NO_COLUMN */
    bool is_unlabelled;          /* a reflection that nobody named */
    bool is_wanted;              /* only these need be read */
} ht_source_point;

struct ht_source {
    const char *path;
    const ht_import_settings *settings;
    const ht_import_format *format;
    ht_text *text; /* of a delimited file */
    void *state;   /* the importer's own */
    bool is_hdf5;  /* which no importer reads */

    /* From `describe`: */
    GArray *points; /* of ht_source_point */
    int axes;
    bool has_confidence, has_times;
    const ht_unit *unit;                       /* NULL if not stated */
    double frames_per_second, declared_frames; /* NaN if not stated */
    int frame_column, time_column;
    double time_units_per_second;
    size_t width; /* of a full row */

    /* For `read`, which fills `values` and calls `take` for each frame: */
    double (*values)[HT_POINT_PARTS];
    bool (*take)(void *taker, const ht_stamp *stamp, ht_error *error);
    void *taker;
};

const ht_choice *ht_import_format_choice(size_t index);

/* The first steps of ht_source_open, which go no further than finding `format`. */
ht_source *ht_source_unread(const char *path, const ht_import_settings *settings);
bool ht_source_recognise(ht_source *source, ht_error *error);

/* Recognises and describes the file. */
ht_source *ht_source_open(const char *path, const ht_import_settings *settings, ht_error *error);
void ht_source_free(ht_source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_source, ht_source_free)

/* Adds a point whose `axes` coordinates stand side by side. `owner` may be empty. The pointer is
 * good until the next is added. */
ht_source_point *ht_source_add_point(ht_source *source, const char *owner, const char *name,
                                     int first_column, int axes);

static inline ht_source_point *ht_source_point_at(const ht_source *source, size_t index) {
    return &g_array_index(source->points, ht_source_point, index);
}

/* Takes the unit that the file states, if `name` is not empty. All must be the same. */
bool ht_source_set_unit(ht_source *source, const char *name, ht_error *error);

/* Makes `column` that of the times, or of the frames, by the unit stated or else --time-unit. */
bool ht_source_set_time_unit(ht_source *source, int column, const char *name, ht_error *error);

/* Marks every point as missing. */
void ht_source_clear_values(ht_source *source);

extern const ht_import_format ht_import_c3d, ht_import_trc, ht_import_vicon, ht_import_qualisys,
    ht_import_motive, ht_import_kinovea_xml, ht_import_kinovea_csv, ht_import_sleap,
    ht_import_deeplabcut, ht_import_tracker, ht_import_dltdv;

#endif
