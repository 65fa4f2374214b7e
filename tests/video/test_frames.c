/* Frame N is ffmpeg's frame N, however it is reached, and whatever has happened to the file. */
#include "clips.h"

#include <sys/wait.h>
#include <unistd.h>

enum {
    WIDTH = 96,
    HEIGHT = 64,
    AREA = WIDTH * HEIGHT,
};

#define X264 "-c:v libx264 -preset veryfast -x264-params keyint=16:scenecut=0:b-adapt=0"
#define X265 "-c:v libx265 -preset ultrafast -x265-params log-level=none:keyint=16"

static const struct {
    const char *name, *options;
    bool survives_cuts; /* its header comes first */
} clips[] = {
    {"h264.mp4", X264 " -movflags faststart", true},
    {"open-gop.mp4", X264 ":open-gop=1", false},
    {"refresh.mp4", X264 ":intra-refresh=1", false},
    {"fragments.mp4", X264 " -movflags frag_keyframe+empty_moov", false},
    {"h264.mkv", X264 ":open-gop=1 -cluster_size_limit 2000", true},
    {"h264.ts", X264 ":open-gop=1:interlaced=1", false},
    {"h264.avi", X264 ":open-gop=1", true},
    {"h264.flv", X264, false},
    {"raw.h264", X264, false},
    {"hevc.mp4", X265, false},
    {"mpeg4.avi", "-c:v mpeg4 -q:v 3 -bf 2", true},
    {"xvid.avi", "-c:v libxvid -q:v 3 -bf 2", false},
    {"mpeg2.mpg", "-c:v mpeg2video -q:v 3 -bf 2", false},
    {"mjpeg.avi", "-c:v mjpeg -q:v 3", true},
    {"mjpeg.mkv", "-c:v mjpeg -q:v 3", false},
    {"raw.avi", "-c:v rawvideo -pix_fmt gray", true},
    {"ffv1.mkv", "-c:v ffv1 -level 3 -pix_fmt yuv420p10le", true},
    {"vp8.webm", "-c:v libvpx -g 16", false},
    {"vp9.webm", "-c:v libvpx-vp9 -g 16 -cpu-used 8", false},
    {"av1.mkv", "-c:v libaom-av1 -g 16 -usage realtime -cpu-used 8", false},
    {"prores.mov", "-c:v prores", false},
    {"plain.y4m", "", false},
    {"wmv.wmv", "-q:v 3", false},
    {"trimmed.mp4", NULL, false},
};

static int make_clips(void **state) {
    scratch_folder_setup(state);
    g_autoptr(GString) outputs = g_string_new(NULL), inputs = g_string_new(NULL);
    g_autoptr(GString) greys = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(clips); i++) {
        if (clips[i].options)
            g_string_append_printf(outputs, " -threads 1 %s %s", clips[i].options, clips[i].name);
        g_string_append_printf(inputs, " -threads 1 -i %s", clips[i].name);
        g_string_append_printf(greys, " -map %zu -vsync passthrough -sws_dither none -pix_fmt gray",
                               i);
        g_string_append_printf(greys, " -f rawvideo %s.grey", clips[i].name);
    }
    clip_ffmpeg(*state, "-f lavfi -i testsrc2=%dx%d:r=50:d=1.2,noise=c0s=9:c0f=t %s", WIDTH, HEIGHT,
                outputs->str);
    clip_ffmpeg(*state, "-ss 0.14 -i h264.mp4 -c copy trimmed.mp4"); /* by an edit list */
    clip_ffmpeg(*state, "%s %s", inputs->str, greys->str);
    return 0;
}

static GByteArray *load_truth(const char *folder, const char *name) {
    g_autofree char *grey_name = g_strconcat(name, ".grey", NULL);
    return clip_load(folder, grey_name);
}

static void check_frame(const ht_frame_source *source, const ht_frame *frame, int index,
                        const GByteArray *truth) {
    assert_int_equal(frame->index, index);
    if (!G_APPROX_VALUE(frame->time_seconds, index / 50.0, 1e-9))
        fail_msg("%s: frame %d is at %g s", source->name, index, frame->time_seconds);
    double difference = clip_difference(source, frame, truth->data + index * AREA);
    if (difference > 1.3) /* FFmpeg rounds to 8 bits, and dithers from 10 */
        fail_msg("%s: frame %d is off by %g", source->name, index, difference);
}

static void seeking_and_reading_on_agree(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t c = 0; c < 2 * G_N_ELEMENTS(clips); c++) {
        g_autoptr(GByteArray) truth = load_truth(*state, clips[c / 2].name);
        g_autoptr(ht_frame_source) source = clip_open(*state, clips[c / 2].name, c % 2 ? 3 : 1);
        int count = (int)(truth->len / AREA);
        assert_int_equal(source->info.frame_count, count);
        g_autoptr(ht_frame) kept = clip_next(source);
        ht_error error;
        /* At random, then backward, then forward. */
        for (int step = -20; step < 2 * count; step++) {
            int index = step < 0       ? g_rand_int_range(random, 0, count)
                        : step < count ? count - 1 - step
                                       : step - count;
            if (step <= count)
                assert_true(source->seek(source, index, &error));
            if (step == count + 5) {
                assert_false(source->seek(source, count, &error));
                assert_contains(error.message, "has no frame");
            }
            g_autoptr(ht_frame) frame = clip_next(source);
            check_frame(source, frame, index, truth);
        }
        ht_frame *end;
        assert_true(source->next(source, &end, &error));
        assert_null(end);
        check_frame(source, kept, 0, truth);
    }
}

/* Reads until the error, which must come. Gives the number of frames before it. */
static int read_spoilt(const char *folder, const char *name, int threads, const GByteArray *truth,
                       ht_error *error) {
    g_autoptr(ht_frame_source) source = clip_open(folder, name, threads);
    for (int index = 0;; index++) {
        g_autoptr(ht_frame) frame = NULL;
        if (!source->next(source, &frame, error))
            return index;
        if (!frame)
            fail_msg("%s passed for whole with %d frames", name, index);
        check_frame(source, frame, index, truth);
    }
}

static void check_spoilt(const char *folder, const char *name, const uint8_t *bytes, size_t count,
                         const char *verdict) {
    g_autoptr(GByteArray) truth = load_truth(folder, name);
    g_autofree char *spoilt_name = g_strconcat("spoilt-", name, NULL);
    clip_save(folder, spoilt_name, bytes, count);
    ht_error alone, threaded;
    int frames = read_spoilt(folder, spoilt_name, 1, truth, &alone);
    assert_in_range(frames, 8, 55);
    int threaded_frames = read_spoilt(folder, spoilt_name, 4, truth, &threaded);
    assert_string_equal(alone.message, threaded.message);
    assert_int_equal(threaded_frames, frames);
    g_autofree char *place = g_strdup_printf("frame %d", frames);
    assert_contains(alone.message, spoilt_name);
    assert_contains(alone.message, place);
    assert_contains(alone.message, verdict);
}

static void a_cut_file_gives_what_it_has(void **state) {
    for (size_t c = 0; c < G_N_ELEMENTS(clips); c++) {
        g_autoptr(GByteArray) bytes = clip_load(*state, clips[c].name);
        for (size_t percent = 50; clips[c].survives_cuts && percent < 85; percent += 3)
            check_spoilt(*state, clips[c].name, bytes->data, bytes->len * percent / 100, "cut off");
    }
}

static void lost_bytes_never_pass_for_frames(void **state) {
    const char *const names[] = {"h264.mp4",  "open-gop.mp4", "h264.mkv", "h264.avi", "h264.ts",
                                 "mpeg4.avi", "mjpeg.avi",    "hevc.mp4", "ffv1.mkv"};
    for (size_t c = 0; c < G_N_ELEMENTS(names); c++) {
        for (size_t percent = 45; percent < 70; percent += 4) {
            g_autoptr(GByteArray) bytes = clip_load(*state, names[c]);
            memset(bytes->data + bytes->len * percent / 100, 0, bytes->len / 16);
            check_spoilt(*state, names[c], bytes->data, bytes->len, "damaged");
        }
    }
}

/* Any verdict will do, if it is the same on any number of threads. */
static void scattered_errors_are_survived(void **state) {
    const char *const names[] = {"mpeg4.avi", "h264.mp4", "h264.mkv", "mjpeg.avi"};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autofree char *path = g_build_filename(*state, "noisy", NULL);
    ht_video_settings settings = ht_video_defaults();
    for (int round = 0; round < 120; round++) {
        g_autoptr(GByteArray) bytes = clip_load(*state, names[round % G_N_ELEMENTS(names)]);
        for (int i = 0; i < 8; i++)
            bytes->data[g_rand_int_range(random, 0, (int)bytes->len)] = (uint8_t)g_rand_int(random);
        clip_save(*state, "noisy", bytes->data, bytes->len);
        ht_error errors[2] = {0};
        for (int i = 0; i < 2; i++) {
            g_autoptr(ht_frame_source) source = ht_video_open(path, &settings, 1 + i, &errors[i]);
            ht_frame *frame;
            while (source && source->next(source, &frame, &errors[i]) && frame)
                ht_frame_free(frame);
        }
        assert_string_equal(errors[0].message, errors[1].message);
    }
}

static void frames_past_damage_keep_their_numbers(void **state) {
    g_autoptr(GByteArray) bytes = clip_load(*state, "h264.mp4");
    g_autoptr(GByteArray) truth = load_truth(*state, "h264.mp4");
    memset(bytes->data + bytes->len / 2, 0, bytes->len / 16);
    clip_save(*state, "holed.mp4", bytes->data, bytes->len);
    g_autoptr(ht_frame_source) source = clip_open(*state, "holed.mp4", 2);
    ht_error error;
    ht_frame *passed;
    while (source->next(source, &passed, &error) && passed)
        ht_frame_free(passed);
    assert_true(source->seek(source, 53, &error));
    g_autoptr(ht_frame) frame = clip_next(source);
    check_frame(source, frame, 53, truth);
}

static void do_nothing(G_GNUC_UNUSED void *task, G_GNUC_UNUSED void *context) {
}

/* A worker's parent may have used GLib's pools. Their idle threads do not come along in a fork. */
static void threads_decode_in_a_forked_child(void **state) {
    g_thread_pool_free(g_thread_pool_new(do_nothing, NULL, 2, TRUE, NULL), FALSE, TRUE);
    g_usleep(100000);
    pid_t child = fork();
    if (child == 0) {
        alarm(20);
        ht_frame_source *source = clip_open(*state, "mjpeg.avi", 2);
        ht_frame *frame = NULL;
        ht_error error;
        _exit(!source->seek(source, 9, &error) || !source->next(source, &frame, &error));
    }
    int status = -1;
    waitpid(child, &status, 0);
    g_thread_pool_stop_unused_threads();
    assert_int_equal(status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeking_and_reading_on_agree),
        cmocka_unit_test(a_cut_file_gives_what_it_has),
        cmocka_unit_test(lost_bytes_never_pass_for_frames),
        cmocka_unit_test(scattered_errors_are_survived),
        cmocka_unit_test(frames_past_damage_keep_their_numbers),
        cmocka_unit_test(threads_decode_in_a_forked_child),
    };
    return cmocka_run_group_tests(tests, make_clips, scratch_folder_teardown);
}
