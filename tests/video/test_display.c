#include "clips.h"

/* Any region equals the same part of the whole picture, whose edge pixels repeat. */
static void check_regions(const ht_frame_source *source, const ht_frame *frame) {
    int width = source->info.width, height = source->info.height;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_auto(ht_image) whole = {0}, part = {0};
    frame->read_region(frame, (ht_rect){0, 0, width, height}, 3, &whole);
    for (int round = 0; round < 60; round++) {
        ht_rect region = {g_rand_int_range(random, -40, width + 10),
                          g_rand_int_range(random, -40, height + 10),
                          g_rand_int_range(random, 1, 70), g_rand_int_range(random, 1, 70)};
        frame->read_region(frame, region, round % 2 ? 1 : 3, &part);
        for (int plane = 0; plane < part.planes; plane++) {
            for (int y = 0; y < region.height; y++) {
                const float *row = ht_image_row(&whole, plane, CLAMP(region.y + y, 0, height - 1));
                for (int x = 0; x < region.width; x++)
                    assert_close(ht_image_row(&part, plane, y)[x],
                                 row[CLAMP(region.x + x, 0, width - 1)], 1e-3);
            }
        }
    }
}

static void check_against_ffmpeg(const char *folder, const char *name, const char *filter,
                                 int width, int height, double tolerance) {
    clip_ffmpeg(folder, "-idct xvid -i %s -vf %s -pix_fmt gray -f rawvideo shown.grey", name,
                filter);
    g_autoptr(GByteArray) grey = clip_load(folder, "shown.grey");
    g_autoptr(ht_frame_source) source = clip_open(folder, name, 1);
    assert_int_equal(source->info.width, width);
    assert_int_equal(source->info.height, height);
    assert_int_equal(grey->len, width * height);
    g_autoptr(ht_frame) frame = clip_next(source);
    assert_close(clip_difference(source, frame, grey->data), 0, tolerance);
    check_regions(source, frame);
}

static void save_with_matrix(const char *folder, const char *name, const int32_t matrix[4]) {
    const int matrix_after_box_name = 44, places[] = {0, 1, 3, 4};
    g_autoptr(GByteArray) bytes = clip_load(folder, name);
    uint8_t *box = memmem(bytes->data, bytes->len, "tkhd", 4);
    for (int i = 0; i < 4; i++) {
        uint32_t value = GUINT32_TO_BE((uint32_t)matrix[i] << 16);
        memcpy(box + matrix_after_box_name + 4 * places[i], &value, sizeof value);
    }
    clip_save(folder, "turned.mp4", bytes->data, bytes->len);
}

static void all_eight_turns_are_shown_as_ffmpeg_shows_them(void **state) {
    clip_ffmpeg(*state, "-f lavfi -i testsrc2=70x46 -frames:v 1 plain.mp4");
    for (int turn = 0; turn < 8; turn++) {
        int a = turn & 1 ? -1 : 1, b = turn & 2 ? -1 : 1;
        bool swap = turn & 4;
        save_with_matrix(*state, "plain.mp4",
                         swap ? (int32_t[]){0, a, b, 0} : (int32_t[]){a, 0, 0, b});
        check_against_ffmpeg(*state, "turned.mp4", "null", swap ? 46 : 70, swap ? 70 : 46, 0.6);
    }
}

static void pixels_are_made_square(void **state) {
    clip_ffmpeg(*state, "-f lavfi -i \"nullsrc=72x40,geq='128+100*sin(X/4+Y/9)':X:Y\" "
                        "-frames:v 1 -qp 0 -vf setsar=4/3 wide.mp4 "
                        "-frames:v 1 -c:v ffv1 -vf setsar=8/9 narrow.mkv");
    check_against_ffmpeg(*state, "wide.mp4", "scale=96:40:flags=bilinear", 96, 40, 1.5);
    check_against_ffmpeg(*state, "narrow.mkv", "scale=64:40:flags=bilinear", 64, 40, 3);
    save_with_matrix(*state, "wide.mp4", (int32_t[]){0, 1, -1, 0});
    check_against_ffmpeg(*state, "turned.mp4", "scale=40:96:flags=bilinear", 40, 96, 1.5);
}

static void odd_sizes_and_upside_down_rows(void **state) {
    clip_ffmpeg(*state,
                "-f lavfi -i testsrc=51x33 -frames:v 1 -pix_fmt yuvj420p -c:v mjpeg odd.avi "
                "-frames:v 1 -pix_fmt bgr24 -c:v bmp rows.avi");
    check_against_ffmpeg(*state, "odd.avi", "null", 51, 33, 0.6);
    check_against_ffmpeg(*state, "rows.avi", "null", 51, 33, 1.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(all_eight_turns_are_shown_as_ffmpeg_shows_them),
        scratch_test(pixels_are_made_square),
        scratch_test(odd_sizes_and_upside_down_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
