/* Each line names a picture of one folder, whose times must rise if it opens as a clip. */
#include "tests/fuzz/fuzz.h"
#include "video/video.h"

#include <math.h>

enum {
    MOST_NAMES = 12
};

static void make_pictures(const char *path, const char *folder) {
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) names = g_strsplit(g_strdelimit(text, "/", '_'), "\n", MOST_NAMES);
    for (char **name = names; *name; name++) {
        g_autofree char *picture = g_strconcat(folder, "/", *name, ".pgm", NULL);
        g_file_set_contents_full(picture, "P5\n4 4\n255\n0123456789abcdef", -1,
                                 G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    }
}

void fuzz_file(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    make_pictures(path, folder);
    ht_video_settings settings = ht_video_defaults();
    settings.fps = 100;
    ht_error error;
    g_autoptr(ht_frame_source) source = ht_video_open(folder, &settings, 1, &error);
    double before = -1;
    for (int64_t frame = 0; source && frame < source->info.frame_count; frame++) {
        double seconds = NAN;
        g_assert_true(source->time_of(source, frame, &seconds, &error));
        g_assert_true(isfinite(seconds) && seconds > before);
        before = seconds;
    }
}
