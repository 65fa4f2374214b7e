/* container -> catalog -> decoder give numbered pictures; the clock gives their times, and the
 * display their regions. */
#include "video/ffmpeg/clock.h"
#include "video/ffmpeg/decoder.h"
#include "video/ffmpeg/display.h"
#include "video/ffmpeg/plugin.h"

#include <inttypes.h>

typedef struct {
    ht_frame_source source;
    ht_container *container;
    ht_catalog catalog;
    ht_decoder *decoder;
    ht_clock clock;
    ht_display display;
    int stored_width, stored_height, pixel_format;
    int next_index;
} video;

typedef struct {
    ht_frame frame;
    AVFrame *picture;
    ht_display *display;
} video_frame;

static void read_region(const ht_frame *frame, ht_rect region, int planes, ht_image *image) {
    const video_frame *self = (const video_frame *)frame;
    ht_display_read(self->display, self->picture, region, planes, image);
}

static void free_frame(ht_frame *frame) {
    av_frame_free(&((video_frame *)frame)->picture);
    g_free(frame);
}

static bool fail_at_break(const video *self, ht_error *error) {
    return ht_fail(error,
                   "%s: the file is %s at frame %d; copy it from the camera again, or use the "
                   "part before with --end-frame %d",
                   self->source.name,
                   self->catalog.ending == HT_FILE_CUT_OFF ? "cut off" : "damaged",
                   self->catalog.frame_count, self->catalog.frame_count - 1);
}

static bool next(ht_frame_source *source, ht_frame **frame, ht_error *error) {
    video *self = (video *)source;
    int index = self->next_index;
    *frame = NULL;
    if (index >= self->catalog.frame_count)
        return self->catalog.ending == HT_FILE_WHOLE || fail_at_break(self, error);
    g_autoptr(AVFrame) picture = ht_decoder_read(self->decoder, index, error);
    if (!picture)
        return false;
    if (picture->width != self->stored_width || picture->height != self->stored_height ||
        picture->format != self->pixel_format)
        return ht_fail(error,
                       "%s: the picture's size or format changes at frame %d; split the file "
                       "there, or use the part before with --end-frame %d",
                       source->name, index, index - 1);
    video_frame *made = g_new(video_frame, 1);
    *made = (video_frame){{index, ht_clock_seconds(&self->clock, index), read_region, free_frame},
                          g_steal_pointer(&picture),
                          &self->display};
    *frame = &made->frame;
    self->next_index++;
    return true;
}

static bool seek(ht_frame_source *source, int64_t index, ht_error *error) {
    video *self = (video *)source;
    if (index >= self->catalog.frame_count && self->catalog.ending != HT_FILE_WHOLE)
        return fail_at_break(self, error);
    if (index < 0 || index >= self->catalog.frame_count)
        return ht_fail(error, "%s: has no frame %" PRId64 "; choose one from 0 to %d", source->name,
                       index, self->catalog.frame_count - 1);
    self->next_index = (int)index;
    return true;
}

static void free_video(ht_frame_source *source) {
    video *self = (video *)source;
    ht_display_clear(&self->display);
    g_free(self->clock.seconds);
    ht_decoder_free(self->decoder);
    ht_catalog_clear(&self->catalog);
    ht_container_free(self->container);
    g_free(self);
}

static void describe(video *self, const AVFrame *picture) {
    self->stored_width = picture->width;
    self->stored_height = picture->height;
    self->pixel_format = picture->format;
    self->source.name = self->container->name;
    self->source.info = (ht_clip_info){.width = self->display.width,
                                       .height = self->display.height,
                                       .colour = self->display.pixels.family != HT_PIXELS_GREY,
                                       .frame_count = self->catalog.frame_count,
                                       .frames_per_second = self->clock.frames_per_second,
                                       .clock = self->clock.source};
    for (int i = 0; i < AV_NUM_DATA_POINTERS && picture->buf[i]; i++)
        self->source.info.frame_bytes += picture->buf[i]->size;
}

ht_frame_source *ht_ffmpeg_open(const char *path, double fps, int threads, ht_error *error) {
    video *self = g_new0(video, 1);
    self->source = (ht_frame_source){.next = next, .seek = seek, .free = free_video};
    g_autoptr(ht_frame_source) source = &self->source;
    self->container = ht_container_new(path, error);
    if (!self->container || !ht_catalog_scan(&self->catalog, self->container, error))
        return NULL;
    self->decoder = ht_decoder_new(self->container, &self->catalog, threads, error);
    if (!self->decoder)
        return NULL;
    const AVFrame *picture = ht_decoder_first_picture(self->decoder);
    if (!ht_display_init(&self->display, self->container, picture, error) ||
        !ht_clock_find(&self->clock, self->container, &self->catalog, fps,
                       ht_decoder_stated_rate(self->decoder), error))
        return NULL;
    g_clear_pointer(&self->catalog.stamps, g_free);
    describe(self, picture);
    return g_steal_pointer(&source);
}
