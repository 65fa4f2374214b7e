/* The footage stays in brightness and colour differences from decoder to encoder. Blending is
 * linear, so the marks can be painted in those channels just as in red, green and blue. */
#include "overlay/overlay.h"

#include "core/plugin.h"
#include "overlay/cairo/plugin.h"
#include "video/encoder.h"

#include <math.h>

enum {
    READABLE_WIDTH_PX = 320,
    TALLEST_ENLARGED_PX = 2160,
    BAND_ROWS = 16, /* read at once, so that they stay in the processor's cache */
};

static const double FASTEST_REAL_TIME_FPS = 61, SLOWED_FPS = 30;

ht_overlay_settings ht_overlay_defaults(void) {
    return (ht_overlay_settings){.frames_per_second = NAN};
}

const ht_option ht_overlay_options[] = {
    {"overlay", "FILE.mp4",
     "also write the clip with each point, its trail and its status drawn on it", HT_OPTION_TEXT,
     .offset = offsetof(ht_overlay_settings, path)},
    {"overlay-fps", "N",
     "frames that the overlay plays per second (default: real time up to 60 fps, else 30)",
     HT_OPTION_NUMBER, offsetof(ht_overlay_settings, frames_per_second), .minimum = 1,
     .maximum = 1000},
    {0},
};

typedef struct {
    const ht_canvas_kernel_table *kernels;
    ht_canvas canvas;
    ht_image band;
    uint8_t *planes[3];
} buffers;

static void buffers_clear(buffers *self) {
    g_free(self->canvas.pixels);
    ht_image_clear(&self->band);
    for (int plane = 0; plane < 3; plane++)
        g_free(self->planes[plane]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(buffers, buffers_clear)

/* H.264 needs even sides, so an odd one repeats its last row or column. */
static buffers buffers_for(const ht_clip_info *clip) {
    int zoom = MIN((READABLE_WIDTH_PX + clip->width - 1) / clip->width,
                   MAX(1, TALLEST_ENLARGED_PX / clip->height));
    int width = (clip->width * zoom + 1) & ~1, height = (clip->height * zoom + 1) & ~1;
    size_t count = (size_t)width * (size_t)height;
    return (buffers){HT_SELECT_KERNELS(ht_canvas_kernels, ht_cpu_best_isa()),
                     {g_new(uint32_t, count), width, height, zoom},
                     .planes = {g_malloc(count), g_malloc(count / 4), g_malloc(count / 4)}};
}

static void fill_canvas(buffers *self, const ht_frame *frame) {
    const ht_canvas canvas = self->canvas;
    int zoom = canvas.zoom;
    for (int y = 0; y < canvas.height; y++) {
        ht_rect band = {0, y / zoom, (canvas.width + zoom - 1) / zoom, BAND_ROWS};
        if (y % (zoom * BAND_ROWS) == 0)
            frame->read_region(frame, band, 3, &self->band);
        uint32_t *row = canvas.pixels + (ptrdiff_t)y * canvas.width;
        self->kernels->pack_row(&self->band, y / zoom % BAND_ROWS, row);
        for (int x = canvas.width - 1; zoom > 1 && x > 0; x--)
            row[x] = row[x / zoom];
    }
}

static ht_encoder_frame split_canvas(const buffers *self) {
    int width = self->canvas.width;
    self->kernels->split(&self->canvas, self->planes);
    return (ht_encoder_frame){{self->planes[0], self->planes[1], self->planes[2]},
                              {width, width / 2, width / 2}};
}

static double playing_rate(const ht_overlay_settings *settings, double capture_rate) {
    if (!isnan(settings->frames_per_second))
        return settings->frames_per_second;
    return capture_rate >= 1 && capture_rate <= FASTEST_REAL_TIME_FPS ? capture_rate : SLOWED_FPS;
}

bool ht_overlay_write(ht_frame_source *source, const ht_overlay_track *track,
                      const ht_overlay_settings *settings, const ht_progress *progress,
                      ht_error *error) {
    const ht_cairo_plugin *cairo = ht_plugin_load("cairo", "an overlay", "cairo", error);
    if (!cairo || !source->seek(source, track->rows[0].frame, error))
        return false;
    g_auto(buffers) work = buffers_for(&source->info);
    double capture_rate = source->info.frames_per_second;
    ht_encoder_settings format = {work.canvas.width, work.canvas.height,
                                  playing_rate(settings, capture_rate), .quality = 23,
                                  .preset = "ultrafast"};
    g_autoptr(ht_encoder) encoder = ht_encoder_new(settings->path, &format, error);
    if (!encoder)
        return false;
    g_autoptr(ht_painter) painter =
        cairo->new_painter(&work.canvas, track, capture_rate, format.frames_per_second);
    for (size_t step = 0; step < track->frames; step++) {
        g_autoptr(ht_frame) frame = NULL;
        if (!source->next(source, &frame, error))
            return false;
        if (!frame)
            return ht_fail(error, "%s: has become shorter since it was tracked; track it again",
                           source->name);
        fill_canvas(&work, frame);
        if (!painter->paint(painter, step, error))
            return false;
        ht_encoder_frame picture = split_canvas(&work);
        if (!ht_encoder_add(encoder, &picture, error))
            return false;
        ht_progress_step(progress, "drawing the overlay", step + 1, track->frames);
    }
    return ht_encoder_finish(encoder, error);
}
