#include "clips.h"
#include "video/unround.h"

#include <math.h>

enum {
    COUNT = 400
};

static double worst_step_error(const double *seconds, const double *truth) {
    double worst = 0;
    for (int i = 1; i < COUNT; i++)
        worst = fmax(worst, fabs((seconds[i] - seconds[i - 1]) / (truth[i] - truth[i - 1]) - 1));
    return worst;
}

static void rounding_goes_and_dropped_frames_stay(G_GNUC_UNUSED void **state) {
    const double rates[] = {29.97, 120, 239.76, 240, 300, 360, 480, 600, 960, 1500, 2000};
    for (size_t c = 0; c < 2 * G_N_ELEMENTS(rates); c++) {
        double rate = rates[c / 2], truth[COUNT], seconds[COUNT];
        for (int i = 0; i < COUNT; i++) {
            int dropped = c % 2 && rate < 500 ? i / 37 + 3 * (i > 200) : 0;
            truth[i] = (i + dropped) / rate;
            seconds[i] = round(truth[i] * 1000 + 0.3) / 1000;
        }
        assert_true(ht_unround_times(seconds, COUNT, 1e-3, 0));
        assert_close(seconds[0], 0, 0);
        assert_close(worst_step_error(seconds, truth), 0, 1e-3);
    }
}

static void uneven_times_move_less_than_their_resolution(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int spread = 2; spread < 12; spread++) {
        double stamps[COUNT] = {0}, seconds[COUNT] = {0};
        for (int i = 1; i < COUNT; i++)
            seconds[i] = stamps[i] = stamps[i - 1] + g_rand_int_range(random, 4, 4 + spread) / 1e3;
        ht_unround_times(seconds, COUNT, 1e-3, 0);
        for (int i = 1; i < COUNT; i++) {
            assert_close(seconds[i], stamps[i], 1.25e-3);
            assert_true(seconds[i] > seconds[i - 1]);
        }
    }
}

/* The clips lack the three frames that were captured after frame 99. */
static void check_times(const char *folder, const char *name, double rate, double tolerance) {
    g_autoptr(ht_frame_source) source = clip_open(folder, name, 1);
    assert_close(source->info.frames_per_second, rate, rate * 1e-3);
    for (int i = 0; i < 200; i++) {
        g_autoptr(ht_frame) frame = clip_next(source);
        assert_close(frame->time_seconds, (i + (i > 99 ? 3 : 0)) / rate, tolerance);
    }
}

static void files_give_their_capture_times(void **state) {
    const int rates[] = {240, 480, 500, 1000};
    for (size_t c = 0; c < G_N_ELEMENTS(rates); c++) {
        clip_ffmpeg(*state,
                    "-f lavfi -i \"testsrc2=32x32:r=%d:d=1,select='not(between(n,100,102))'\" "
                    "-vsync passthrough gap.mkv gap.mp4 -c:v mjpeg gap.avi",
                    rates[c]);
        clip_ffmpeg(*state, "-i gap.mkv -c copy -video_track_timescale 90000 copied.mp4");
        check_times(*state, "gap.mkv", rates[c], 1e-9);
        check_times(*state, "gap.mp4", rates[c], 1e-9);
        check_times(*state, "gap.avi", rates[c], 1e-9);
        check_times(*state, "copied.mp4", rates[c], 5e-5);
    }
}

static void slow_motion_is_put_back_on_the_capture_clock(void **state) {
    clip_ffmpeg(*state,
                "-f lavfi -i \"testsrc2=32x32:r=30:d=7,select='not(between(n,100,102))'\" "
                "-vsync passthrough "
                "-movflags use_metadata_tags -metadata com.android.capture.fps=240.0 slow.mp4 "
                "-movflags use_metadata_tags -metadata com.android.capture.fps=60.0 dim.mp4");
    check_times(*state, "slow.mp4", 240, 1e-9);
    check_times(*state, "dim.mp4", 30, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounding_goes_and_dropped_frames_stay),
        cmocka_unit_test(uneven_times_move_less_than_their_resolution),
        scratch_test(files_give_their_capture_times),
        scratch_test(slow_motion_is_put_back_on_the_capture_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
