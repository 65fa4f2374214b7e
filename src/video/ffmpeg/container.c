#include "video/ffmpeg/container.h"

#include <errno.h>
#include <fcntl.h>
#include <libavutil/avstring.h>
#include <libavutil/intreadwrite.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BUFFER_BYTES = 64 * 1024
};

static int read_bytes(void *opaque, uint8_t *bytes, int count) {
    const ht_container *container = opaque;
    ssize_t got = read(container->descriptor, bytes, (size_t)count);
    return got > 0 ? (int)got : got == 0 ? AVERROR_EOF : AVERROR(errno);
}

static int64_t seek_bytes(void *opaque, int64_t offset, int whence) {
    const ht_container *container = opaque;
    if (whence == AVSEEK_SIZE)
        return container->size_bytes;
    off_t reached = lseek(container->descriptor, offset, whence & ~AVSEEK_FORCE);
    return reached < 0 ? AVERROR(errno) : reached;
}

bool ht_container_peek(const ht_container *container, int64_t offset, void *bytes, size_t count) {
    return pread(container->descriptor, bytes, count, offset) == (ssize_t)count;
}

bool ht_container_is(const ht_container *container, const char *format_name) {
    return av_match_name(format_name, container->format->name);
}

bool ht_container_check_size(const ht_container *container, int width, int height,
                             ht_error *error) {
    if (MAX(width, height) <= HT_VIDEO_MAX_SIDE_PX &&
        (int64_t)width * height <= HT_VIDEO_MAX_PIXELS)
        return true;
    return ht_fail(error,
                   "%s: its pictures of %d x %d are over the limit of %d pixels a side and %d "
                   "megapixels; crop the video or scale it down",
                   container->name, width, height, HT_VIDEO_MAX_SIDE_PX, HT_VIDEO_MAX_PIXELS >> 20);
}

static bool open_file(ht_container *container, const char *path, ht_error *error) {
    const char *name = container->name;
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    container->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (container->descriptor < 0 || fstat(container->descriptor, &status) != 0)
        return ht_fail(error, "%s: cannot be opened (%s); check %s", name, g_strerror(errno),
                       errno == EACCES ? "its permissions" : "the name and the folder");
    if (!S_ISREG(status.st_mode))
        return ht_fail(error, "%s: is %s; name a video file", name,
                       S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
    if (status.st_size == 0)
        return ht_fail(error, "%s: the file is empty; copy it from the camera again", name);
    container->size_bytes = status.st_size;
    container->input = avio_alloc_context(av_malloc(BUFFER_BYTES), BUFFER_BYTES, 0, container,
                                          read_bytes, NULL, seek_bytes);
    return true;
}

/* FFmpeg would give the first page as if it were all. */
static bool is_tiff_with_more_pages(const ht_container *container) {
    uint8_t field[8];
    if (!ht_container_is(container, "tiff_pipe") || !ht_container_peek(container, 0, field, 8))
        return false;
    bool little_endian = field[0] == 'I';
    int64_t directory = little_endian ? AV_RL32(field + 4) : AV_RB32(field + 4);
    if (!ht_container_peek(container, directory, field, 2))
        return false;
    int64_t entries = little_endian ? AV_RL16(field) : AV_RB16(field);
    return ht_container_peek(container, directory + 2 + 12 * entries, field, 4) &&
           AV_RL32(field) != 0;
}

static bool find_format(ht_container *container, ht_error *error) {
    if (av_probe_input_buffer2(container->input, &container->format, "", NULL, 0, 0) <=
        AVPROBE_SCORE_RETRY / 2)
        return ht_fail(error,
                       "%s: is not a video in a format that can be read; check the name, or "
                       "export the recording as MP4, MKV or AVI",
                       container->name);
    if (av_match_name(container->format->name, "concat,hls,dash,imf,sdp,vobsub"))
        return ht_fail(error, "%s: is a playlist; name the video file itself", container->name);
    if (is_tiff_with_more_pages(container))
        return ht_fail(error,
                       "%s: a TIFF with several pages cannot be read; save it as AVI (ImageJ: "
                       "File > Save As > AVI) and give its rate with --fps",
                       container->name);
    return true;
}

static bool is_footage(const AVStream *stream) {
    return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
           !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC);
}

static int64_t picture_area(const AVStream *stream) {
    return (int64_t)stream->codecpar->width * stream->codecpar->height;
}

/* The largest picture, since some cameras add a preview stream. */
static void choose_stream(ht_container *container) {
    AVStream **streams = container->demuxer->streams;
    for (unsigned i = 0; i < container->demuxer->nb_streams; i++)
        if (is_footage(streams[i]) &&
            (!container->stream || picture_area(streams[i]) > picture_area(container->stream)))
            container->stream = streams[i];
    for (unsigned i = 0; container->stream && i < container->demuxer->nb_streams; i++)
        if (streams[i] != container->stream)
            streams[i]->discard = AVDISCARD_ALL;
}

/* There is no avformat_find_stream_info: it decodes frames that would be decoded again, and it
 * makes up the times and rates that a file lacks. */
static bool start_demuxer(ht_container *container) {
    avformat_close_input(&container->demuxer);
    container->stream = NULL;
    if (avio_seek(container->input, 0, SEEK_SET) < 0)
        return false;
    container->demuxer = avformat_alloc_context();
    container->demuxer->pb = container->input;
    container->demuxer->flags |= AVFMT_FLAG_NOFILLIN;
    ht_ffmpeg_watch_demuxer(container->demuxer, &container->damaged);
    if (avformat_open_input(&container->demuxer, "", container->format, NULL) < 0)
        return false;
    choose_stream(container);
    container->damaged = false;
    return true;
}

static bool read_header(ht_container *container, ht_error *error) {
    if (!start_demuxer(container))
        return ht_fail(error,
                       "%s: the file is cut off or damaged: its %s cannot be read, so frame 0 "
                       "cannot be found; copy it from the camera again",
                       container->name, ht_container_is(container, "mov") ? "index" : "header");
    const AVStream *stream = container->stream;
    return !stream || ht_container_check_size(container, stream->codecpar->width,
                                              stream->codecpar->height, error);
}

ht_container *ht_container_new(const char *path, ht_error *error) {
    ht_ffmpeg_silence();
    ht_container *container = g_new0(ht_container, 1);
    container->name = g_utf8_make_valid(path, -1);
    if (open_file(container, path, error) && find_format(container, error) &&
        read_header(container, error))
        return container;
    ht_container_free(container);
    return NULL;
}

void ht_container_free(ht_container *container) {
    if (!container)
        return;
    avformat_close_input(&container->demuxer);
    if (container->input)
        av_freep(&container->input->buffer);
    avio_context_free(&container->input);
    if (container->descriptor >= 0)
        close(container->descriptor);
    g_free(container->name);
    g_free(container);
}

int ht_container_read(ht_container *container, AVPacket *packet) {
    for (;;) {
        av_packet_unref(packet);
        int status = container->demuxer ? av_read_frame(container->demuxer, packet) : AVERROR(EIO);
        if (status < 0)
            return status;
        if (!container->stream)
            choose_stream(container);
        if (container->stream && packet->stream_index == container->stream->index &&
            packet->size > 0)
            return 0;
    }
}

/* Demuxers seek only roughly, so the packet is then looked for. */
static bool jump_to(ht_container *container, const ht_packet_mark *mark, AVPacket *packet) {
    if (!container->stream || mark->position < 0)
        return false;
    bool by_bytes = mark->stamp == AV_NOPTS_VALUE || container->format->flags & AVFMT_TS_DISCONT;
    if (av_seek_frame(container->demuxer, container->stream->index,
                      by_bytes ? mark->position : mark->stamp,
                      by_bytes ? AVSEEK_FLAG_BYTE : AVSEEK_FLAG_BACKWARD) < 0)
        return false;
    while (ht_container_read(container, packet) == 0 && packet->pos <= mark->position)
        if (packet->pos == mark->position && packet->size == mark->size &&
            ht_packet_stamp(packet) == mark->stamp)
            return true;
    return false;
}

bool ht_container_read_at(ht_container *container, const ht_packet_mark *mark, AVPacket *packet) {
    if (jump_to(container, mark, packet))
        return true;
    if (!start_demuxer(container))
        return false;
    for (int number = 0; number <= mark->number; number++)
        if (ht_container_read(container, packet) < 0)
            return false;
    return packet->size == mark->size;
}
