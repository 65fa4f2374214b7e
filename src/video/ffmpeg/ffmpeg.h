/* FFmpeg's objects with clean-up by scope, and its log.
 *
 * The log is never printed. But it is the only place where FFmpeg reports some damage that it has
 * skipped or painted over, so the contexts that we watch have those reports counted. */
#ifndef HT_VIDEO_FFMPEG_FFMPEG_H
#define HT_VIDEO_FFMPEG_FFMPEG_H

#include <glib.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <stdatomic.h>

void ht_ffmpeg_silence(void);

/* Sets `*damaged` on a report of damage. The demuxer is also barred from opening other files. */
void ht_ffmpeg_watch_demuxer(AVFormatContext *demuxer, atomic_bool *damaged);
void ht_ffmpeg_watch_decoder(AVCodecContext *decoder, atomic_bool *damaged);

static inline void ht_ffmpeg_free_frame(AVFrame *frame) {
    av_frame_free(&frame);
}

static inline void ht_ffmpeg_free_packet(AVPacket *packet) {
    av_packet_free(&packet);
}

static inline void ht_ffmpeg_free_codec(AVCodecContext *codec) {
    avcodec_free_context(&codec);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(AVCodecContext, ht_ffmpeg_free_codec)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AVFrame, ht_ffmpeg_free_frame)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AVPacket, ht_ffmpeg_free_packet)

#endif
