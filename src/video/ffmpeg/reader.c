/* container -> catalog -> decoder give numbered pictures. */
#include "video/ffmpeg/decoder.h"
#include "video/ffmpeg/layout.h"
#include "video/ffmpeg/plugin.h"
#include "video/ffmpeg/raw.h"
#include "video/ffmpeg/tags.h"

typedef struct {
    ht_container *container;
    ht_catalog catalog;
    ht_decoder *decoder;
} reader;

static void stop_decoding(reader *self) {
    g_clear_pointer(&self->decoder, ht_decoder_free);
    ht_catalog_clear(&self->catalog);
}

static void free_reader(void *context) {
    reader *self = context;
    stop_decoding(self);
    ht_container_free(self->container);
    g_free(self);
}

static ht_stored_picture *read_picture(ht_stored_video *footage, int index, ht_error *error) {
    const reader *self = footage->reader;
    const ht_pixel_layout *layout = &footage->layout;
    g_autoptr(AVFrame) picture = ht_decoder_read(self->decoder, index, error);
    if (!picture)
        return NULL;
    if (picture->width == layout->width && picture->height == layout->height &&
        picture->format == layout->format)
        return ht_ffmpeg_store(g_steal_pointer(&picture));
    ht_video_fail_changed(self->container->name, index, error);
    return NULL;
}

static bool start_decoding(ht_stored_video *footage, bool first_only, int threads,
                           ht_error *error) {
    reader *self = footage->reader;
    if (!ht_catalog_scan(&self->catalog, self->container, first_only, error))
        return false;
    footage->declared_count = MAX(self->container->stream->nb_frames, 0);
    self->decoder = ht_decoder_new(self->container, &self->catalog, threads, error);
    return self->decoder && ht_tags_read_picture(footage, self->container,
                                                 ht_decoder_first_picture(self->decoder), error);
}

static bool place_raw(ht_stored_video *footage) {
    reader *self = footage->reader;
    ht_error found_again_by_decoding;
    bool placed = start_decoding(footage, true, 1, &found_again_by_decoding) &&
                  ht_raw_place(footage, self->container, &ht_catalog_key(&self->catalog, 0)->mark,
                               ht_decoder_first_picture(self->decoder));
    stop_decoding(self);
    return placed;
}

bool ht_ffmpeg_read(ht_stored_video *footage, int threads, ht_error *error) {
    reader *self = footage->reader = g_new0(reader, 1);
    footage->free_reader = free_reader;
    self->container = ht_container_new(footage->file, error);
    if (!self->container)
        return false;
    if (ht_raw_is_possible(self->container)) {
        if (place_raw(footage))
            return true;
        ht_container_rewind(self->container);
    }
    if (!start_decoding(footage, false, threads, error))
        return false;
    footage->count = self->catalog.frame_count;
    footage->longest_seek = ht_catalog_longest_seek(&self->catalog);
    footage->ending = self->catalog.ending;
    ht_tags_read_times(footage, self->container, self->catalog.stamps, self->catalog.has_any_stamp,
                       ht_decoder_stated_rate(self->decoder), ht_decoder_delay(self->decoder));
    g_clear_pointer(&self->catalog.stamps, g_free);
    const AVFrame *picture = ht_decoder_first_picture(self->decoder);
    for (int i = 0; i < AV_NUM_DATA_POINTERS && picture->buf[i]; i++)
        footage->picture_bytes += picture->buf[i]->size;
    footage->read = read_picture;
    return true;
}
