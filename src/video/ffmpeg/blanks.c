#include "video/ffmpeg/blanks.h"

#include <jpeglib.h>
#include <libavutil/intreadwrite.h>
#include <setjmp.h>

/* The standard bars runs of zeros from a slice. */
static bool is_blanked_hevc(const AVCodecParameters *stream, const AVPacket *packet) {
    static const uint8_t blank[16] = {0};
    const int length_size_at = 21, first_type_without_pixels = 32;
    if (stream->extradata_size <= length_size_at || stream->extradata[0] != 1 ||
        (stream->extradata[length_size_at] & 3) != 3)
        return false;
    for (int64_t at = 4; at < packet->size;) {
        int64_t length = MIN(AV_RB32(packet->data + at - 4), packet->size - at);
        if (packet->data[at] >> 1 < first_type_without_pixels &&
            memmem(packet->data + at, (size_t)length, blank, sizeof blank))
            return true;
        at += length + 4;
    }
    return false;
}

/* Zeros that only a marker or the end follows are padding. */
static bool has_inner_zeros(const uint8_t *bytes, const uint8_t *end) {
    static const uint8_t blank[256] = {0};
    while ((bytes = memmem(bytes, (size_t)(end - bytes), blank, sizeof blank))) {
        while (bytes < end && *bytes == 0)
            bytes++;
        if (end - bytes > 1 && (bytes[0] != 0xff || bytes[1] == 0))
            return true;
    }
    return false;
}

static void give_up(j_common_ptr reader) {
    longjmp(*(jmp_buf *)reader->client_data, 1);
}

static void count_warning(j_common_ptr reader, int level) {
    reader->err->num_warnings += level < 0;
}

/* Reads all blocks, at an eighth of the size. Only warnings about them are counted. */
static void read_through(struct jpeg_decompress_struct *reader, const AVPacket *packet) {
    jpeg_mem_src(reader, packet->data, (unsigned long)packet->size);
    jpeg_read_header(reader, TRUE);
    reader->err->num_warnings = 0;
    const uint8_t *blocks = reader->src->next_input_byte;
    size_t count = reader->src->bytes_in_buffer;
    const uint8_t *end_marker = memmem(blocks, count, "\xff\xd9", 2);
    if (!end_marker || !has_inner_zeros(blocks, end_marker + 2))
        return;
    reader->scale_denom = 8;
    jpeg_start_decompress(reader);
    JSAMPARRAY row = reader->mem->alloc_sarray((j_common_ptr)reader, JPOOL_IMAGE,
                                               reader->output_width * reader->output_components, 1);
    while (reader->output_scanline < reader->output_height)
        jpeg_read_scanlines(reader, row, 1);
    jpeg_finish_decompress(reader);
}

/* In a JPEG, zeros may also code a flat area. Then the blocks end where the data does, which
 * libjpeg checks and FFmpeg does not. */
static bool is_blanked_jpeg(const AVPacket *packet) {
    if (!has_inner_zeros(packet->data, packet->data + packet->size))
        return false;
    jmp_buf way_out;
    g_autofree struct jpeg_error_mgr *log = jpeg_std_error(g_new(struct jpeg_error_mgr, 1));
    log->error_exit = give_up;
    log->emit_message = count_warning;
    struct jpeg_decompress_struct reader = {.err = log, .client_data = &way_out};
    if (setjmp(way_out) == 0) {
        jpeg_create_decompress(&reader);
        read_through(&reader, packet);
    } else {
        log->num_warnings = 0; /* a kind of JPEG that only FFmpeg knows */
    }
    jpeg_destroy_decompress(&reader);
    return log->num_warnings > 0;
}

bool ht_packet_is_blanked(const AVCodecParameters *stream, const AVPacket *packet) {
    return (stream->codec_id == AV_CODEC_ID_HEVC && is_blanked_hevc(stream, packet)) ||
           (stream->codec_id == AV_CODEC_ID_MJPEG && is_blanked_jpeg(packet));
}
