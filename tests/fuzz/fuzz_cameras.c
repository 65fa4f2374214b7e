/* Each input is read as a camera's file. A Photron header gets pictures to go with it. */
#include "tests/fuzz/fuzz.h"
#include "video/video.h"

#include <math.h>
#include <string.h>

enum {
    MOST_FRAMES = 8,
    MRAW_BYTES = 3 * 12 * 10 * 3 / 2,
};

/* What has no signature of ours would go to FFmpeg, whose parsers are not ours. */
static bool is_for_our_readers(const char *path) {
    static const char *const starts[] = {"CI,", "\xed\xfe", "II*", "II+", "MM", "!!! T", "#Cam"};
    g_autofree char *bytes = NULL;
    g_assert_true(g_file_get_contents(path, &bytes, NULL, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        if (g_str_has_prefix(bytes, starts[i]))
            return true;
    return false;
}

static void check_frame(const ht_frame *frame, const ht_clip_info *clip) {
    g_auto(ht_image) image = {0};
    const ht_rect regions[] = {{-2, -2, 21, 9}, {clip->width - 9, clip->height - 7, 12, 12}};
    for (size_t i = 0; i < G_N_ELEMENTS(regions); i++) {
        frame->read_region(frame, regions[i], 3, &image);
        for (int y = 0; y < image.height; y++)
            for (int x = 0; x < image.width; x++)
                g_assert_true(fabsf(ht_image_row(&image, 0, y)[x] - 127.5F) < 128);
    }
}

static void read_clip(const char *path, double fps) {
    ht_video_settings settings = ht_video_defaults();
    settings.fps = fps;
    ht_error error;
    g_autoptr(ht_frame_source) source = ht_video_open(path, &settings, 1, &error);
    if (!source)
        return;
    g_assert_true(source->info.frames_per_second > 0 && isfinite(source->info.frames_per_second));
    double before = -1;
    for (int index = 0; index < MOST_FRAMES; index++) {
        g_autoptr(ht_frame) frame = NULL;
        if (!source->next(source, &frame, &error) || !frame)
            return;
        g_assert_true(frame->index == index && frame->time_seconds > before);
        before = frame->time_seconds;
        check_frame(frame, &source->info);
    }
}

void fuzz_file(const char *path) {
    if (!is_for_our_readers(path))
        return;
    char pictures[MRAW_BYTES];
    memset(pictures, 'a', sizeof pictures);
    g_autofree char *mraw = g_strconcat(path, ".mraw", NULL);
    g_assert_true(g_file_set_contents_full(mraw, pictures, sizeof pictures,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    read_clip(path, NAN);
    read_clip(path, 100);
}
