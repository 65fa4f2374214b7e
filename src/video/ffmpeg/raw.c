/* Raw video has many layouts, with padded rows, swapped planes or the bottom row first. FFmpeg's
 * first picture shows which this is, and is then compared with the bytes in the file. */
#include "video/ffmpeg/raw.h"

#include "video/ffmpeg/tags.h"

#include <libavutil/imgutils.h>

static bool is_y4m(const ht_container *container) {
    return ht_container_is(container, "yuv4mpegpipe");
}

bool ht_raw_is_possible(const ht_container *container) {
    const AVCodecParameters *codec = container->stream ? container->stream->codecpar : NULL;
    /* The decoder changes the values of these, which a black first picture would not show. */
    return codec && codec->codec_id == AV_CODEC_ID_RAWVIDEO &&
           !(codec->bits_per_coded_sample > 8 && codec->bits_per_coded_sample < 16 &&
             codec->bits_per_coded_sample != 12) &&
           codec->codec_tag != MKTAG('b', '6', '4', 'a') &&
           (is_y4m(container) || ht_container_is(container, "avi") ||
            ht_container_is(container, "mov"));
}

static bool has_grey_ramp(const AVFrame *picture) {
    for (uint32_t level = 0; level < 256; level++)
        if ((((const uint32_t *)picture->data[1])[level] & 0xffffff) != level * 0x10101)
            return false;
    return true;
}

static bool place_plane(ht_picture_places *places, const AVFrame *picture, int plane,
                        const uint8_t *stored) {
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(picture->format);
    int shift = plane == 1 || plane == 2 ? format->log2_chroma_h : 0;
    int64_t height = AV_CEIL_RSHIFT(picture->height, shift);
    int64_t row_bytes = av_image_get_linesize(picture->format, picture->width, plane);
    int64_t stride = picture->linesize[plane], top = picture->data[plane] - picture->buf[0]->data;
    if (picture->format == AV_PIX_FMT_PAL8) { /* the decoder copies these, to rows of its own */
        stride = places->picture_bytes / height * (stride < 0 ? -1 : 1);
        top = stride < 0 ? -stride * (height - 1) : 0;
    }
    places->top_row[plane] = top;
    places->stride[plane] = stride;
    for (int64_t y = 0, at = top; y < height; y++, at += stride)
        if (at < 0 || row_bytes > ABS(stride) || at + row_bytes > places->picture_bytes ||
            memcmp(stored + at, picture->data[plane] + y * picture->linesize[plane],
                   (size_t)row_bytes) != 0)
            return false;
    return true;
}

static bool place_planes(ht_picture_places *places, const AVFrame *picture, int64_t start) {
    bool has_palette = picture->format == AV_PIX_FMT_PAL8;
    g_autofree uint8_t *stored = g_malloc((size_t)places->picture_bytes);
    if (!picture->buf[0] || (has_palette && !has_grey_ramp(picture)) ||
        !ht_video_peek(places->file, start, stored, (size_t)places->picture_bytes))
        return false;
    for (int plane = 0; plane < (has_palette ? 1 : av_pix_fmt_count_planes(picture->format));
         plane++)
        if (!place_plane(places, picture, plane, stored))
            return false;
    return true;
}

static void add_picture(GArray *starts, GArray *stamps, int64_t start, int64_t stamp) {
    g_array_append_val(starts, start);
    g_array_append_val(stamps, stamp);
}

static bool list_by_index(const ht_container *container, const ht_packet_mark *first,
                          GArray *starts, GArray *stamps) {
    AVStream *stream = container->stream;
    int count = avformat_index_get_entries_count(stream);
    for (int i = 0; i < count; i++) {
        const AVIndexEntry *entry = avformat_index_get_entry(stream, i);
        if (entry->size != first->size || entry->flags & AVINDEX_DISCARD_FRAME || entry->pos < 0 ||
            entry->pos > container->file->size_bytes)
            return false;
        add_picture(starts, stamps,
                    entry->pos - avformat_index_get_entry(stream, 0)->pos + first->position,
                    entry->timestamp);
    }
    if (count < 2)
        return false;
    /* An AVI counts its empty frames too. Without its index, it lists only what has been read. */
    return ht_container_is(container, "avi")
               ? g_array_index(stamps, int64_t, count - 1) == stream->nb_frames - 1
               : count == stream->nb_frames;
}

static bool list_by_size(const ht_container *container, const ht_packet_mark *first,
                         int marker_bytes, GArray *starts, GArray *stamps) {
    int64_t spacing = first->size + marker_bytes;
    int64_t bytes = container->file->size_bytes - first->position + marker_bytes;
    if (bytes % spacing != 0 || bytes / spacing > HT_VIDEO_MAX_FRAMES)
        return false;
    for (int64_t i = 0; i < bytes / spacing; i++)
        add_picture(starts, stamps, first->position + i * spacing, i);
    return starts->len > 0;
}

bool ht_raw_place(ht_stored_video *footage, const ht_container *container,
                  const ht_packet_mark *first, const AVFrame *picture) {
    const int chunk_header_bytes = 8, frame_line_bytes = strlen("FRAME\n");
    ht_picture_places places = {footage->file, .picture_bytes = first->size,
                                .marker_bytes = is_y4m(container) ? frame_line_bytes
                                                : ht_container_is(container, "avi")
                                                    ? chunk_header_bytes
                                                    : 0};
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_autoptr(GArray) stamps = g_array_new(FALSE, FALSE, sizeof(int64_t));
    if (!(is_y4m(container) ? list_by_size(container, first, places.marker_bytes, starts, stamps)
                            : list_by_index(container, first, starts, stamps)) ||
        !place_planes(&places, picture, first->position))
        return false;
    if (picture->format == AV_PIX_FMT_PAL8)
        footage->layout = ht_interleaved_layout(picture->width, picture->height, 1, 8);
    footage->count = (int)starts->len;
    ht_tags_read_times(footage, container, (const int64_t *)stamps->data, true, 0, 0);
    places.starts = (int64_t *)g_array_free(g_steal_pointer(&starts), FALSE);
    footage->places = places;
    return true;
}
