#include "clips.h"
#include "video/ffmpeg/layout.h"
#include "video/pixels.h"

#include <libavutil/imgutils.h>
#include <math.h>

enum {
    WIDTH = 72,
    HEIGHT = 24,
};

static AVFrame picture_over(const uint8_t *bytes, enum AVPixelFormat format) {
    AVFrame picture = {.width = WIDTH, .height = HEIGHT, .format = format};
    assert_true(
        av_image_fill_arrays(picture.data, picture.linesize, bytes, format, WIDTH, HEIGHT, 1) > 0);
    return picture;
}

/* Reads regions of awkward sizes with every instruction set. `expected` is three whole planes. */
static void check_regions(const AVFrame *picture, const float *expected, int margin,
                          double luma_tolerance, double chroma_tolerance) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_auto(ht_image) image = {0};
    ht_pixel_layout layout;
    assert_true(ht_ffmpeg_layout(picture, &layout));
    g_autoptr(ht_stored_picture) stored = ht_ffmpeg_store(av_frame_clone(picture));
    for (ht_isa isa = 0; isa <= ht_cpu_best_isa(); isa++) {
        ht_pixel_reader reader;
        ht_pixel_reader_init(&reader, &layout, isa);
        ht_rect area = {margin, margin, WIDTH - 2 * margin, HEIGHT - 2 * margin};
        for (int round = 0; round < 12; round++) {
            ht_pixels_read(&reader, ht_all_rows(stored), area, round % 4 == 3 ? 1 : 3, &image);
            for (int i = 0; i < image.planes * area.height * area.width; i++) {
                int x = i % area.width, y = i / area.width % area.height;
                int plane = i / area.width / area.height;
                float got = ht_image_row(&image, plane, y)[x];
                float want = expected[(plane * HEIGHT + area.y + y) * WIDTH + area.x + x];
                if (!(fabsf(got - want) <= (plane ? chroma_tolerance : luma_tolerance)))
                    fail_msg("%s, set %d, plane %d at %d,%d: %g, not %g",
                             av_get_pix_fmt_name(picture->format), isa, plane, area.x + x,
                             area.y + y, got, want);
            }
            area.x = g_rand_int_range(random, margin, WIDTH - margin);
            area.y = g_rand_int_range(random, margin, HEIGHT - margin);
            area.width = g_rand_int_range(random, 1, WIDTH - margin - area.x + 1);
            area.height = g_rand_int_range(random, 1, HEIGHT - margin - area.y + 1);
        }
        ht_pixel_reader_clear(&reader);
    }
}

/* The formats that the ffmpeg program converts both to and from. */
static GStrv convertible_formats(void) {
    g_autofree char *listing = NULL;
    assert_true(g_spawn_command_line_sync("ffmpeg -v error -pix_fmts", &listing, NULL, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(listing, "\n", 0);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "IO") && !strstr(*line, "xyz")) {
            *strchr(*line + 6, ' ') = '\0';
            g_strv_builder_add(names, *line + 6);
        }
    }
    g_strv_builder_add(names, "pal8");
    return g_strv_builder_end(names);
}

static void convert_there_and_back(const char *folder, GStrv formats) {
    g_autoptr(GString) there = g_string_new(NULL), inputs = g_string_new(NULL);
    g_autoptr(GString) back = g_string_new(NULL);
    for (int i = 0; formats[i]; i++) {
        const char *name = formats[i];
        g_string_append_printf(there, " -frames:v 1 -pix_fmt %s -f rawvideo %s", name, name);
        g_string_append_printf(inputs, " -f rawvideo -s %dx%d -pix_fmt %s -i %s", WIDTH, HEIGHT,
                               name, name);
        g_string_append_printf(
            back,
            " -map %d -vf scale=in_range=%s:out_range=pc:flags=bilinear+full_chroma_inp"
            "+accurate_rnd -pix_fmt yuv444p16le -f rawvideo %s.back",
            i, g_str_has_prefix(name, "grayf") ? "pc" : "auto", name);
    }
    /* Brightness is rough and colour is smooth, since the two interpolate colour differently. */
    clip_ffmpeg(folder,
                "-filter_threads 1 -f lavfi -i \"nullsrc=%dx%d,format=yuv444p,"
                "geq='70+mod(X*37+Y*59,110)':'105+X/2':'145-Y'\" %s",
                WIDTH, HEIGHT, there->str);
    clip_ffmpeg(folder, "-filter_threads 1 %s %s", inputs->str, back->str);
}

static void every_format_agrees_with_ffmpeg(void **state) {
    g_auto(GStrv) formats = convertible_formats();
    assert_true(g_strv_length(formats) > 150);
    convert_there_and_back(*state, formats);
    for (char **name = formats; *name; name++) {
        g_autofree char *back_name = g_strconcat(*name, ".back", NULL);
        g_autoptr(GByteArray) bytes = clip_load(*state, *name), back = clip_load(*state, back_name);
        AVFrame picture = picture_over(bytes->data, av_get_pix_fmt(*name));
        float expected[3 * WIDTH * HEIGHT];
        for (int i = 0; i < 3 * WIDTH * HEIGHT; i++)
            expected[i] = (float)((const uint16_t *)back->data)[i] / 256 -
                          (i < WIDTH * HEIGHT ? 0.0f : 128.0f);
        /* FFmpeg widens components of few bits by shifting, so that their white falls short. */
        int bits = av_pix_fmt_desc_get(picture.format)->comp[0].depth;
        double shortfall = bits > 1 && bits < 8 ? 256 >> MAX(bits, 4) : 0;
        check_regions(&picture, expected, 0, 1.1 + shortfall, 2.5 + shortfall);
    }
}

static void sixteen_bits_keep_their_precision(G_GNUC_UNUSED void **state) {
    uint16_t samples[WIDTH * HEIGHT];
    float expected[3 * WIDTH * HEIGHT] = {0};
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        samples[i] = (uint16_t)(i * 7919);
        expected[i] = (float)samples[i] / 257;
    }
    AVFrame picture = picture_over((const uint8_t *)samples, AV_PIX_FMT_GRAY16);
    check_regions(&picture, expected, 0, 1e-4, 0);
}

/* Interpolation gives back a linear ramp exactly, if the samples are taken to lie where they do. */
static void colour_lies_where_it_was_sampled(G_GNUC_UNUSED void **state) {
    const struct {
        enum AVPixelFormat format;
        enum AVChromaLocation location;
        float x, y;
        int columns, rows;
    } cases[] = {{AV_PIX_FMT_YUVJ420P, AVCHROMA_LOC_UNSPECIFIED, 0, 0.5f, 2, 2},
                 {AV_PIX_FMT_YUVJ420P, AVCHROMA_LOC_CENTER, 0.5f, 0.5f, 2, 2},
                 {AV_PIX_FMT_YUVJ420P, AVCHROMA_LOC_TOPLEFT, 0, 0, 2, 2},
                 {AV_PIX_FMT_YUVJ422P, AVCHROMA_LOC_CENTER, 0.5f, 0, 2, 1},
                 {AV_PIX_FMT_YUVJ411P, AVCHROMA_LOC_CENTER, 1.5f, 0, 4, 1}};
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        uint8_t bytes[3 * WIDTH * HEIGHT] = {0};
        float expected[3 * WIDTH * HEIGHT] = {0};
        AVFrame picture = picture_over(bytes, cases[c].format);
        picture.chroma_location = cases[c].location;
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            int x = i % WIDTH, y = i / WIDTH;
            int column = x / cases[c].columns, row = y / cases[c].rows;
            picture.data[1][row * picture.linesize[1] + column] = (uint8_t)(6 * column);
            picture.data[2][row * picture.linesize[2] + column] = (uint8_t)(10 * row);
            expected[WIDTH * HEIGHT + i] = 6 * (x - cases[c].x) / cases[c].columns - 128;
            expected[2 * WIDTH * HEIGHT + i] = 10 * (y - cases[c].y) / cases[c].rows - 128;
        }
        check_regions(&picture, expected, 3, 0, 1e-3);
    }
}

static void mosaics_give_back_their_colours(G_GNUC_UNUSED void **state) {
    const char *const tiles[] = {"rggb", "bggr", "grbg", "gbrg"};
    const char *const depths[] = {"8", "16le", "16be"};
    for (int c = 0; c < 24; c++) {
        const char *tile = tiles[c % 4];
        int depth = c / 4 % 3, slope = c / 12; /* a flat colour is exact up to the very edges */
        uint8_t bytes[2 * WIDTH * HEIGHT] = {0};
        float expected[3 * WIDTH * HEIGHT];
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            int x = i % WIDTH, y = i / WIDTH;
            int red = 20 + 3 * x * slope, green = 200 - (x + y) * slope, blue = 60 + 7 * y * slope;
            char colour = tile[y % 2 * 2 + x % 2];
            bytes[depth == 0 ? i : 2 * i + (depth == 1)] = (uint8_t)(colour == 'r'   ? red
                                                                     : colour == 'g' ? green
                                                                                     : blue);
            double scale = depth == 0 ? 1 : 256.0 / 257;
            double luma = 0.299 * red + 0.587 * green + 0.114 * blue;
            expected[i] = (float)(luma * scale);
            expected[WIDTH * HEIGHT + i] = (float)((blue - luma) / 1.772 * scale);
            expected[2 * WIDTH * HEIGHT + i] = (float)((red - luma) / 1.402 * scale);
        }
        g_autofree char *name = g_strconcat("bayer_", tile, depths[depth], NULL);
        AVFrame picture = picture_over(bytes, av_get_pix_fmt(name));
        check_regions(&picture, expected, slope, 1e-3, 1e-3);
    }
}

static void turning_matches_the_plain_form(G_GNUC_UNUSED void **state) {
    g_auto(ht_image) source = {0}, target = {0};
    for (ht_isa isa = 0; isa <= ht_cpu_best_isa(); isa++) {
        for (int c = 0; c < 8 * 19; c++) {
            bool columns = c & 1, rows = c & 2, swap = c & 4;
            int width = 1 + c / 8 * 2, height = 1 + c / 8 * 7 % 19;
            ht_image_shape(&source, width, height, 1);
            ht_image_shape(&target, swap ? height : width, swap ? width : height, 1);
            for (int i = 0; i < width * height; i++)
                ht_image_row(&source, 0, i / width)[i % width] = (float)i;
            HT_SELECT_KERNELS(ht_region_kernel_table, isa)
                ->turn(&source, columns, rows, swap, &target, 0);
            for (int i = 0; i < width * height; i++) {
                int x = columns ? width - 1 - i % width : i % width;
                int y = rows ? height - 1 - i / width : i / width;
                assert_close(ht_image_row(&target, 0, swap ? x : y)[swap ? y : x], i, 0);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_format_agrees_with_ffmpeg),
        cmocka_unit_test(sixteen_bits_keep_their_precision),
        cmocka_unit_test(colour_lies_where_it_was_sampled),
        cmocka_unit_test(mosaics_give_back_their_colours),
        cmocka_unit_test(turning_matches_the_plain_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
