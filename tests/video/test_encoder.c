#include "clips.h"
#include "video/encoder.h"

enum {
    WIDTH = 48,
    HEIGHT = 32,
    FRAMES = 21,
};

static void draw(int index, uint8_t *grey) {
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        grey[i] = (uint8_t)(i * 3 + index * 11);
}

static void write_clip(const char *folder, const char *name, int quality, bool colour, bool keep) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    ht_error error;
    g_autoptr(ht_encoder) encoder = ht_encoder_new(
        path, &(ht_encoder_settings){WIDTH, HEIGHT, 2500.5, quality, "veryfast"}, &error);
    assert_non_null(encoder);
    uint8_t grey[WIDTH * HEIGHT], blue[WIDTH * HEIGHT / 4], red[sizeof blue];
    memset(blue, 100, sizeof blue);
    memset(red, 170, sizeof red);
    ht_encoder_frame frame = {{grey, colour ? blue : NULL, colour ? red : NULL},
                              {WIDTH, WIDTH / 2, WIDTH / 2}};
    for (int index = 0; index < FRAMES; index++) {
        draw(index, grey);
        assert_true(ht_encoder_add(encoder, &frame, &error));
    }
    assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
    assert_true(!keep || ht_encoder_finish(encoder, &error));
}

static void lossless_frames_come_back(void **state) {
    for (int colour = 0; colour < 2; colour++) {
        const char *name = colour ? "new/http:%d é.mp4" : "grey.mp4";
        write_clip(*state, name, 0, colour, true);
        g_autoptr(ht_frame_source) source = clip_open(*state, name, 1);
        assert_int_equal(source->info.frame_count, FRAMES);
        g_auto(ht_image) image = {0};
        for (int index = 0; index < FRAMES; index++) {
            uint8_t grey[WIDTH * HEIGHT];
            draw(index, grey);
            g_autoptr(ht_frame) frame = clip_next(source);
            assert_close(clip_difference(source, frame, grey), 0, 0);
            assert_close(frame->time_seconds, index / 2500.5, 1e-12);
            frame->read_region(frame, (ht_rect){5, 5, 1, 1}, 3, &image);
            assert_close(image.plane[1][0], colour ? -28 : 0, 0);
            assert_close(image.plane[2][0], colour ? 42 : 0, 0);
        }
    }
}

static void the_same_frames_give_the_same_bytes(void **state) {
    write_clip(*state, "a.mp4", 20, false, true);
    write_clip(*state, "b.mp4", 20, false, true);
    g_autoptr(GByteArray) a = clip_load(*state, "a.mp4"), b = clip_load(*state, "b.mp4");
    assert_int_equal(a->len, b->len);
    assert_memory_equal(a->data, b->data, a->len);
    g_autoptr(ht_frame_source) source = clip_open(*state, "a.mp4", 1);
    assert_int_equal(source->info.frame_count, FRAMES);
}

static void failure_leaves_nothing(void **state) {
    write_clip(*state, "unfinished.mp4", 20, false, false);
    ht_error error;
    g_autofree char *path = g_build_filename(*state, "odd.mp4", NULL);
    assert_null(ht_encoder_new(path, &(ht_encoder_settings){33, 32, 500, 20, "fast"}, &error));
    assert_contains(error.message, "even");
    assert_null(ht_encoder_new(*state, &(ht_encoder_settings){32, 32, 500, 20, "fast"}, &error));
    assert_contains(error.message, "is a folder");
    g_autoptr(GDir) folder = g_dir_open(*state, 0, NULL);
    assert_null(g_dir_read_name(folder));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(lossless_frames_come_back),
        scratch_test(the_same_frames_give_the_same_bytes),
        scratch_test(failure_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
