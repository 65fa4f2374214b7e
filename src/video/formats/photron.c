/* Photron: a .mraw of bare pictures, and beside it a header of the same name. That is a .cih, with
 * lines of "name : value", or a .cihx, with XML between binary parts. */
#include "video/formats/formats.h"
#include "video/in_place.h"

#include <math.h>
#include <string.h>

enum {
    MOST_HEADER_BYTES = 4 << 20
};

typedef enum {
    WIDTH,
    HEIGHT,
    COUNT,
    RECORDED_COUNT,
    RATE,
    SAVE_STEP,
    BITS,
    COLOUR_TYPE,
    FILE_FORMAT,
    CAMERA,
    FACT_COUNT,
} fact;

/* The XML is searched, not parsed, since comments in it come in the computer's own code page. */
static const struct {
    const char *line, *section, *element;
} PLACES[FACT_COUNT] = {
    [WIDTH] = {"Image Width", "imageDataInfo", "width"},
    [HEIGHT] = {"Image Height", "imageDataInfo", "height"},
    [COUNT] = {"Total Frame", "frameInfo", "totalFrame"},
    [RECORDED_COUNT] = {"Original Total Frame", "frameInfo", "recordedFrame"},
    [RATE] = {"Record Rate(fps)", "recordInfo", "recordRate"},
    [SAVE_STEP] = {"Save Step", "frameInfo", "skipFrame"},
    [BITS] = {"Color Bit", "colorInfo", "bit"},
    [COLOUR_TYPE] = {"Color Type", "colorInfo", "type"},
    [FILE_FORMAT] = {"File Format", "imageFileInfo", "fileFormat"},
    [CAMERA] = {"Camera Type", "deviceInfo", "deviceName"},
};

typedef struct {
    char values[FACT_COUNT][96];
} header;

static const char *after(const char *text, const char *opening, const char *name,
                         const char *closing) {
    g_autofree char *sought = g_strconcat(opening, name, closing, NULL);
    const char *found = text ? strstr(text, sought) : NULL;
    return found ? found + strlen(sought) : NULL;
}

static void find_facts(header *facts, const char *text, size_t length) {
    const char *xml = memmem(text, length, "<cih>", strlen("<cih>"));
    for (fact i = 0; i < FACT_COUNT; i++) {
        const char *value =
            xml ? after(after(xml, "<", PLACES[i].section, ">"), "<", PLACES[i].element, ">")
                : after(text, "\n", PLACES[i].line, " :");
        size_t value_length = value ? strcspn(value, xml ? "<" : "\r\n") : 0;
        g_strlcpy(facts->values[i], value ? value : "",
                  MIN(value_length + 1, sizeof facts->values[i]));
        g_strstrip(facts->values[i]);
    }
}

/* 0 unless it is a plain number above that. */
static double number(const header *facts, fact which) {
    char *end = NULL;
    double value = g_ascii_strtod(facts->values[which], &end);
    return !*end && value > 0 && value < 1e12 ? value : 0;
}

static bool says(const header *facts, fact which, const char *word) {
    return g_ascii_strcasecmp(facts->values[which], word) == 0;
}

static const char *const HEADER_ENDINGS[] = {".cihx", ".cih", ".CIHX", ".CIH", NULL};
static const char *const PICTURE_ENDINGS[] = {".mraw", ".MRAW", NULL};

static char *with_ending(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    int stem = (int)(dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path));
    return g_strdup_printf("%.*s%s", stem, path, ending);
}

static void add_existing(const char *path, const char *const *endings, GPtrArray *paths) {
    for (; *endings; endings++) {
        g_autofree char *partner = with_ending(path, *endings);
        if (!g_str_equal(partner, path) && g_file_test(partner, G_FILE_TEST_EXISTS))
            g_ptr_array_add(paths, g_steal_pointer(&partner));
    }
}

void ht_photron_add_partners(const char *path, GPtrArray *paths) {
    add_existing(path, HEADER_ENDINGS, paths);
    add_existing(path, PICTURE_ENDINGS, paths);
}

/* The file of the same name with the first of `endings` that exists. */
static ht_video_file *open_partner(const ht_video_file *file, const char *const *endings,
                                   ht_error *error) {
    g_autoptr(GPtrArray) partners = g_ptr_array_new_with_free_func(g_free);
    add_existing(file->path, endings, partners);
    if (partners->len > 0)
        return ht_video_file_open(partners->pdata[0], error);
    ht_error_set(error, HT_ERROR_INPUT,
                 "%s: the %s file of the same name is missing; copy it into the same folder",
                 file->name, endings[0]);
    return NULL;
}

static bool read_header(const ht_stored_video *footage, header *facts, ht_error *error) {
    size_t length = (size_t)MIN(footage->file->size_bytes, MOST_HEADER_BYTES);
    g_autofree char *text = g_malloc0(length + 1);
    if (!ht_video_peek(footage->file, 0, text, length))
        return ht_fail_header(footage, "picture size", error);
    find_facts(facts, text, length);
    if (!*facts->values[FILE_FORMAT] || says(facts, FILE_FORMAT, "mraw"))
        return true;
    return ht_fail(error,
                   "%s: describes a recording that was not saved as MRAW; name the video or the "
                   "folder of images itself, with --fps %g",
                   footage->file->name, number(facts, RATE) / fmax(number(facts, SAVE_STEP), 1));
}

static bool describe_pixels(ht_stored_video *footage, const header *facts, ht_error *error) {
    int64_t width = (int64_t)number(facts, WIDTH), height = (int64_t)number(facts, HEIGHT);
    int64_t bits = (int64_t)number(facts, BITS), samples = bits < 24 ? 1 : 3;
    if (!ht_header_check_size(footage, width, height, error))
        return false;
    bits = bits % samples ? 0 : bits / samples;
    if ((bits != 8 && bits != 10 && bits != 12 && bits != 16) || width * bits * samples % 8)
        return ht_fail_header(footage, "bit depth", error);
    footage->layout = ht_interleaved_layout((int)width, (int)height, (int)samples, (int)bits);
    /* Monochrome models, named as in "type 1100K-M-64GB", call their pictures raw too. */
    if (samples == 1 && *facts->values[COLOUR_TYPE] && !says(facts, COLOUR_TYPE, "mono") &&
        !strstr(facts->values[CAMERA], "-M"))
        footage->layout.family = HT_PIXELS_MOSAIC;
    footage->places.stride[0] = ht_layout_row_bytes(&footage->layout);
    footage->places.picture_bytes = footage->places.stride[0] * height;
    return true;
}

/* A recording can be saved with only every Nth frame. */
static void find_rate(ht_stored_video *footage, const header *facts) {
    double step = fmax(number(facts, SAVE_STEP), 1), recorded = number(facts, RECORDED_COUNT);
    if (step > 1 && recorded > 0 && (number(facts, COUNT) - 1) * step >= recorded) {
        footage->remark = g_strdup_printf(
            "its header says that one frame in %g was saved, which cannot be so with %g of %g "
            "frames, so the recording rate is used; if frames were skipped, give --fps",
            step, number(facts, COUNT), recorded);
        step = 1;
    }
    footage->stamps =
        (ht_stamps){.nominal_rate = number(facts, RATE) / step, .nominal_is_capture_rate = true};
}

static void free_pictures_file(void *file) {
    ht_video_file_free(file);
}

bool ht_photron_read(ht_stored_video *footage, G_GNUC_UNUSED int threads, ht_error *error) {
    footage->free_reader = free_pictures_file;
    g_autofree char *lower = g_ascii_strdown(footage->file->path, -1);
    if (g_str_has_suffix(lower, ".mraw")) {
        ht_video_file *header_file = open_partner(footage->file, HEADER_ENDINGS, error);
        if (!header_file)
            return false;
        footage->reader = footage->file;
        footage->file = header_file;
    }
    header facts;
    if (!read_header(footage, &facts, error) || !describe_pixels(footage, &facts, error))
        return false;
    if (!footage->reader &&
        !(footage->reader = open_partner(footage->file, PICTURE_ENDINGS, error)))
        return false;
    const ht_video_file *pictures = footage->places.file = footage->reader;
    int64_t count = (int64_t)number(&facts, COUNT), bytes = footage->places.picture_bytes;
    if (count == 0)
        return ht_fail_header(footage, "number of frames", error);
    if (pictures->size_bytes / bytes > count)
        return ht_fail(error,
                       "%s: holds more than the frames that %s describes; the two do not belong "
                       "together, so copy both from the camera again",
                       pictures->name, footage->file->name);
    find_rate(footage, &facts);
    return ht_places_space_evenly(footage, 0, bytes, count, error);
}
