/* Crops of frames that are formulas, and the record of hands that move by formulas. */
#include "core/random.h"
#include "tests/support/check.h"
#include "trackers/hand_record.h"

enum {
    SIDE = 224
};

typedef struct {
    ht_frame frame;
    double (*brightness)(double x, double y);
    float blue, red;
} formula_frame;

static void read_formula(const ht_frame *frame, ht_rect region, int planes, ht_image *image) {
    const formula_frame *self = (const formula_frame *)frame;
    assert_in_range(region.width * region.height, 1, 1 << 20);
    ht_image_shape(image, region.width, region.height, planes);
    for (int y = 0; y < region.height; y++)
        for (int x = 0; x < region.width; x++) {
            ht_image_row(image, 0, y)[x] = (float)self->brightness(region.x + x, region.y + y);
            ht_image_row(image, 1, y)[x] = self->blue;
            ht_image_row(image, 2, y)[x] = self->red;
        }
}

static float *cut(formula_frame frame, ht_crop crop) {
    frame.frame.read_region = read_formula;
    float *rgb = g_new(float, SIDE *SIDE * 3);
    ht_shrinker shrinker = {0};
    ht_crop_cut(&shrinker, &frame.frame, crop, SIDE, rgb);
    ht_shrinker_clear(&shrinker);
    return rgb;
}

static double ramp(double x, double y) {
    return 100 + x / 20 + y / 50;
}

static double stripes(double x, double y G_GNUC_UNUSED) {
    return (int)x % 2 ? 255 : 0;
}

static void crops_are_exact_in_place_and_colour(void **state G_GNUC_UNUSED) {
    for (int side_px = 100; side_px < 1000; side_px *= 3) {
        const double angle = 0.6, pitch = (double)side_px / SIDE;
        g_autofree float *rgb = cut((formula_frame){.brightness = ramp, .blue = -10, .red = 20},
                                    (ht_crop){{300.3, 200.7}, side_px, angle});
        const float *pixel = rgb;
        for (int row = 0; row < SIDE; row++)
            for (int column = 0; column < SIDE; column++, pixel += 3) {
                double across = (column - 111.5) * pitch, down = (row - 111.5) * pitch;
                double brightness = 255 * (0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2]);
                assert_close(brightness,
                             ramp(300.3 + across * cos(angle) - down * sin(angle),
                                  200.7 + across * sin(angle) + down * cos(angle)),
                             0.001);
                assert_close((255 * pixel[2] - brightness) / 1.772, -10, 0.001);
                assert_close((255 * pixel[0] - brightness) / 1.402, 20, 0.001);
            }
    }
}

static void large_crops_are_read_in_parts_and_do_not_alias(void **state G_GNUC_UNUSED) {
    g_autofree float *rgb =
        cut((formula_frame){.brightness = stripes}, (ht_crop){{1900, 1000}, 1900, 0});
    for (int i = 0; i < SIDE * SIDE * 3; i++)
        assert_close(rgb[i], 0.5, 0.11);
}

/* A hand of 200 px, seen with 3 px of jitter, that swings to and fro once in two seconds. */
static ht_hand_tally watch_swing(double swing_px, int looks_per_second, double seconds,
                                 double presence) {
    ht_hand_record record;
    ht_hand_record_init(&record);
    ht_random random = ht_random_stream(1, 0);
    for (int look = 0; look <= seconds * looks_per_second; look++) {
        double time = (double)look / looks_per_second;
        ht_hand_sighting seen = {{true, presence, .size_px = 200}, .rightness = 0.5};
        for (int joint = 0; joint < HT_JOINTS; joint++)
            seen.hand.joints[joint] =
                (ht_place){swing_px * (1 - cos(M_PI * time)) / 2 + 3 * ht_random_normal(&random),
                           3 * ht_random_normal(&random)};
        ht_hand_record_add(&record, &seen, time, 1.0 / looks_per_second, look == 0);
    }
    ht_hand_tally total = ht_hand_record_total(&record, 4);
    ht_hand_record_clear(&record);
    return total;
}

static void travel_and_confirmation_ignore_the_looking_rate(void **state G_GNUC_UNUSED) {
    const int rates[] = {10, 30, 500};
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        assert_close(watch_swing(400, rates[i], 4, 0.99).travel_px, 1600, 130);
        ht_hand_tally still = watch_swing(0, rates[i], 4, 0.99);
        assert_close(still.travel_px, 0, 0);
        assert_close(still.seen_seconds, 4, 0.11);
        assert_close(watch_swing(400, rates[i], 0.15, 0.99).seen_seconds, 0, 0);
        assert_close(watch_swing(400, rates[i], 4, 0.92).seen_seconds, 0, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crops_are_exact_in_place_and_colour),
        cmocka_unit_test(large_crops_are_read_in_parts_and_do_not_alias),
        cmocka_unit_test(travel_and_confirmation_ignore_the_looking_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
