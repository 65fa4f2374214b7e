/* Norpix .seq, uncompressed: a header, then blocks of one size, each a picture and its time. The
 * header's rate is only a suggestion for playback. */
#include "video/formats/formats.h"
#include "video/in_place.h"

enum {
    VERSION_AT = 28,
    WIDTH_AT = 548,
    HEIGHT_AT = 552,
    PIXEL_BITS_AT = 556,
    PICTURE_BYTES_AT = 564,
    FORMAT_AT = 568,
    COUNT_AT = 572,
    BLOCK_BYTES_AT = 580,
    COMPRESSION_AT = 620,
    HEADER_BYTES = 1024,
    /* From this version on, the header is longer and times have microseconds. */
    STREAMPIX_6 = 5,
    LONG_HEADER_BYTES = 8192,
};

static const struct {
    int code, samples;
    bool is_mosaic, blue_first;
} KINDS[] = {
    {100, 1, false, false}, {101, 1, true, false},  {112, 1, false, false}, {113, 1, true, false},
    {200, 3, false, true},  {400, 3, false, false}, {500, 4, false, true},
};

static int64_t field(const uint8_t *header, int offset) {
    return (int64_t)ht_little_endian(header + offset, 4);
}

static bool describe_pixels(ht_stored_video *footage, const uint8_t *header, ht_error *error) {
    int64_t width = field(header, WIDTH_AT), height = field(header, HEIGHT_AT);
    if (!ht_header_check_size(footage, width, height, error))
        return false;
    bool is_compressed = field(header, VERSION_AT) >= STREAMPIX_6 && field(header, COMPRESSION_AT);
    for (size_t i = 0; !is_compressed && i < G_N_ELEMENTS(KINDS); i++) {
        int64_t bits = field(header, PIXEL_BITS_AT) / KINDS[i].samples;
        if (KINDS[i].code != field(header, FORMAT_AT) || (bits != 8 && bits != 16))
            continue;
        footage->layout =
            ht_interleaved_layout((int)width, (int)height, KINDS[i].samples, (int)bits);
        if (KINDS[i].blue_first)
            ht_layout_put_blue_first(&footage->layout);
        if (KINDS[i].is_mosaic)
            footage->layout.family = HT_PIXELS_MOSAIC;
        return true;
    }
    return ht_fail(error,
                   "%s: its pictures are compressed or packed (image format %d); export the "
                   "sequence from StreamPix uncompressed, or as AVI with its timestamps",
                   footage->file->name, (int)MIN(field(header, FORMAT_AT), G_MAXINT));
}

/* Seconds, milliseconds and perhaps microseconds. NULL if the file has none. */
static double *read_times(ht_stored_video *footage, int64_t offset, size_t stamp_bytes) {
    double *seconds = g_new0(double, footage->count);
    int64_t first = 0, last = 0;
    for (int i = 0; i < footage->count; i++) {
        uint8_t stamp[8] = {0};
        if (!ht_video_peek(footage->file, footage->places.starts[i] + offset, stamp, stamp_bytes)) {
            footage->count = i;
            footage->ending = HT_FILE_CUT_OFF;
            break;
        }
        last = (int64_t)(ht_little_endian(stamp, 4) * 1000000 +
                         ht_little_endian(stamp + 4, 2) * 1000 + ht_little_endian(stamp + 6, 2));
        first = i == 0 ? last : first;
        seconds[i] = (double)(last - first) / 1e6;
    }
    if (first == 0 && last == 0)
        g_clear_pointer(&seconds, g_free);
    return seconds;
}

bool ht_norpix_read(ht_stored_video *footage, G_GNUC_UNUSED int threads, ht_error *error) {
    uint8_t header[HEADER_BYTES];
    if (!ht_video_peek(footage->file, 0, header, sizeof header))
        return ht_fail_header(footage, "picture size", error);
    if (!describe_pixels(footage, header, error))
        return false;
    bool is_recent = field(header, VERSION_AT) >= STREAMPIX_6;
    int64_t bytes = field(header, PICTURE_BYTES_AT), block = field(header, BLOCK_BYTES_AT);
    int64_t stride = bytes / footage->layout.height, stamp_bytes = is_recent ? 8 : 6;
    if (stride < ht_layout_row_bytes(&footage->layout) || block < bytes)
        return ht_fail_header(footage, "size of a frame", error);
    footage->places.picture_bytes = bytes;
    footage->places.stride[0] = stride;
    if (!ht_places_space_evenly(footage, is_recent ? LONG_HEADER_BYTES : HEADER_BYTES, block,
                                field(header, COUNT_AT), error))
        return false;
    footage->stamps =
        (ht_stamps){.kind = HT_STAMPS_OF_CAPTURE, .resolution_seconds = is_recent ? 1e-6 : 1e-3};
    if (block >= bytes + stamp_bytes)
        footage->stamps.values = read_times(footage, bytes, (size_t)stamp_bytes);
    return true;
}
