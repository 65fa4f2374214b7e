/* One local file as a stream of video packets. FFmpeg is given its bytes and never its name. */
#ifndef HT_VIDEO_FFMPEG_CONTAINER_H
#define HT_VIDEO_FFMPEG_CONTAINER_H

#include "core/error.h"
#include "video/ffmpeg/ffmpeg.h"

enum {
    HT_VIDEO_MAX_SIDE_PX = 16384,
    HT_VIDEO_MAX_PIXELS = 64 * 1024 * 1024,
};

typedef struct {
    char *name; /* for messages */
    int descriptor;
    int64_t size_bytes;
    const AVInputFormat *format;
    AVIOContext *input;
    AVFormatContext *demuxer;
    AVStream *stream;    /* in formats without a header, NULL until a packet has been read */
    atomic_bool damaged; /* the demuxer has met bytes that it could not follow */
} ht_container;

/* What it takes to find a packet again. */
typedef struct {
    int64_t position, stamp;
    int size;
    int number; /* of video packets before it */
} ht_packet_mark;

ht_container *ht_container_new(const char *path, ht_error *error);
void ht_container_free(ht_container *container);

bool ht_container_is(const ht_container *container, const char *format_name);
bool ht_container_check_size(const ht_container *container, int width, int height, ht_error *error);

/* Replaces the content of `packet` with the next video packet. Returns FFmpeg's status. */
int ht_container_read(ht_container *container, AVPacket *packet);

/* Reads the marked packet, and goes on from there. */
bool ht_container_read_at(ht_container *container, const ht_packet_mark *mark, AVPacket *packet);

/* The time of showing where the file has one, else that of decoding, else AV_NOPTS_VALUE. */
static inline int64_t ht_packet_stamp(const AVPacket *packet) {
    return packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
}

/* Raw bytes, for what FFmpeg does not read. False unless all are there. */
bool ht_container_peek(const ht_container *container, int64_t offset, void *bytes, size_t count);

#endif
