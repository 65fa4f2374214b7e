#include "simulate/layer.h"
#include "tests/support/check.h"

enum {
    WIDTH = 77,
    HEIGHT = 61,
    STRIDE = 80,
};

static const ht_sim_view unmoved = {.turn = 1};

static void paint(ht_isa isa, ht_sim_shape shape, const ht_sim_view *view, float below,
                  float picture[HEIGHT][STRIDE]) {
    ht_sim_shapes shapes = {1, {shape}};
    ht_sim_layer layer;
    ht_sim_layer_place(&layer, &shapes, view, 0);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < STRIDE; x++)
            picture[y][x] = below;
        ht_sim_layer_paint(&layer, HT_SELECT_KERNELS(ht_sim_paint, isa), y, picture[y], WIDTH);
    }
}

static double smooth_step(double share) {
    share = CLAMP(share, 0, 1);
    return share * share * (3 - 2 * share);
}

static double plain_mottling(ht_sim_place local, const ht_sim_surface *surface) {
    double sum = 0;
    for (int octave = 0; octave < surface->octaves; octave++) {
        ht_sim_place place =
            local / surface->grain * cpow(0.8 + 0.6 * I, octave + 1) * pow(2.5, octave);
        for (int corner = 0; corner < 4; corner++) {
            int u = (int)floor(creal(place)) + corner % 2,
                v = (int)floor(cimag(place)) + corner / 2;
            uint32_t key = u * 0x9e3779b1U + v * 0x85ebca77U + surface->pattern + octave;
            sum += (int32_t)((key ^ key >> 15) * 0x2c1b3c6dU) * 0x1p-31 * pow(0.6, octave) *
                   smooth_step(1 - fabs(creal(place) - u)) *
                   smooth_step(1 - fabs(cimag(place) - v));
        }
    }
    return surface->texture * sum;
}

static double plain_pixel(const ht_sim_shape *shape, ht_sim_place pixel, double below) {
    const ht_sim_outline *outline = &shape->outline;
    ht_sim_place local = (pixel - shape->origin) / shape->along;
    double along = CLAMP(creal(local), 0, outline->length), size_px = cabs(shape->along);
    ht_sim_place out =
        local - along - I * CLAMP(cimag(local), -outline->half_breadth, outline->half_breadth);
    double radius =
        outline->radius + (outline->end_radius - outline->radius) * along / outline->length;
    double coverage =
        smooth_step(0.5 + (radius - cabs(out)) * size_px / (2.5 + shape->penumbra_px));
    if (outline->fades)
        coverage *= CLAMP(1 - creal(out) / outline->end_radius, 0, 1);
    ht_sim_place slope = out / radius * shape->along / size_px;
    double shading = 0.15 * creal(slope) - 0.55 * cimag(slope) - pow(cabs(slope), 2);
    double level = shape->surface.level[0] * (1 + shape->surface.relief * shading) *
                   (1 + plain_mottling(local, &shape->surface));
    return below + coverage * (level - below);
}

static ht_sim_shape random_shape(ht_random *random, int turn) {
    ht_sim_shape shape = {.penumbra_px = turn % 3};
    shape.origin = ht_random_uniform(random, -10, WIDTH + 10);
    shape.origin += I * ht_random_uniform(random, -10, HEIGHT + 10);
    shape.along = turn < 4 ? cpow(I, turn) : ht_sim_turn_degrees(ht_random_uniform(random, 0, 360));
    shape.along *= ht_random_uniform(random, 0.5, 2);
    shape.outline = (ht_sim_outline){(float)ht_random_uniform(random, 5, 60), (float)(turn % 4) * 3,
                                     (float)(3 + turn % 7), (float)(3 + turn % 5), turn % 2};
    shape.surface =
        (ht_sim_surface){{150}, 0.3F, 0.1F, 9, turn % 4, ht_random_below(random, 1 << 30)};
    return shape;
}

static void shapes_match_the_plain_form(G_GNUC_UNUSED void **state) {
    ht_random random = {1};
    float picture[HEIGHT][STRIDE];
    for (int turn = 0; turn < 40; turn++) {
        ht_sim_shape shape = random_shape(&random, turn);
        for (ht_isa isa = 0; isa <= ht_cpu_best_isa(); isa++) {
            paint(isa, shape, &unmoved, 40, picture);
            for (int y = 0; y < HEIGHT; y++)
                for (int x = 0; x < WIDTH; x++)
                    assert_close(picture[y][x], plain_pixel(&shape, x + I * y, 40), 0.01);
        }
    }
}

static void a_disc_has_its_centroid_where_the_view_puts_it(G_GNUC_UNUSED void **state) {
    ht_random random = {2};
    float picture[HEIGHT][STRIDE];
    for (int turn = 0; turn < 50; turn++) {
        ht_sim_shape disc = {
            .origin = 3 - 2 * I, .along = 1, .outline = {.radius = 9, .end_radius = 9}};
        disc.surface = (ht_sim_surface){.level = {1}, .grain = 1};
        ht_sim_view view = {turn % 2, ht_sim_turn_degrees(turn * 7),
                            ht_random_uniform(&random, 25, 45)};
        view.shift += I * ht_random_uniform(&random, 25, 35);
        paint(ht_cpu_best_isa(), disc, &view, 0, picture);
        ht_sim_place moment = 0;
        double mass = 0;
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++) {
                moment += picture[y][x] * (x + I * y);
                mass += picture[y][x];
            }
        assert_close(cabs(moment / mass - ht_sim_view_place(&view, disc.origin)), 0, 0.002);
    }
}

static void row_kernels_match_the_plain_form(G_GNUC_UNUSED void **state) {
    ht_random random = {3};
    for (ht_isa isa = 0; isa <= ht_cpu_best_isa(); isa++)
        for (int count = 1; count <= WIDTH; count++) {
            const ht_sim_paint_kernels *kernels = HT_SELECT_KERNELS(ht_sim_paint, isa);
            float first[STRIDE], other[STRIDE], row[STRIDE];
            for (int x = 0; x < STRIDE; x++) {
                row[x] = first[x] = (float)ht_random_below(&random, 300);
                other[x] = (float)ht_random_below(&random, 32) / 8 - 1;
            }
            g_autofree uint8_t *pixels = g_malloc(count);
            kernels->multiply(row, other, count);
            kernels->add(row, first, count);
            kernels->develop(pixels, row, 0.5F, other, count);
            for (int x = 0; x < count; x++) {
                float level = roundf(first[x] * (other[x] + 1) / 2 + other[x]);
                assert_close(pixels[x], CLAMP(level, 0, 255), 0);
            }
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_match_the_plain_form),
        cmocka_unit_test(a_disc_has_its_centroid_where_the_view_puts_it),
        cmocka_unit_test(row_kernels_match_the_plain_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
