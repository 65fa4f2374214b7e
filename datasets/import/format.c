#include "datasets/import/format.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

static const ht_import_format *const formats[] = {
    &ht_import_c3d,        &ht_import_trc,         &ht_import_vicon,       &ht_import_qualisys,
    &ht_import_motive,     &ht_import_kinovea_xml, &ht_import_kinovea_csv, &ht_import_sleap,
    &ht_import_deeplabcut, &ht_import_tracker,     &ht_import_dltdv,
};

const ht_choice *ht_import_format_choice(size_t index) {
    return index < G_N_ELEMENTS(formats) ? &formats[index]->choice : NULL;
}

static bool is_allowed(const ht_source *source, const ht_import_format *format) {
    return !source->settings->format || g_str_equal(source->settings->format, format->choice.name);
}

static bool recognise_start(ht_source *source, ht_error *error) {
    struct stat status;
    if (stat(source->path, &status) == 0 && !S_ISREG(status.st_mode))
        return ht_fail(error, "is a folder or a device; name the files, as in FOLDER/*.c3d");
    FILE *file = fopen(source->path, "rbe");
    if (!file)
        return ht_fail(error, "cannot be opened (%s); check the name", g_strerror(errno));
    char start[HT_IMPORT_START_BYTES] = {0};
    size_t length = fread(start, 1, sizeof start - 1, file);
    fclose(file);
    if (length == 0)
        return ht_fail(error, "is empty; copy or export it again");
    source->is_hdf5 = g_str_has_prefix(start, "\x89HDF\r\n");
    if (source->is_hdf5)
        return ht_fail(error, "is HDF5, which is not read; give 'handtrace import' the CSV that "
                              "DeepLabCut writes with analyze_videos_converth5_to_csv, or SLEAP's "
                              "analysis CSV");
    for (size_t i = 0; !source->format && i < G_N_ELEMENTS(formats); i++)
        if (formats[i]->is_start && is_allowed(source, formats[i]) &&
            formats[i]->is_start(start, length))
            source->format = formats[i];
    return true;
}

static bool recognise_row(const ht_text *text, void *context) {
    ht_source *source = context;
    for (size_t i = 0; !source->format && i < G_N_ELEMENTS(formats); i++)
        if (formats[i]->is_key_row && is_allowed(source, formats[i]) &&
            formats[i]->is_key_row(text))
            source->format = formats[i];
    return source->format;
}

bool ht_source_recognise(ht_source *source, ht_error *error) {
    if (!recognise_start(source, error))
        return false;
    if (!source->format && (!(source->text = ht_text_open(source->path, error)) ||
                            !ht_text_find(source->text, recognise_row, source, error)))
        return false;
    if (source->format)
        return true;
    const ht_choice *named = ht_choice_find(ht_import_format_choice, source->settings->format);
    if (named)
        return ht_fail(error, "lacks the header of %s; leave out --format", named->help);
    g_autofree char *names = ht_choice_names(ht_import_format_choice);
    return ht_fail(
        error, "has the header of no known format (%s); export it as one, with its header", names);
}

static bool check_description(ht_source *source, ht_error *error) {
    if (source->points->len == 0)
        return ht_fail(error, "names no points; export the positions of markers or tracks");
    if (source->points->len > HT_IMPORT_MAX_POINTS)
        return ht_fail(error, "has more than the limit of %d points; export fewer",
                       HT_IMPORT_MAX_POINTS);
    source->has_times |= source->time_column != HT_NO_COLUMN;
    if (!(source->frames_per_second >= 1e-3 && source->frames_per_second <= 1e7))
        source->frames_per_second = NAN;
    if (!source->has_times && isnan(source->frames_per_second) &&
        isnan(source->settings->frames_per_second))
        return ht_fail(error, "has no clock; give --fps the rate at which it was recorded");
    const char *unit = source->format->unit ? source->format->unit : source->settings->unit;
    if (!source->unit && unit)
        source->unit = ht_unit_find(ht_length_unit_choice, unit);
    source->values = g_malloc_n(source->points->len, sizeof *source->values);
    ht_source_clear_values(source);
    return true;
}

static void clear_point(void *point) {
    g_free(((ht_source_point *)point)->name);
}

ht_source *ht_source_unread(const char *path, const ht_import_settings *settings) {
    ht_source *source = g_new(ht_source, 1);
    *source = (ht_source){path,
                          settings,
                          .points = g_array_new(FALSE, FALSE, sizeof(ht_source_point)),
                          .frames_per_second = NAN,
                          .declared_frames = NAN,
                          .frame_column = HT_NO_COLUMN,
                          .time_column = HT_NO_COLUMN,
                          .time_units_per_second = 1};
    g_array_set_clear_func(source->points, clear_point);
    return source;
}

ht_source *ht_source_open(const char *path, const ht_import_settings *settings, ht_error *error) {
    g_autoptr(ht_source) source = ht_source_unread(path, settings);
    if (!ht_source_recognise(source, error))
        return NULL;
    source->width = source->text ? source->text->row.count : 0;
    if (source->width > HT_IMPORT_MAX_COLUMNS) {
        ht_error_set(error, HT_ERROR_INPUT,
                     "has more than the limit of %d columns; export fewer points",
                     HT_IMPORT_MAX_COLUMNS);
        return NULL;
    }
    if (!source->format->describe(source, error) || !check_description(source, error))
        return NULL;
    return g_steal_pointer(&source);
}

void ht_source_free(ht_source *source) {
    if (!source)
        return;
    if (source->state)
        source->format->free_state(source->state);
    ht_text_free(source->text);
    g_array_unref(source->points);
    g_free(source->values);
    g_free(source);
}

ht_source_point *ht_source_add_point(ht_source *source, const char *owner, const char *name,
                                     int first_column, int axes) {
    g_autofree char *whole = g_strdup_printf("%.200s%s%.200s", owner, *owner ? ":" : "", name);
    ht_source_point point = {.name = g_utf8_make_valid(whole, -1)};
    for (int part = 0; part < HT_POINT_PARTS; part++)
        point.columns[part] = part < axes ? first_column + part : HT_NO_COLUMN;
    source->axes = MAX(source->axes, axes);
    g_array_append_val(source->points, point);
    return ht_source_point_at(source, source->points->len - 1);
}

bool ht_source_set_unit(ht_source *source, const char *name, ht_error *error) {
    if (!*name)
        return true;
    const ht_unit *unit = ht_unit_find(ht_length_unit_choice, name);
    if (!unit && source->settings->unit)
        unit = ht_unit_find(ht_length_unit_choice, source->settings->unit);
    if (!unit)
        return ht_fail(error, "'%.40s' is no known unit of length; say with --unit which it means",
                       name);
    if (source->unit && source->unit != unit)
        return ht_fail(error, "has both %s and %s; export it in one unit",
                       source->unit->choice.help, unit->choice.help);
    source->unit = unit;
    return true;
}

bool ht_source_set_time_unit(ht_source *source, int column, const char *name, ht_error *error) {
    const ht_unit *unit = ht_unit_find(ht_time_unit_choice, name);
    if (!unit && source->settings->time_unit)
        unit = ht_unit_find(ht_time_unit_choice, source->settings->time_unit);
    if (!unit)
        return ht_fail(error, "does not say what its times are counted in; give --time-unit s, ms "
                              "or frames, as the tool that wrote it was set");
    *(unit->per_base > 0 ? &source->time_column : &source->frame_column) = column;
    source->time_units_per_second = unit->per_base;
    return true;
}

void ht_source_clear_values(ht_source *source) {
    for (guint i = 0; i < source->points->len; i++)
        for (int part = 0; part < HT_POINT_PARTS; part++)
            source->values[i][part] = NAN;
}
