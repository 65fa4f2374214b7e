/* One local file as a stream of video packets. FFmpeg is given its bytes and never its name. */
#ifndef HT_VIDEO_FFMPEG_CONTAINER_H
#define HT_VIDEO_FFMPEG_CONTAINER_H

#include "video/ffmpeg/ffmpeg.h"
#include "video/stored_video.h"

typedef struct {
    const ht_video_file *file;
    const char *name; /* for messages */
    const AVInputFormat *format;
    AVIOContext *input;
    AVFormatContext *demuxer;
    AVStream *stream;    /* in formats without a header, NULL until a packet has been read */
    atomic_bool damaged; /* the demuxer has met bytes that it could not follow */
    uint8_t *palette;    /* the first that a packet brought, or NULL */
} ht_container;

/* What it takes to find a packet again. */
typedef struct {
    int64_t position, stamp;
    int size;
    int number; /* of video packets before it */
} ht_packet_mark;

/* Borrows `file`. */
ht_container *ht_container_new(const ht_video_file *file, ht_error *error);
void ht_container_free(ht_container *container);

bool ht_container_is(const ht_container *container, const char *format_name);

/* Starts again at the first packet, with a new `stream`. */
bool ht_container_rewind(ht_container *container);

/* Replaces the content of `packet` with the next video packet. Returns FFmpeg's status. */
int ht_container_read(ht_container *container, AVPacket *packet);

/* Reads the marked packet, and goes on from there. */
bool ht_container_read_at(ht_container *container, const ht_packet_mark *mark, AVPacket *packet);

/* The time of showing where the file has one, else that of decoding, else AV_NOPTS_VALUE. */
static inline int64_t ht_packet_stamp(const AVPacket *packet) {
    return packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
}

#endif
