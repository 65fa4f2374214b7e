/* C3D (c3d.org): a header block, a section of parameters, and frames. A frame holds x, y, z and a
 * residual for each point, then the analog samples; all are floats if the scale is negative, and
 * else 16-bit integers. A negative residual marks a point that was not seen. */
#include "datasets/import/c3d_parameters.h"
#include "datasets/import/format.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

enum {
    BLOCK_BYTES = 512,
    MAX_SECTION_BYTES = 1 << 20,
    /* Places in the header: */
    AT_POINTS = 2,
    AT_ANALOG_SAMPLES = 4,
    AT_FIRST_FRAME = 6,
    AT_LAST_FRAME = 8,
    AT_SCALE = 12,
    AT_DATA_BLOCK = 16,
    AT_RATE = 20,
};

typedef struct {
    FILE *file;
    uint8_t header[BLOCK_BYTES];
    ht_c3d_processor processor;
    double scale, first_frame;
    size_t number_bytes, frame_bytes, frames;
} recording;

static bool is_start(const char start[HT_IMPORT_START_BYTES], size_t length) {
    return start[0] && start[1] == 0x50 && memchr(start, 0, length);
}

static double header_word(const recording *c3d, size_t place) {
    return ht_c3d_word(c3d->header + place, c3d->processor);
}

/* The parameter if it is there and not 0, since it outranks its copy in the header. */
static double point_number(const ht_c3d_section *section, const char *name, double in_header) {
    double value = ht_c3d_number(section, "POINT", name);
    return isfinite(value) && value != 0 ? value : in_header;
}

static bool add_points(ht_source *source, const ht_c3d_section *section, ht_error *error) {
    /* Vicon stores a model's results as points, and lists them in these parameters. */
    static const char *const kinds[] = {"ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS"};
    g_autoptr(GHashTable) results = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autoptr(GPtrArray) names = ht_c3d_texts(section, "POINT", kinds[i]);
        for (guint j = 0; j < names->len; j++)
            g_hash_table_add(results, g_strdup(names->pdata[j]));
    }
    g_autoptr(GPtrArray) labels = ht_c3d_texts(section, "POINT", "LABELS");
    for (guint i = 0; i < header_word(source->state, AT_POINTS); i++) {
        const char *label = i < labels->len ? labels->pdata[i] : "";
        if (!*label || !g_hash_table_contains(results, label))
            ht_source_add_point(source, "", label, 4 * (int)i, 3)->is_unlabelled =
                !*label || *label == '*';
    }
    g_autoptr(GPtrArray) units = ht_c3d_texts(section, "POINT", "UNITS");
    return ht_source_set_unit(source, units->len ? units->pdata[0] : "", error);
}

/* The header counts in 16 bits. Past that, writers saturate it or let it wrap, and give the true
 * count in one of three parameters or not at all. */
static double count_frames(recording *c3d, const ht_c3d_section *section, double stored) {
    double first = header_word(c3d, AT_FIRST_FRAME), last = header_word(c3d, AT_LAST_FRAME);
    double start = ht_c3d_number(section, "TRIAL", "ACTUAL_START_FIELD");
    double end = ht_c3d_number(section, "TRIAL", "ACTUAL_END_FIELD");
    c3d->first_frame = start > UINT16_MAX && start <= UINT32_MAX ? floor(start) : first;
    double count = point_number(section, "FRAMES", last - first + 1);
    if (last - first + 1 <= stored)
        count = fmax(count, last - first + 1);
    double long_count = fmax(ht_c3d_number(section, "POINT", "LONG_FRAMES"),
                             end > UINT16_MAX ? end - start + 1 : NAN);
    bool is_saturated = last == UINT16_MAX || count == UINT16_MAX;
    if (long_count >= count && (is_saturated || long_count <= stored))
        return long_count;
    if (count > UINT16_MAX || count > stored)
        return count;
    double padding = ceil((double)BLOCK_BYTES / (double)c3d->frame_bytes);
    if (is_saturated && stored > count + padding)
        return stored;
    return count + 65536 * floor((stored - count) / 65536);
}

static bool find_frames(recording *c3d, const ht_c3d_section *section, ht_error *error) {
    c3d->scale =
        point_number(section, "SCALE", ht_c3d_real(c3d->header + AT_SCALE, c3d->processor));
    c3d->number_bytes = c3d->scale < 0 ? 4 : 2;
    double points = header_word(c3d, AT_POINTS), block = header_word(c3d, AT_DATA_BLOCK);
    c3d->frame_bytes =
        (size_t)(4 * points + header_word(c3d, AT_ANALOG_SAMPLES)) * c3d->number_bytes;
    if (points == 0)
        return true;
    struct stat status;
    off_t start = ((off_t)block - 1) * BLOCK_BYTES;
    if (!isnormal(c3d->scale) || block < 2 || point_number(section, "USED", points) != points ||
        fstat(fileno(c3d->file), &status) != 0 || fseeko(c3d->file, start, SEEK_SET) != 0)
        return ht_fail(error, "its C3D header is damaged; export the file again");
    double stored = fmax(0, floor((double)(status.st_size - start) / (double)c3d->frame_bytes));
    double count = count_frames(c3d, section, stored);
    if (!(count >= 0 && count <= stored))
        return ht_fail(error, "is cut off after %.0f of its %.0f frames; copy or export it again",
                       stored, count);
    c3d->frames = (size_t)count;
    return true;
}

static bool describe(ht_source *source, ht_error *error) {
    FILE *file = fopen(source->path, "rbe");
    if (!file)
        return ht_fail(error, "cannot be opened (%s); check the name", g_strerror(errno));
    recording *c3d = source->state = g_new0(recording, 1);
    c3d->file = file;
    g_autofree uint8_t *bytes = g_malloc(MAX_SECTION_BYTES);
    ht_c3d_section section = {.bytes = bytes};
    if (fread(c3d->header, BLOCK_BYTES, 1, file) == 1 &&
        fseeko(file, (c3d->header[0] - 1) * (off_t)BLOCK_BYTES, SEEK_SET) == 0)
        section.length = fread(bytes, 1, MAX_SECTION_BYTES, file);
    if (section.length < 4 || bytes[3] < HT_C3D_INTEL || bytes[3] > HT_C3D_MIPS)
        return ht_fail(error, "its C3D parameters are damaged or cut off; copy or export it again");
    c3d->processor = section.processor = bytes[3];
    /* A float holds 59.94 as 59.939999. */
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    double rate =
        point_number(&section, "RATE", ht_c3d_real(c3d->header + AT_RATE, c3d->processor));
    source->frames_per_second =
        ht_text_positive(g_ascii_formatd(digits, sizeof digits, "%.7g", rate));
    return find_frames(c3d, &section, error) && add_points(source, &section, error);
}

static double number_at(const recording *c3d, const uint8_t *frame, int index) {
    const uint8_t *bytes = frame + (size_t)index * c3d->number_bytes;
    return c3d->scale < 0 ? ht_c3d_real(bytes, c3d->processor)
                          : (int16_t)ht_c3d_word(bytes, c3d->processor) * c3d->scale;
}

static bool read_frames(ht_source *source, ht_error *error) {
    const recording *c3d = source->state;
    g_autofree uint8_t *frame = g_malloc(c3d->frame_bytes);
    /* Digits below a nanometre are only those of binary fractions, and double the table's size. */
    double steps = source->unit && source->unit->per_base > 0 ? 1e9 / source->unit->per_base : 1e9;
    for (size_t at = 0; at < c3d->frames; at++) {
        if (fread(frame, c3d->frame_bytes, 1, c3d->file) != 1)
            return ht_fail(error, "cannot be read past %zu frames; copy it again", at);
        for (guint i = 0; i < source->points->len; i++) {
            const ht_source_point *point = ht_source_point_at(source, i);
            bool is_seen = point->is_wanted && number_at(c3d, frame, point->columns[0] + 3) >= 0;
            for (int axis = 0; axis < 3; axis++)
                source->values[i][axis] =
                    is_seen ? rint(number_at(c3d, frame, point->columns[axis]) * steps) / steps
                            : NAN;
        }
        ht_stamp stamp = {c3d->first_frame + (double)at, .seconds = NAN};
        if (!source->take(source->taker, &stamp, error))
            return false;
    }
    return true;
}

static void free_state(void *c3d) {
    fclose(((recording *)c3d)->file);
    g_free(c3d);
}

const ht_import_format ht_import_c3d = {
    {"c3d", "C3D, from any processor, with integers or floats"},
    .is_start = is_start,
    .describe = describe,
    .read = read_frames,
    .free_state = free_state,
    .first_frame = 1,
    .zeros_are_missing = true,
};
