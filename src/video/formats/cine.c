/* Phantom .cine: a file header, a bitmap header, the camera's set-up, tagged blocks, a table of
 * where the pictures are, and the pictures, each behind an annotation. One block holds a time for
 * each picture. The set-up's own rate is what was asked for, and an external trigger overrides it.
 */
#include "video/formats/formats.h"

enum {
    /* In the file header: */
    COMPRESSION_AT = 4,
    VERSION_AT = 6,
    COUNT_AT = 20,
    BITMAP_POINTER_AT = 24,
    SETUP_POINTER_AT = 28,
    TABLE_POINTER_AT = 32,
    FILE_HEADER_BYTES = 36,
    /* In the bitmap header: */
    WIDTH_AT = 4,
    HEIGHT_AT = 8,
    PIXEL_BITS_AT = 14,
    PACKING_AT = 16,
    BITMAP_BYTES = 20,
    /* In the set-up: */
    SETUP_LENGTH_AT = 142,
    MIRROR_AT = 756,
    FLIP_AT = 760,
    RATE_AT = 768,
    FILTER_ARRAY_AT = 808,
    ROTATION_AT = 884,
    SETUP_BYTES = 888,
};

enum {
    JPEG_COMPRESSED = 1,
    UNINTERPOLATED = 2,
    PACKED_10 = 256,
    PACKED_12 = 1024,
    FILTERS_GBRG = 3,
    FILTERS_RGGB = 4,
    TIME_BLOCK = 1002,
    BLOCK_HEADER_BYTES = 8,
};

typedef struct {
    uint8_t file[FILE_HEADER_BYTES], bitmap[BITMAP_BYTES], setup[SETUP_BYTES];
} headers;

static int64_t short_at(const uint8_t *header, int offset) {
    return (int64_t)ht_little_endian(header + offset, 2);
}

static int64_t long_at(const uint8_t *header, int offset) {
    return (int64_t)ht_little_endian(header + offset, 4);
}

/* Older cameras write a shorter set-up. */
static int64_t setting(const headers *cine, int offset) {
    return offset + 4 <= short_at(cine->setup, SETUP_LENGTH_AT) ? long_at(cine->setup, offset) : 0;
}

static int64_t peek_long(const ht_stored_video *footage, int64_t offset) {
    uint8_t field[4];
    return ht_video_peek(footage->file, offset, field, sizeof field) ? long_at(field, 0) : 0;
}

static void describe_mosaic(ht_pixel_layout *layout, int64_t filters) {
    bool is_known = filters == FILTERS_GBRG || filters == FILTERS_RGGB;
    layout->family = is_known ? HT_PIXELS_BAYER : HT_PIXELS_MOSAIC;
    layout->red_row = filters == FILTERS_GBRG;
}

static bool describe_pixels(ht_stored_video *footage, const headers *cine, ht_error *error) {
    int64_t width = long_at(cine->bitmap, WIDTH_AT), height = long_at(cine->bitmap, HEIGHT_AT);
    int64_t packing = long_at(cine->bitmap, PACKING_AT);
    int64_t compression = short_at(cine->file, COMPRESSION_AT);
    int bits = (int)short_at(cine->bitmap, PIXEL_BITS_AT), samples = bits < 24 ? 1 : 3;
    if (!ht_header_check_size(footage, width, height, error))
        return false;
    bits = packing == PACKED_10 ? 10 : packing == PACKED_12 ? 12 : packing ? 0 : bits / samples;
    if (compression == JPEG_COMPRESSED || !(bits == 8 || bits == 16 || (packing && bits)))
        return ht_fail(error,
                       "%s: its pictures are compressed, or of an unknown kind; save the recording "
                       "from the camera's software as Cine Raw",
                       footage->file->name);
    footage->layout = ht_interleaved_layout((int)width, (int)height, samples, bits);
    ht_layout_put_blue_first(&footage->layout);
    if (compression == UNINTERPOLATED && samples == 1 && setting(cine, FILTER_ARRAY_AT) & 0xffffff)
        describe_mosaic(&footage->layout, setting(cine, FILTER_ARRAY_AT) & 0xffffff);
    return true;
}

/* The set-up mirrors first, and then turns anticlockwise. */
static ht_turn find_turn(const headers *cine) {
    int32_t degrees = (int32_t)setting(cine, ROTATION_AT);
    bool half = degrees == 180 || degrees == -180;
    bool left = degrees == 90 || degrees == -270, right = degrees == -90 || degrees == 270;
    return (ht_turn){(setting(cine, MIRROR_AT) != 0) != (half || left),
                     (setting(cine, FLIP_AT) != 0) != (half || right), left || right};
}

/* Only if the pictures are unevenly spaced can their annotations differ in length. */
static void skip_annotations(const ht_stored_video *footage) {
    int64_t *starts = footage->places.starts, first = peek_long(footage, starts[0]);
    bool are_even = true;
    for (int i = 2; i < footage->count; i++)
        are_even &= starts[i] - starts[i - 1] == starts[1] - starts[0];
    for (int i = 0; i < footage->count; i++)
        if (starts[i] > 0)
            starts[i] += are_even && i + 1 < footage->count ? first : peek_long(footage, starts[i]);
}

static bool read_table(ht_stored_video *footage, const headers *cine, ht_error *error) {
    int64_t count = long_at(cine->file, COUNT_AT), table = long_at(cine->file, TABLE_POINTER_AT);
    int entry_bytes = short_at(cine->file, VERSION_AT) == 0 ? 4 : 8;
    if (!ht_video_check_count(footage->file->name, count, error))
        return false;
    bool fits = count > 0 && table + count * entry_bytes <= footage->file->size_bytes;
    g_autofree uint8_t *entries = fits ? g_malloc((size_t)count * entry_bytes) : NULL;
    if (!fits || !ht_video_peek(footage->file, table, entries, (size_t)count * entry_bytes))
        return ht_fail_header(footage, "table of pictures", error);
    footage->declared_count = footage->count = (int)count;
    footage->places.starts = g_new(int64_t, count);
    for (int64_t i = 0; i < count; i++)
        footage->places.starts[i] =
            (int64_t)MIN(ht_little_endian(entries + i * entry_bytes, entry_bytes),
                         (uint64_t)footage->file->size_bytes);
    skip_annotations(footage);
    return true;
}

/* An annotation ends in its picture's size. Unpacked rows are padded, and the bottom one is first.
 */
static bool place_rows(ht_stored_video *footage, const headers *cine, ht_error *error) {
    ht_picture_places *places = &footage->places;
    int64_t height = footage->layout.height, row_bytes = ht_layout_row_bytes(&footage->layout);
    places->marker_bytes = 4;
    places->picture_bytes = peek_long(footage, places->starts[0] - places->marker_bytes);
    int64_t padded = (row_bytes + 3) / 4 * 4;
    int64_t stride = places->picture_bytes >= padded * height ? padded : row_bytes;
    if (places->picture_bytes < stride * height)
        return ht_fail_header(footage, "first picture", error);
    bool from_bottom = long_at(cine->bitmap, PACKING_AT) == 0;
    places->picture_bytes = stride * height;
    places->top_row[0] = from_bottom ? stride * (height - 1) : 0;
    places->stride[0] = from_bottom ? -stride : stride;
    return true;
}

/* Seconds in 32.32 fixed point, whose lowest two bits are event and synchronisation flags. */
static double *read_time_block(const ht_stored_video *footage, int64_t offset) {
    const uint64_t flags = 3;
    g_autofree uint64_t *times = g_new(uint64_t, footage->count);
    if (!ht_video_peek(footage->file, offset, times, (size_t)footage->count * sizeof *times))
        return NULL;
    double *seconds = g_new(double, footage->count);
    uint64_t start = GUINT64_FROM_LE(times[0]) | flags;
    for (int i = 0; i < footage->count; i++)
        seconds[i] = (double)(int64_t)((GUINT64_FROM_LE(times[i]) | flags) - start) / 0x1p32;
    return seconds;
}

static double *find_times(const ht_stored_video *footage, const headers *cine) {
    uint8_t header[BLOCK_HEADER_BYTES];
    int64_t block = long_at(cine->file, SETUP_POINTER_AT) + short_at(cine->setup, SETUP_LENGTH_AT);
    while (block < long_at(cine->file, TABLE_POINTER_AT) &&
           ht_video_peek(footage->file, block, header, sizeof header)) {
        int64_t data_bytes = long_at(header, 0) - BLOCK_HEADER_BYTES;
        if (data_bytes < 0)
            break;
        if (short_at(header, 4) == TIME_BLOCK && data_bytes / 8 >= footage->count)
            return read_time_block(footage, block + BLOCK_HEADER_BYTES);
        block += BLOCK_HEADER_BYTES + data_bytes;
    }
    return NULL;
}

bool ht_cine_read(ht_stored_video *footage, G_GNUC_UNUSED int threads, ht_error *error) {
    const ht_video_file *file = footage->file;
    headers cine;
    if (!ht_video_peek(file, 0, cine.file, sizeof cine.file) ||
        !ht_video_peek(file, long_at(cine.file, BITMAP_POINTER_AT), cine.bitmap, BITMAP_BYTES) ||
        !ht_video_peek(file, long_at(cine.file, SETUP_POINTER_AT), cine.setup, SETUP_BYTES))
        return ht_fail_header(footage, "camera set-up", error);
    if (!describe_pixels(footage, &cine, error) || !read_table(footage, &cine, error) ||
        !place_rows(footage, &cine, error))
        return false;
    footage->turn = find_turn(&cine);
    footage->stamps = (ht_stamps){find_times(footage, &cine), HT_STAMPS_OF_CAPTURE, 1e-6,
                                  .nominal_rate = (double)setting(&cine, RATE_AT)};
    return true;
}
