#include "core/random.h"
#include "tests/support/check.h"
#include "trackers/pyramid.h"

static const ht_clip_info CLIP = {.width = 101, .height = 72};

typedef struct {
    ht_frame frame;
    int64_t *pixels_read;
} counting_frame;

static float level_at(int64_t index, int plane, int x, int y) {
    x = CLAMP(x, 0, CLIP.width - 1);
    y = CLAMP(y, 0, CLIP.height - 1);
    return (float)((7 * x * x + 13 * y + x * y + 31 * plane + 57 * index) % 256);
}

static void read_region(const ht_frame *frame, ht_rect region, int planes, ht_image *image) {
    *((const counting_frame *)frame)->pixels_read += (int64_t)region.width * region.height;
    ht_image_shape(image, region.width, region.height, planes);
    for (int plane = 0; plane < planes; plane++)
        for (int y = 0; y < region.height; y++)
            for (int x = 0; x < region.width; x++)
                ht_image_row(image, plane, y)[x] =
                    level_at(frame->index, plane, region.x + x, region.y + y);
}

static void check_means(const ht_image *shrunk, int64_t index, ht_rect region, int factor) {
    for (int i = 0; i < shrunk->planes * region.width * region.height; i++) {
        int x = i % region.width, y = i / region.width % region.height;
        int plane = i / region.width / region.height;
        double sum = 0;
        for (int k = 0; k < factor * factor; k++)
            sum += level_at(index, plane, (region.x + x) * factor + k % factor,
                            (region.y + y) * factor + k / factor);
        assert_close(ht_image_row(shrunk, plane, y)[x], sum / (factor * factor), 1e-3);
    }
}

static void much_asked_frames_are_read_once_and_give_true_means(G_GNUC_UNUSED void **state) {
    const int64_t scene_index = 0;
    g_autoptr(ht_pyramid) pyramid = ht_pyramid_new(&CLIP, scene_index);
    g_auto(ht_image) shrunk = {0};
    ht_random random = ht_random_stream(1, 0);
    for (int64_t index = 1; index <= 8; index++) {
        int factor = 2 + (int)index / 5, planes = index % 2 ? 3 : 1, served = 0;
        int64_t pixels_read = 0;
        for (int round = 0; round < 100; round++) {
            counting_frame frame = {{round % 2 ? index : scene_index, .read_region = read_region},
                                    &pixels_read};
            ht_rect region = {(int)ht_random_below(&random, 100) - 35,
                              (int)ht_random_below(&random, 80) - 30, 21, 19};
            if (!ht_pyramid_read(pyramid, &frame.frame, region, factor, planes, &shrunk))
                continue;
            assert_int_not_equal(round, 1);
            check_means(&shrunk, frame.frame.index, region, factor);
            served++;
        }
        assert_in_range(served, 85, 99);
        assert_in_range(pixels_read, 1, 2 * (CLIP.width + 3 * factor) * (CLIP.height + 3 * factor));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(much_asked_frames_are_read_once_and_give_true_means),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
