#include "video/ffmpeg/ffmpeg.h"

#include <stdbool.h>

/* These two callbacks also mark a context as ours: the log hears every user of FFmpeg in the
 * process, and only in ours is `opaque` a flag. */
static int open_nothing(G_GNUC_UNUSED AVFormatContext *demuxer, G_GNUC_UNUSED AVIOContext **input,
                        G_GNUC_UNUSED const char *url, G_GNUC_UNUSED int flags,
                        G_GNUC_UNUSED AVDictionary **options) {
    return AVERROR(EPERM);
}

static enum AVPixelFormat choose_format(AVCodecContext *decoder,
                                        const enum AVPixelFormat *offered) {
    return avcodec_default_get_format(decoder, offered);
}

/* The level is no guide with decoders: sound camera files draw errors about their metadata, while
 * concealment is mere information. */
static bool tells_of_damaged_picture(const char *message) {
    static const char *const signs[] = {"concealing", "CRC mismatch", "overread %d",
                                        "Could not find ref", "EOI missing"};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (strstr(message, signs[i]))
            return true;
    return false;
}

static void hear(void *context, int level, const char *message, G_GNUC_UNUSED va_list arguments) {
    if (!context || level > AV_LOG_INFO)
        return;
    const AVClass *class = *(const AVClass **)context;
    if (class == avformat_get_class()) {
        const AVFormatContext *demuxer = context;
        if (demuxer->io_open == open_nothing && level <= AV_LOG_ERROR)
            atomic_store((atomic_bool *)demuxer->opaque, true);
    } else if (class == avcodec_get_class()) {
        const AVCodecContext *decoder = context;
        /* Threads can lose a picture's error flags, so with them any error raises doubt. */
        bool doubtful = decoder->active_thread_type && level <= AV_LOG_ERROR;
        if (decoder->get_format == choose_format && (doubtful || tells_of_damaged_picture(message)))
            atomic_store((atomic_bool *)decoder->opaque, true);
    }
}

static void *install_listener(G_GNUC_UNUSED void *nothing) {
    av_log_set_callback(hear);
    return NULL;
}

void ht_ffmpeg_silence(void) {
    static GOnce once = G_ONCE_INIT;
    g_once(&once, install_listener, NULL);
}

void ht_ffmpeg_watch_demuxer(AVFormatContext *demuxer, atomic_bool *damaged) {
    demuxer->opaque = damaged;
    demuxer->io_open = open_nothing;
    /* Some demuxers open protocols directly, past `io_open`. */
    demuxer->protocol_whitelist = av_strdup("none");
}

void ht_ffmpeg_watch_decoder(AVCodecContext *decoder, atomic_bool *damaged) {
    decoder->opaque = damaged;
    decoder->get_format = choose_format;
}
