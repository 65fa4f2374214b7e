#include "pipeline/clips/footage.h"
#include "tests/video/clips.h"

enum {
    FRAMES = 60,
    SIDE = 64,
    FRAME_BYTES = SIDE * SIDE,
};

/* With room for few frames or none, so that going back takes further decoders, or a seek. */
static void any_order_of_reading_gives_the_right_frames(void **state) {
    clip_ffmpeg(*state, "-f lavfi -i testsrc2=s=%dx%d -frames:v %d -pix_fmt gray -f rawvideo raw",
                SIDE, SIDE, FRAMES);
    clip_ffmpeg(*state, "-f rawvideo -pix_fmt gray -s %dx%d -i raw -c:v ffv1 -g 25 clip.mkv", SIDE,
                SIDE);
    g_autoptr(GByteArray) truth = clip_load(*state, "raw");
    g_autofree char *path = g_build_filename(*state, "clip.mkv", NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    ht_video_settings settings = ht_video_defaults();
    ht_error error;
    for (int room = 0; room < 20; room += 5) {
        ht_footage *footage =
            ht_footage_open(path, &settings, 1 + room % 2, (size_t)room * FRAME_BYTES, &error);
        assert_non_null(footage);
        for (int trial = 0; trial < 60; trial++) {
            int start = g_rand_int_range(random, 0, FRAMES);
            ht_frame_source *source =
                ht_footage_lend(footage, g_rand_int_range(random, 0, FRAMES), start);
            assert_false(source->seek(source, FRAMES, &error));
            assert_true(source->seek(source, start, &error));
            for (int index = start; index <= MIN(start + 12, FRAMES); index++) {
                g_autoptr(ht_frame) frame = NULL;
                assert_true(source->next(source, &frame, &error));
                assert_int_equal(frame ? frame->index : FRAMES, index);
                if (frame)
                    assert_close(
                        clip_difference(source, frame, truth->data + (size_t)index * FRAME_BYTES),
                        0, 0.01);
            }
        }
        ht_footage_free(footage);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(any_order_of_reading_gives_the_right_frames)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
