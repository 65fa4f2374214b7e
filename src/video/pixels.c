/* Common layouts are unpacked where they lie by a vector kernel; the rest first become whole
 * numbers, a line at a time. Subsampled colour and Bayer mosaics are interpolated bilinearly. */
#include "video/pixels.h"

#include "video/resample.h"

#include <math.h>
#include <string.h>

static bool is_chroma(const ht_pixel_layout *layout, int component) {
    return layout->family == HT_PIXELS_YUV && component > 0;
}

/* Studio range, 16 to 235, is expanded, so that one scene reads the same in every format. */
static ht_sample_code find_levels(const ht_pixel_layout *layout, int component) {
    int bits = layout->components[component].bits;
    bool chroma = is_chroma(layout, component);
    double eight_bit_step = ldexp(1, bits - 8);
    double span = layout->studio_range ? (chroma ? 224 : 219) * eight_bit_step : ldexp(1, bits) - 1;
    double zero = (chroma ? 128 : layout->studio_range ? 16 : 0) * eight_bit_step;
    float gain = (float)(255 / span);
    return (ht_sample_code){.unit_bytes = 4,
                            .mask = (1 << bits) - 1,
                            .gain = layout->zero_is_white ? -gain : gain,
                            .offset = layout->zero_is_white ? 255 : (float)-zero * gain,
                            .lowest = chroma ? -128 : 0,
                            .highest = chroma ? 128 : 255};
}

void ht_pixel_reader_init(ht_pixel_reader *reader, const ht_pixel_layout *layout, ht_isa isa) {
    *reader = (ht_pixel_reader){HT_SELECT_KERNELS(ht_region_kernel_table, isa), .layout = *layout};
    for (int i = 0; i < 3 && layout->components[i].bits; i++) {
        const ht_component *component = &layout->components[i];
        int shift = component->offset_bits % component->step_bits;
        reader->codes[i] = find_levels(layout, i);
        reader->is_regular[i] = layout->little_endian && component->step_bits <= 32 &&
                                component->bits >= 8 &&
                                shift + component->bits <= component->step_bits;
        if (reader->is_regular[i]) {
            reader->codes[i].unit_bytes = component->step_bits / 8;
            reader->codes[i].shift = shift;
        }
    }
}

void ht_pixel_reader_clear(ht_pixel_reader *reader) {
    ht_image *scratch[] = {&reader->line, &reader->edge, &reader->samples, &reader->widened,
                           &reader->rgb};
    for (size_t i = 0; i < G_N_ELEMENTS(scratch); i++)
        ht_image_clear(scratch[i]);
}

void ht_pixel_reader_stretch(ht_pixel_reader *reader, float gain, float offset) {
    for (int i = 0; i < 3; i++) {
        ht_sample_code *code = &reader->codes[i];
        code->gain *= gain;
        code->offset = code->offset * gain + (is_chroma(&reader->layout, i) ? 0 : offset);
    }
}

static uint64_t bits_from(const uint8_t *row, int64_t bit) {
    uint64_t word;
    memcpy(&word, row + bit / 8, sizeof word);
    return GUINT64_FROM_BE(word) << bit % 8;
}

/* The kernel masks off what stands above each value. */
static void read_plain_line(const ht_pixel_layout *layout, const ht_stored_picture *picture,
                            int index, ht_rect line, uint32_t *values) {
    const ht_component component = layout->components[index];
    const uint8_t *row = picture->data[component.plane] + line.y * picture->stride[component.plane];
    const int step = component.step_bits, spare = 64 - component.bits;
    int64_t bit = component.offset_bits + (int64_t)line.x * step;
    int x = 0;
    for (; layout->little_endian && x < line.width; x++, bit += step)
        values[x] = row[bit / 8] | (uint32_t)row[bit / 8 + 1] << 8;
    for (; step <= 16 && x + 4 <= line.width; x += 4, bit += 4 * (int64_t)step) {
        uint64_t four = bits_from(row, bit);
        for (int i = 0; i < 4; i++)
            values[x + i] = (uint32_t)(four >> (spare - i * step));
    }
    for (; x < line.width; x++, bit += step)
        values[x] = (uint32_t)(bits_from(row, bit) >> spare);
}

/* Fills a plane of `target` with the samples from (x, y) on, counted in the component's own grid.
 */
static void read_samples(ht_pixel_reader *reader, ht_rows rows, int index, int x, int y,
                         const ht_image *target, int plane) {
    const ht_pixel_layout *layout = &reader->layout;
    const ht_component *component = &layout->components[index];
    const ht_sample_code *code = &reader->codes[index];
    const ht_stored_picture *picture = rows.picture;
    int top = rows.first + y * rows.step;
    if (picture->fetch)
        picture->fetch(picture, component->plane, top, (target->height - 1) * rows.step + 1);
    if (reader->is_regular[index]) {
        ptrdiff_t stride = picture->stride[component->plane];
        ptrdiff_t unit = x + component->offset_bits / component->step_bits;
        reader->kernels->unpack(picture->data[component->plane] + top * stride +
                                    unit * code->unit_bytes,
                                stride * rows.step, code, target, plane);
        return;
    }
    ht_image_shape(&reader->line, target->width, 1, 1);
    uint32_t *values = (uint32_t *)reader->line.plane[0];
    for (int row = 0; row < target->height; row++) {
        ht_rect line = {x, top + row * rows.step, target->width, 1};
        (layout->read_line ? layout->read_line : read_plain_line)(layout, picture, index, line,
                                                                  values);
        ht_image one_row = {target->width, 1, 1, .plane = {ht_image_row(target, plane, row)}};
        reader->kernels->unpack((const uint8_t *)values, 0, code, &one_row, 0);
    }
}

/* Reads into `reader->samples` a region that may reach past the edges of the component's grid. */
static void read_with_margin(ht_pixel_reader *reader, ht_rows rows, int index, ht_rect region) {
    const ht_pixel_layout *layout = &reader->layout;
    int width = ((layout->width - 1) >> layout->chroma_shift_x) + 1;
    int height = ((layout->height - 1) >> layout->chroma_shift_y) + 1;
    ht_rect held = ht_rect_clamp(region, width, ht_rows_count(rows, height));
    bool inside = ht_rect_equal(held, region);
    ht_image *target = inside ? &reader->samples : &reader->edge;
    ht_image_shape(target, held.width, held.height, 1);
    read_samples(reader, rows, index, held.x, held.y, target, 0);
    /* In a mosaic, the nearest sample of the same colour is one further in. */
    if (!inside)
        ht_image_extend(target, held, region, layout->family != HT_PIXELS_YUV, &reader->samples);
}

static void read_chroma(ht_pixel_reader *reader, ht_rows rows, ht_rect area, const ht_image *image,
                        int plane) {
    const ht_pixel_layout *layout = &reader->layout;
    float step_x = 1 / (float)(1 << layout->chroma_shift_x);
    float step_y = 1 / (float)(1 << layout->chroma_shift_y);
    if (step_x == 1 && step_y == 1) {
        read_samples(reader, rows, plane, area.x, area.y, image, plane);
        return;
    }
    float x = ((float)area.x - layout->chroma_x) * step_x;
    float y = ((float)area.y - layout->chroma_y) * step_y;
    ht_rect region = {(int)floorf(x), (int)floorf(y), (int)((float)area.width * step_x) + 3,
                      (int)((float)area.height * step_y) + 3};
    read_with_margin(reader, rows, plane, region);
    ht_image_shape(&reader->widened, area.width, region.height, 1);
    if (layout->chroma_shift_x == 1)
        reader->kernels->double_width(&reader->samples, x - floorf(x), &reader->widened, 0);
    else
        ht_image_resample_columns(&reader->samples, x - floorf(x), step_x, &reader->widened, 0);
    reader->kernels->resample_rows(&reader->widened, y - floorf(y), step_y, image, plane);
}

static void read_mosaic(ht_pixel_reader *reader, ht_rows rows, ht_rect area) {
    read_with_margin(reader, rows, 0,
                     (ht_rect){area.x - 1, area.y - 1, area.width + 2, area.height + 2});
}

static void read_rgb(ht_pixel_reader *reader, ht_rows rows, ht_rect area) {
    ht_image_shape(&reader->rgb, area.width, area.height, 3);
    if (reader->layout.family == HT_PIXELS_RGB) {
        for (int index = 0; index < 3; index++)
            read_samples(reader, rows, index, area.x, area.y, &reader->rgb, index);
        return;
    }
    read_mosaic(reader, rows, area);
    reader->kernels->demosaic(&reader->samples, (reader->layout.red_column + area.x) % 2,
                              (reader->layout.red_row + area.y) % 2, &reader->rgb);
}

void ht_pixels_read(ht_pixel_reader *reader, ht_rows rows, ht_rect area, int planes,
                    ht_image *image) {
    ht_pixel_family family = reader->layout.family;
    ht_image_shape(image, area.width, area.height, planes);
    if (family == HT_PIXELS_RGB || family == HT_PIXELS_BAYER) {
        read_rgb(reader, rows, area);
        reader->kernels->from_rgb(&reader->rgb, image);
        return;
    }
    if (family == HT_PIXELS_MOSAIC) {
        read_mosaic(reader, rows, area);
        reader->kernels->blur_mosaic(&reader->samples, image);
    } else {
        read_samples(reader, rows, 0, area.x, area.y, image, 0);
    }
    for (int plane = 1; plane < planes; plane++) {
        if (family == HT_PIXELS_YUV)
            read_chroma(reader, rows, area, image, plane);
        else
            memset(image->plane[plane], 0, sizeof(float) * (size_t)image->stride * area.height);
    }
}

void ht_pixels_sample(ht_pixel_reader *reader, ht_rows rows, int component, ht_rect area,
                      ht_image *image) {
    ht_image_shape(image, area.width, area.height, 1);
    read_samples(reader, rows, component, area.x, area.y, image, 0);
}
