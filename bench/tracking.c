/* tracking VIDEO [--NAME=VALUE...]: seconds to decode and to track a clip, on one thread. */
#include "pipeline/settings.h"

#include <stdio.h>

typedef struct {
    ht_frame_source source, *video;
    gint64 microseconds;
} timed_source;

static bool next(ht_frame_source *source, ht_frame **frame, ht_error *error) {
    timed_source *timed = (timed_source *)source;
    timed->microseconds -= g_get_monotonic_time();
    bool done = timed->video->next(timed->video, frame, error);
    timed->microseconds += g_get_monotonic_time();
    return done;
}

static bool seek(ht_frame_source *source, int64_t index, ht_error *error) {
    timed_source *timed = (timed_source *)source;
    timed->microseconds -= g_get_monotonic_time();
    bool done = timed->video->seek(timed->video, index, error);
    timed->microseconds += g_get_monotonic_time();
    return done;
}

static bool measure(const char *path, const ht_clip_settings *settings, ht_error *error) {
    /* The first opening loads FFmpeg, which a program does only once. */
    ht_frame_source_free(ht_video_open(path, &settings->video, 1, error));
    gint64 start = g_get_monotonic_time();
    g_autoptr(ht_frame_source) video = ht_video_open(path, &settings->video, 1, error);
    if (!video)
        return false;
    timed_source timed = {
        {video->name, video->info, next, .seek = seek}, video, g_get_monotonic_time() - start};
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(ht_track_row));
    if (!ht_track(&timed.source, &settings->request, &settings->tracker, NULL, rows, error))
        return false;
    gint64 total = g_get_monotonic_time() - start;
    printf("{\"decoding\": %g, \"tracking\": %g}\n", (double)timed.microseconds / 1e6,
           (double)(total - timed.microseconds) / 1e6);
    return true;
}

int main(int count, char **arguments) {
    ht_settings settings = ht_settings_defaults();
    ht_error error = {HT_ERROR_USAGE, "usage: tracking VIDEO [--NAME=VALUE...]"};
    bool is_valid = count >= 2;
    for (int i = 2; is_valid && i < count; i++) {
        g_auto(GStrv) parts = g_strsplit(arguments[i], "=", 2);
        is_valid = g_str_has_prefix(arguments[i], "--") && parts[1] &&
                   ht_options_set(ht_settings_groups(&settings, HT_STAGE_TRACK).list, parts[0] + 2,
                                  parts[1], &error);
    }
    if (is_valid && measure(arguments[1], &settings.clip, &error))
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
