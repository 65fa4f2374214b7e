#include "clips.h"

#include <math.h>

void clip_ffmpeg(const char *folder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *tail = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *command = g_strconcat("ffmpeg -nostdin -v error -y ", tail, NULL);
    g_auto(GStrv) words = NULL;
    g_autofree char *complaints = NULL;
    int status;
    assert_true(g_shell_parse_argv(command, NULL, &words, NULL));
    assert_true(g_spawn_sync(folder, words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                             &complaints, &status, NULL));
    if (status != 0)
        fail_msg("%s", complaints);
}

GByteArray *clip_load(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *bytes;
    size_t count;
    assert_true(g_file_get_contents(path, &bytes, &count, NULL));
    return g_byte_array_new_take((uint8_t *)bytes, count);
}

void clip_save(const char *folder, const char *name, const uint8_t *bytes, size_t count) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    assert_true(g_file_set_contents_full(path, (const char *)bytes, (gssize)count,
                                         G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

ht_frame_source *clip_open(const char *folder, const char *name, int threads) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    ht_video_settings settings = ht_video_defaults();
    settings.fields = "off";
    ht_error error;
    ht_frame_source *source = ht_video_open(path, &settings, threads, &error);
    if (!source)
        fail_msg("%s", error.message);
    return source;
}

ht_frame *clip_next(ht_frame_source *source) {
    ht_frame *frame;
    ht_error error;
    if (!source->next(source, &frame, &error))
        fail_msg("%s", error.message);
    assert_non_null(frame);
    return frame;
}

double clip_difference(const ht_frame_source *source, const ht_frame *frame, const uint8_t *grey) {
    g_auto(ht_image) image = {0};
    frame->read_region(frame, (ht_rect){0, 0, source->info.width, source->info.height}, 1, &image);
    double largest = 0;
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            double difference = fabsf(ht_image_row(&image, 0, y)[x] - (float)*grey++);
            largest = difference <= largest ? largest : isnan(difference) ? INFINITY : difference;
        }
    }
    return largest;
}
