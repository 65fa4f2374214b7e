#include "core/file.h"
#include "video/ffmpeg/ffmpeg.h"
#include "video/ffmpeg/plugin.h"

#include <errno.h>
#include <fcntl.h>
#include <libavutil/opt.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    ht_encoder base;
    char *path;
    char *draft_path; /* NULL when there is no such file */
    AVFormatContext *muxer;
    AVCodecContext *codec;
    AVFrame *picture;
    AVPacket *packet;
    uint8_t *neutral_chroma; /* a plane for grey frames */
} mp4_encoder;

static bool check(const mp4_encoder *encoder, int status, ht_error *error) {
    return status >= 0 || ht_fail_writing(encoder->path, av_err2str(status), error);
}

static bool open_codec(mp4_encoder *encoder, const ht_encoder_settings *settings, ht_error *error) {
    const AVCodec *kind = avcodec_find_encoder_by_name("libx264");
    if (!kind)
        return ht_fail(error, "%s: this FFmpeg cannot write H.264; install one built with libx264",
                       encoder->path);
    AVCodecContext *codec = encoder->codec = avcodec_alloc_context3(kind);
    codec->width = settings->width;
    codec->height = settings->height;
    codec->pix_fmt = AV_PIX_FMT_YUV420P;
    codec->color_range = AVCOL_RANGE_JPEG;
    codec->framerate = av_d2q(settings->frames_per_second, 1000000);
    codec->time_base = av_inv_q(codec->framerate);
    codec->thread_count = 1; /* x264's bytes depend on it, and by default on the processor */
    codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER | AV_CODEC_FLAG_BITEXACT;
    av_opt_set(codec->priv_data, "preset", settings->preset, 0);
    av_opt_set_int(codec->priv_data, "crf", settings->quality, 0);
    av_opt_set(codec->priv_data, "x264-params", "cpu-independent=1", 0);
    if (settings->width % 2 || settings->height % 2 || !(settings->frames_per_second > 0) ||
        avcodec_open2(codec, kind, NULL) < 0)
        return ht_fail_usage(error,
                             "%s: cannot encode %d x %d pixels with the preset '%s'; the sides "
                             "must be even, the rate above 0 and the preset one of x264's",
                             encoder->path, settings->width, settings->height, settings->preset);
    return true;
}

static bool open_draft(mp4_encoder *encoder, ht_error *error) {
    if (!ht_file_prepare(encoder->path, error))
        return false;
    g_autofree char *folder = g_path_get_dirname(encoder->path);
    g_autofree char *draft_path = g_build_filename(folder, ".draft-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(draft_path, O_WRONLY, 0666);
    if (descriptor < 0)
        return check(encoder, AVERROR(errno), error);
    close(descriptor);
    encoder->draft_path = g_steal_pointer(&draft_path);
    g_autofree char *url = g_strconcat("file:", encoder->draft_path, NULL);
    return check(encoder, avformat_alloc_output_context2(&encoder->muxer, NULL, "mp4", NULL),
                 error) &&
           check(encoder, avio_open(&encoder->muxer->pb, url, AVIO_FLAG_WRITE), error);
}

static int write_header(mp4_encoder *encoder) {
    AVStream *stream = avformat_new_stream(encoder->muxer, NULL);
    if (!stream || avcodec_parameters_from_context(stream->codecpar, encoder->codec) < 0)
        return AVERROR(ENOMEM);
    stream->time_base = encoder->codec->time_base;
    encoder->muxer->flags |= AVFMT_FLAG_BITEXACT;
    /* The default, milliseconds, is too coarse for the edit list of a fast clip. */
    av_opt_set_int(encoder->muxer->priv_data, "movie_timescale", stream->time_base.den, 0);
    return avformat_write_header(encoder->muxer, NULL);
}

/* A NULL picture flushes. */
static int encode(mp4_encoder *encoder, const AVFrame *picture) {
    int status = avcodec_send_frame(encoder->codec, picture);
    while (status >= 0) {
        status = avcodec_receive_packet(encoder->codec, encoder->packet);
        if (status == AVERROR(EAGAIN) || status == AVERROR_EOF)
            return 0;
        if (status < 0)
            break;
        encoder->packet->duration = 1;
        av_packet_rescale_ts(encoder->packet, encoder->codec->time_base,
                             encoder->muxer->streams[0]->time_base);
        status = av_interleaved_write_frame(encoder->muxer, encoder->packet);
    }
    return status;
}

static bool add(ht_encoder *base, const ht_encoder_frame *frame, ht_error *error) {
    mp4_encoder *encoder = (mp4_encoder *)base;
    AVFrame *picture = encoder->picture;
    for (int i = 0; i < 3; i++) {
        picture->data[i] = frame->plane[i] ? (uint8_t *)frame->plane[i] : encoder->neutral_chroma;
        picture->linesize[i] = frame->plane[i] ? frame->stride[i] : picture->width / 2;
    }
    picture->pts++;
    return check(encoder, encode(encoder, picture), error);
}

static bool finish(ht_encoder *base, ht_error *error) {
    mp4_encoder *encoder = (mp4_encoder *)base;
    if (!check(encoder, encode(encoder, NULL), error) ||
        !check(encoder, av_write_trailer(encoder->muxer), error) ||
        !check(encoder, avio_closep(&encoder->muxer->pb), error))
        return false;
    if (rename(encoder->draft_path, encoder->path) != 0)
        return check(encoder, AVERROR(errno), error);
    g_clear_pointer(&encoder->draft_path, g_free);
    return true;
}

static void free_encoder(ht_encoder *base) {
    mp4_encoder *encoder = (mp4_encoder *)base;
    if (encoder->muxer)
        avio_closep(&encoder->muxer->pb);
    avformat_free_context(encoder->muxer);
    if (encoder->draft_path)
        unlink(encoder->draft_path);
    avcodec_free_context(&encoder->codec);
    av_frame_free(&encoder->picture);
    av_packet_free(&encoder->packet);
    g_free(encoder->neutral_chroma);
    g_free(encoder->draft_path);
    g_free(encoder->path);
    g_free(encoder);
}

ht_encoder *ht_ffmpeg_new_encoder(const char *path, const ht_encoder_settings *settings,
                                  ht_error *error) {
    ht_ffmpeg_silence();
    mp4_encoder *encoder = g_new0(mp4_encoder, 1);
    encoder->base = (ht_encoder){add, finish, free_encoder};
    g_autoptr(ht_encoder) base = &encoder->base;
    encoder->path = g_strdup(path);
    if (!open_codec(encoder, settings, error) || !open_draft(encoder, error) ||
        !check(encoder, write_header(encoder), error))
        return NULL;
    size_t chroma_bytes = (size_t)settings->width * (size_t)settings->height / 4;
    encoder->neutral_chroma = memset(g_malloc(chroma_bytes), 128, chroma_bytes);
    encoder->packet = av_packet_alloc();
    encoder->picture = av_frame_alloc();
    encoder->picture->width = settings->width;
    encoder->picture->height = settings->height;
    encoder->picture->format = encoder->codec->pix_fmt;
    encoder->picture->pts = -1;
    return g_steal_pointer(&base);
}
