#include "video/ffmpeg/codec.h"

enum {
    MAX_DECODER_THREADS = 8,
    /* Each thread holds a picture and tables, taken as this much for each pixel. */
    THREAD_BYTES_PER_PIXEL = 6,
    ALL_THREADS_BYTES = 256 << 20,
};

int ht_codec_affordable_threads(const AVStream *stream, int threads) {
    const AVCodecParserContext *parser = av_stream_get_parser(stream);
    int64_t pixels = (int64_t)stream->codecpar->width * stream->codecpar->height;
    if (pixels <= 0 && parser)
        pixels = (int64_t)parser->width * parser->height;
    /* On threads, MPEG-4's decoder now and then passes a damaged frame for sound. */
    if (pixels <= 0 || stream->codecpar->codec_id == AV_CODEC_ID_MPEG4)
        return 1;
    int64_t affordable = ALL_THREADS_BYTES / (pixels * THREAD_BYTES_PER_PIXEL);
    return (int)CLAMP(affordable, 1, MIN(threads, MAX_DECODER_THREADS));
}

AVCodecContext *ht_codec_open(const AVCodecParameters *parameters, const ht_catalog *catalog,
                              int threads, atomic_bool *damaged) {
    const AVCodec *kind = avcodec_find_decoder(parameters->codec_id);
    g_autoptr(AVCodecContext) codec = avcodec_alloc_context3(kind);
    if (!kind || avcodec_parameters_to_context(codec, parameters) < 0)
        return NULL;
    ht_ffmpeg_watch_decoder(codec, damaged);
    codec->thread_count = threads;
    codec->thread_type = FF_THREAD_FRAME;
    codec->max_pixels = 2 * (int64_t)HT_VIDEO_MAX_PIXELS; /* FFmpeg counts its padding too */
    /* JPEG leaves the transform open. This one is as exact as the default, and quicker. */
    if (kind->id == AV_CODEC_ID_MJPEG)
        codec->idct_algo = FF_IDCT_XVID;
    if (kind->id == AV_CODEC_ID_H264) {
        /* Left to guess how many frames to hold back, this decoder drops some while it learns. It
         * is not told to stop at faults, since it would stop at harmless ones too. */
        codec->has_b_frames = catalog->reorder_depth;
        /* Otherwise it loses a clip's last frames after a seek into an open GOP. */
        codec->flags |= AV_CODEC_FLAG_OUTPUT_CORRUPT;
        if (!catalog->has_showing_times)
            codec->strict_std_compliance = FF_COMPLIANCE_STRICT;
    } else if (kind->id != AV_CODEC_ID_TIFF && kind->id != AV_CODEC_ID_MPEG4) {
        /* TIFF would stop at any unknown tag. MPEG-4 reports what it conceals. */
        codec->err_recognition = AV_EF_EXPLODE | AV_EF_CRCCHECK;
    }
    return avcodec_open2(codec, kind, NULL) == 0 ? g_steal_pointer(&codec) : NULL;
}
