/* Each instruction set's kernels against plain double-precision forms of the same formulas. */
#include "core/random.h"
#include "tests/support/check.h"
#include "trackers/alignment.h"
#include "trackers/spectrum.h"

#include <complex.h>
#include <math.h>

enum {
    SIDE = HT_PATCH_SIDE,
    AREA = HT_PATCH_AREA,
    CELLS = HT_CELL_SIDE
};

#define FOR_EACH_ISA(isa) for (ht_isa isa = HT_ISA_BASELINE; (isa) <= ht_cpu_best_isa(); (isa)++)

static void fill(ht_random *random, float *values, int count, double low, double high) {
    for (int i = 0; i < count; i++)
        values[i] = (float)ht_random_uniform(random, low, high);
}

static double at(const ht_patch *patch, int row, int column) {
    bool is_inside = row >= 0 && row < SIDE && column >= 0 && column < SIDE;
    return is_inside ? patch->at[row * SIDE + column] : 0;
}

static void random_image(ht_random *random, int width, int height, ht_image *image) {
    ht_image_shape(image, width, height, 3);
    for (int plane = 0; plane < 3; plane++)
        for (int y = 0; y < height; y++)
            fill(random, ht_image_row(image, plane, y), width, 0, 255);
}

static void shrinking_averages_squares(G_GNUC_UNUSED void **state) {
    ht_random random = ht_random_stream(1, 0);
    g_auto(ht_image) large = {0};
    g_auto(ht_image) spoilt = {0};
    g_auto(ht_image) small = {0};
    FOR_EACH_ISA(isa)
    for (int round = 0; round < 12; round++) {
        int factor = 2 + round % 4, width = (int[]){3, 16, 37}[round / 4];
        ht_random twin = random;
        random_image(&random, width * factor, 3 * factor, &large);
        random_image(&twin, width * factor, 3 * factor, &spoilt);
        ht_image_shape(&small, width, 3, 3);
        HT_SELECT_KERNELS(ht_patch_kernels, isa)->shrink(&spoilt, factor, &small);
        for (int i = 0; i < 3 * 3 * width; i++) {
            int plane = i / width / 3, y = i / width % 3, x = i % width;
            double sum = 0;
            for (int k = 0; k < factor * factor; k++)
                sum +=
                    ht_image_row(&large, plane, y * factor + k / factor)[x * factor + k % factor];
            assert_close(ht_image_row(&small, plane, y)[x], sum / factor / factor, 1e-3);
        }
    }
}

static void sampling_is_bilinear(G_GNUC_UNUSED void **state) {
    ht_random random = ht_random_stream(2, 0);
    g_auto(ht_image) image = {0};
    random_image(&random, 121, 119, &image);
    const ht_grid grid = {40.3F, 2.7F, 1.1F, 0.55F};
    FOR_EACH_ISA(isa) {
        ht_picture picture;
        HT_SELECT_KERNELS(ht_patch_kernels, isa)->sample(&image, grid, &picture);
        for (int i = 0; i < 3 * AREA; i++) {
            int plane = i / AREA, row = i % AREA / SIDE, column = i % SIDE;
            double complex place =
                grid.x + I * grid.y + (column + I * (double)row) * (grid.step_x + I * grid.step_y);
            double x = creal(place), y = cimag(place), sum = 0;
            for (int v = (int)y; v <= (int)y + 1; v++)
                for (int u = (int)x; u <= (int)x + 1; u++)
                    sum +=
                        (1 - fabs(x - u)) * (1 - fabs(y - v)) * ht_image_row(&image, plane, v)[u];
            assert_close(at(&picture.plane[plane], row, column), sum, 0.01);
        }
    }
}

static void blurring_is_binomial(G_GNUC_UNUSED void **state) {
    ht_random random = ht_random_stream(3, 0);
    FOR_EACH_ISA(isa)
    for (int reach = 1; reach <= 3; reach++) {
        ht_patch sharp;
        fill(&random, sharp.at, AREA, 0, 255);
        ht_patch blurred = sharp;
        HT_SELECT_KERNELS(ht_patch_kernels, isa)->blur(&blurred, reach);
        for (int i = 0; i < AREA; i++) {
            double sum = 0;
            for (int v = -1; v <= 1; v++)
                for (int u = -1; u <= 1; u++)
                    sum += (2 - ABS(u)) * (2 - ABS(v)) *
                           at(&sharp, i / SIDE + v * reach, i % SIDE + u * reach);
            assert_close(blurred.at[i], sum / 16, 1e-3);
        }
    }
}

static double complex value(const ht_cell_pairs *pairs, int i) {
    return pairs->at[i][0] + I * (double)pairs->at[i][1];
}

static void spectra_follow_complex_arithmetic(G_GNUC_UNUSED void **state) {
    ht_random random = ht_random_stream(4, 0);
    ht_cell_pairs given[4], tapered, crossed;
    ht_cells window;
    for (int i = 0; i < 4 * HT_CELL_AREA; i++)
        fill(&random, given[i % 4].at[i / 4], 2, -1, 1);
    fill(&random, window.at, HT_CELL_AREA, 0, 1);
    FOR_EACH_ISA(isa) {
        const ht_spectrum_kernel_table *kernels = HT_SELECT_KERNELS(ht_spectrum_kernels, isa);
        ht_cell_pairs blended = given[0], linear = given[0], gaussian = given[0];
        double taper_squares = kernels->taper(given, &window, &tapered);
        double blend_squares = kernels->blend(&blended, 0.75F, &given[1], 2);
        kernels->cross(given, given + 2, 2, &crossed);
        kernels->kernel_values(&linear, 4, -3.5F, false);
        kernels->kernel_values(&gaussian, 4, -3.5F, true);
        for (int i = 0; i < HT_CELL_AREA; i++) {
            double complex a = value(&given[0], i), b = value(&given[1], i);
            double complex cross = a * conj(value(&given[2], i)) + b * conj(value(&given[3], i));
            assert_close(cabs(value(&tapered, i) - a * window.at[i]), 0, 1e-6);
            assert_close(cabs(value(&blended, i) - 0.75 * a - 2 * b), 0, 1e-6);
            assert_close(cabs(value(&crossed, i) - cross), 0, 1e-6);
            assert_close(cabs(value(&linear, i) - 4 * creal(a) + 3.5), 0, 1e-6);
            assert_close(cabs(value(&gaussian, i) - exp(4 * creal(a) - 3.5)), 0, 1e-5);
            taper_squares -= pow(cabs(a * window.at[i]), 2);
            blend_squares -= pow(cabs(0.75 * a + 2 * b), 2);
        }
        assert_close(taper_squares, 0, 0.01);
        assert_close(blend_squares, 0, 0.05);
    }
}

static double complex gradient(const ht_patch *patch, int i) {
    int row = i / SIDE, column = i % SIDE;
    if (MIN(row, column) == 0 || MAX(row, column) == SIDE - 1)
        return 0;
    return (at(patch, row, column + 1) - at(patch, row, column - 1)) / 2 +
           I * (at(patch, row + 1, column) - at(patch, row - 1, column)) / 2;
}

/* A cell's mean gradient size, or with a direction from 0 to 5 its mean vote for that one. */
static double pooled(const ht_patch *patch, int cell, int direction) {
    double sum = 0;
    for (int k = 0; k < 4; k++) {
        double complex slope =
            2 * gradient(patch, (cell / CELLS * 2 + k / 2) * SIDE + cell % CELLS * 2 + k % 2);
        double vote = (fabs(cos(carg(slope) - direction * M_PI / 6)) - 0.7) / 0.3;
        sum += cabs(slope) * (direction < 0 ? 1 : MAX(vote, 0));
    }
    return sum / 4;
}

static void channels_are_normalised_votes_for_directions(G_GNUC_UNUSED void **state) {
    ht_random random = ht_random_stream(5, 0);
    ht_picture picture;
    const ht_patch *grey = &picture.plane[0];
    fill(&random, picture.plane[0].at, AREA, 0, 255);
    for (int direction = 0; direction < 6; direction++) {
        double votes[HT_CELL_AREA] = {0}, mean = 0;
        for (int i = CELLS; i < HT_CELL_AREA - CELLS; i++) {
            double around = pooled(grey, i - 1, -1) + pooled(grey, i + 1, -1) +
                            pooled(grey, i - CELLS, -1) + pooled(grey, i + CELLS, -1);
            votes[i] = pooled(grey, i, direction) / (pooled(grey, i, -1) / 2 + around / 8 + 6);
            mean += votes[i] / HT_CELL_AREA;
        }
        FOR_EACH_ISA(isa) {
            ht_channels channels;
            HT_SELECT_KERNELS(ht_channel_kernels, isa)->describe(&picture, 1, &channels);
            for (int i = 0; i < HT_CELL_AREA; i++)
                assert_close(channels.pair[direction / 2].at[i][direction % 2], votes[i] - mean,
                             1e-4);
        }
    }
}

static void random_weights(ht_random *random, ht_patch *weight) {
    *weight = (ht_patch){0};
    for (int row = 1; row < SIDE - 1; row++)
        fill(random, weight->at + row * SIDE + 1, SIDE - 2, 0, 1);
}

static void alignment_sums_the_normal_equations(G_GNUC_UNUSED void **state) {
    ht_random random = ht_random_stream(6, 0);
    ht_patch seen, model, figure, weight;
    fill(&random, seen.at, AREA, 0, 1);
    fill(&random, model.at, AREA, 0, 1);
    fill(&random, figure.at, AREA, 0, 1);
    random_weights(&random, &weight);
    ht_normal_equations plain = {0};
    double edges[3] = {0};
    for (int i = 0; i < AREA; i++) {
        int row = i / SIDE, column = i % SIDE;
        double complex slope = gradient(&model, i), other = gradient(&seen, i);
        double complex radial = conj(column / 31.5 - 1 + I * (row / 31.5 - 1)) * slope;
        const double terms[] = {-creal(slope),  -cimag(slope), -creal(radial),
                                -cimag(radial), figure.at[i],  seen.at[i] - model.at[i]};
        for (int k = 0; k < (HT_UNKNOWNS + 1) * HT_UNKNOWNS; k++)
            if (k % HT_UNKNOWNS <= k / HT_UNKNOWNS)
                plain.at[k / HT_UNKNOWNS][k % HT_UNKNOWNS] +=
                    weight.at[i] * terms[k / HT_UNKNOWNS] * terms[k % HT_UNKNOWNS];
        edges[0] += weight.at[i] * creal(other) * creal(other);
        edges[1] += weight.at[i] * cimag(slope) * cimag(slope);
        edges[2] += weight.at[i] * cimag(slope * other) / 2;
    }
    FOR_EACH_ISA(isa) {
        const ht_alignment_kernel_table *kernels = HT_SELECT_KERNELS(ht_alignment_kernels, isa);
        ht_normal_equations equations = {0};
        kernels->accumulate(&seen, &model, &figure, &weight, &equations);
        for (int row = 0; row <= HT_UNKNOWNS; row++)
            for (int column = 0; column < HT_UNKNOWNS; column++)
                assert_close(equations.at[row][column], plain.at[row][column], 0.01);
        ht_edge_sums sums = {0};
        kernels->compare_edges(&seen, &model, &weight, &sums);
        assert_close(sums.first.across, edges[0], 0.01);
        assert_close(sums.second.down, edges[1], 0.01);
        assert_close(sums.between.mixed, edges[2], 0.01);
    }
}

static double radius_at(int i) {
    int row = i / SIDE, column = i % SIDE;
    return hypot(row - 31.5, column - 31.5);
}

/* A disc of level 200 and radius 14, with a soft edge, in front of an even background. */
static void draw_disc(double gain, double background, ht_patch *patch) {
    for (int i = 0; i < AREA; i++) {
        double cover = CLAMP(14.5 - radius_at(i), 0, 1);
        patch->at[i] = (float)(gain * (cover * 200 + (1 - cover) * background));
    }
}

static void layers_learn_a_disc_and_lay_it_on_a_new_background(G_GNUC_UNUSED void **state) {
    FOR_EACH_ISA(isa) {
        const ht_layer_kernel_table *kernels = HT_SELECT_KERNELS(ht_layer_kernels, isa);
        const ht_alignment_kernel_table *aligner = HT_SELECT_KERNELS(ht_alignment_kernels, isa);
        static ht_layers layers;
        static ht_shot shot;
        layers = (ht_layers){.planes = 1};
        draw_disc(1, 60, &layers.look.plane[0]);
        ht_layers_guess(&layers, 3, 4); /* too small a guess */
        kernels->derive(&layers);
        for (int lesson = 0; lesson < 60; lesson++) {
            double background = 20 + lesson * 37 % 100;
            draw_disc(1.1, background, &shot.seen.plane[0]);
            for (int i = 0; i < AREA; i++)
                shot.scene.plane[0].at[i] = (float)background;
            kernels->compare_scene(&layers, 1.1F, &shot);
            kernels->look_behind(&layers, true, &shot);
            kernels->learn(&layers, &shot, (ht_lesson){1.1F, 1, 0.2F, 0});
            kernels->derive(&layers);
        }
        ht_picture model;
        ht_patch misfit, weight;
        aligner->compose(&layers, &shot, 1.1F, &model, &misfit);
        double mean_misfit = aligner->weigh(&layers.support, &misfit, 10, &weight);
        assert_close(mean_misfit, 0, 1);
        for (int i = 0; i < AREA; i++) {
            assert_close(model.plane[0].at[i], shot.seen.plane[0].at[i], 6);
            assert_close(weight.at[i], layers.support.at[i] / pow(1 + misfit.at[i] / 10, 2), 1e-5);
            if (fabs(radius_at(i) - 14) > 3)
                assert_close(layers.see_through.at[i], radius_at(i) > 14, 0.03);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shrinking_averages_squares),
        cmocka_unit_test(sampling_is_bilinear),
        cmocka_unit_test(blurring_is_binomial),
        cmocka_unit_test(spectra_follow_complex_arithmetic),
        cmocka_unit_test(channels_are_normalised_votes_for_directions),
        cmocka_unit_test(alignment_sums_the_normal_equations),
        cmocka_unit_test(layers_learn_a_disc_and_lay_it_on_a_new_background),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
