/* FFmpeg's description of the pixel format says where each component lies. Common layouts are
 * unpacked in place by a vector kernel; the rest first go through FFmpeg's generic line reader.
 * Subsampled colour and Bayer mosaics are interpolated bilinearly. */
#include "video/ffmpeg/pixels.h"

#include "video/ffmpeg/resample.h"

#include <math.h>

enum {
    FLOAT_AS_INTEGER_BITS = 24
};

static bool has_flag(const ht_pixel_reader *reader, uint64_t flags) {
    return reader->format.flags & flags;
}

/* Studio range, 16 to 235, is expanded, so that one scene reads the same in every format. */
static void set_levels(ht_sample_code *code, int bits, bool is_chroma, bool studio_range) {
    double eight_bit_step = ldexp(1, bits - 8);
    double span = studio_range ? (is_chroma ? 224 : 219) * eight_bit_step : ldexp(1, bits) - 1;
    double zero = (is_chroma ? 128 : studio_range ? 16 : 0) * eight_bit_step;
    code->mask = (1 << bits) - 1;
    code->gain = (float)(255 / span);
    code->offset = (float)-zero * code->gain;
    code->lowest = is_chroma ? -128 : 0;
    code->highest = is_chroma ? 128 : 255;
}

static void describe_component(ht_pixel_reader *reader, int slot, int index, bool studio_range) {
    bool has_palette = has_flag(reader, AV_PIX_FMT_FLAG_PAL);
    const AVComponentDescriptor *stored = &reader->format.comp[has_palette ? 0 : index];
    ht_component *component = &reader->components[slot];
    int bits = has_flag(reader, AV_PIX_FMT_FLAG_FLOAT) ? FLOAT_AS_INTEGER_BITS : stored->depth;
    int shift = stored->shift + 8 * (stored->offset % stored->step);
    component->index = index;
    component->is_regular =
        G_BYTE_ORDER == G_LITTLE_ENDIAN && stored->step <= 4 && bits >= 8 &&
        shift + bits <= 8 * stored->step &&
        !has_flag(reader, AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM |
                              AV_PIX_FMT_FLAG_FLOAT);
    component->unit_offset_bytes = stored->offset / stored->step * stored->step;
    component->code.unit_bytes = component->is_regular ? stored->step : 4;
    component->code.shift = component->is_regular ? shift : 0;
    set_levels(&component->code, bits, reader->family == HT_PIXELS_YUV && slot > 0, studio_range);
}

/* Unstated siting is taken as MPEG's: level with the left column, between the rows. */
static void site_chroma(ht_pixel_reader *reader, enum AVChromaLocation location) {
    float columns = (float)(1 << reader->format.log2_chroma_w) - 1;
    float rows = (float)(1 << reader->format.log2_chroma_h) - 1;
    bool centred = location == AVCHROMA_LOC_CENTER || location == AVCHROMA_LOC_TOP ||
                   location == AVCHROMA_LOC_BOTTOM;
    bool top = location == AVCHROMA_LOC_TOPLEFT || location == AVCHROMA_LOC_TOP;
    bool bottom = location == AVCHROMA_LOC_BOTTOMLEFT || location == AVCHROMA_LOC_BOTTOM;
    reader->chroma_x = centred ? columns / 2 : 0;
    reader->chroma_y = top ? 0 : bottom ? rows : rows / 2;
}

/* The name spells the 2 x 2 tile, as in bayer_grbg8. The mosaic itself is read as a grey picture.
 */
static void describe_mosaic(ht_pixel_reader *reader) {
    const char *tile = reader->format.name + strlen("bayer_");
    int red = (int)strcspn(tile, "r");
    reader->red_column = red % 2;
    reader->red_row = red / 2;
    reader->format.comp[0].depth = 8 * reader->format.comp[0].step;
}

static ht_pixel_family find_family(const ht_pixel_reader *reader, bool is_xyz) {
    if (has_flag(reader, AV_PIX_FMT_FLAG_BAYER))
        return HT_PIXELS_BAYER;
    if (has_flag(reader, AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL))
        return HT_PIXELS_RGB;
    return reader->format.nb_components < 3 || is_xyz ? HT_PIXELS_GREY : HT_PIXELS_YUV;
}

bool ht_pixel_reader_init(ht_pixel_reader *reader, const AVFrame *picture, ht_isa isa) {
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(picture->format);
    *reader = (ht_pixel_reader){.kernels = HT_SELECT_KERNELS(ht_region_kernel_table, isa)};
    if (!format || format->flags & AV_PIX_FMT_FLAG_HWACCEL ||
        picture->format == AV_PIX_FMT_UYYVYY411 ||
        (format->flags & AV_PIX_FMT_FLAG_FLOAT ? format->comp[0].depth != 32
                                               : format->comp[0].depth > 16))
        return false;
    reader->format = *format;
    bool is_xyz = g_str_has_prefix(format->name, "xyz");
    reader->family = find_family(reader, is_xyz);
    if (reader->family == HT_PIXELS_BAYER)
        describe_mosaic(reader);
    if (picture->format == AV_PIX_FMT_RGB8) { /* FFmpeg 5 describes it wrongly */
        reader->format.comp[0] = (AVComponentDescriptor){.step = 1, .shift = 5, .depth = 3};
        reader->format.comp[1] = (AVComponentDescriptor){.step = 1, .shift = 2, .depth = 3};
        reader->format.comp[2] = (AVComponentDescriptor){.step = 1, .shift = 0, .depth = 2};
    }
    bool studio_range = reader->family == HT_PIXELS_YUV &&
                        picture->color_range != AVCOL_RANGE_JPEG &&
                        !g_str_has_prefix(format->name, "yuvj");
    bool has_three = reader->family == HT_PIXELS_YUV || reader->family == HT_PIXELS_RGB;
    for (int slot = 0; slot < (has_three ? 3 : 1); slot++)
        describe_component(reader, slot, is_xyz ? 1 : slot, studio_range);
    if (picture->format == AV_PIX_FMT_MONOWHITE) {
        reader->components[0].code.gain = -255;
        reader->components[0].code.offset = 255;
    }
    site_chroma(reader, picture->chroma_location);
    return true;
}

void ht_pixel_reader_clear(ht_pixel_reader *reader) {
    ht_image *scratch[] = {&reader->line, &reader->edge, &reader->samples, &reader->widened,
                           &reader->rgb};
    for (size_t i = 0; i < G_N_ELEMENTS(scratch); i++)
        ht_image_clear(scratch[i]);
}

static void read_irregular_line(const ht_pixel_reader *reader, const AVFrame *picture, int index,
                                ht_rect line, uint32_t *values) {
    bool has_palette = has_flag(reader, AV_PIX_FMT_FLAG_PAL);
    av_read_image_line2(values, (const uint8_t **)picture->data, picture->linesize, &reader->format,
                        line.x, line.y, has_palette ? 0 : index, line.width, 0, sizeof *values);
    for (int x = 0; has_palette && x < line.width; x++)
        values[x] = ((const uint32_t *)picture->data[1])[values[x]] >> (16 - 8 * index);
    for (int x = 0; has_flag(reader, AV_PIX_FMT_FLAG_FLOAT) && x < line.width; x++) {
        float value;
        memcpy(&value, &values[x], sizeof value);
        values[x] = (uint32_t)(fminf(fmaxf(value, 0), 1) * ((1 << FLOAT_AS_INTEGER_BITS) - 1));
    }
}

/* Fills a plane of `target` with the samples from (x, y) on, counted in the component's own grid.
 */
static void read_samples(ht_pixel_reader *reader, const AVFrame *picture, int slot, int x, int y,
                         const ht_image *target, int plane) {
    const ht_component *component = &reader->components[slot];
    if (component->is_regular) {
        int stored_plane = reader->format.comp[component->index].plane;
        ptrdiff_t stride = picture->linesize[stored_plane];
        reader->kernels->unpack(picture->data[stored_plane] + y * stride +
                                    x * component->code.unit_bytes + component->unit_offset_bytes,
                                stride, &component->code, target, plane);
        return;
    }
    ht_image_shape(&reader->line, target->width, 1, 1);
    uint32_t *values = (uint32_t *)reader->line.plane[0];
    for (int row = 0; row < target->height; row++) {
        read_irregular_line(reader, picture, component->index,
                            (ht_rect){x, y + row, target->width, 1}, values);
        ht_image one_row = {target->width, 1, 1, .plane = {ht_image_row(target, plane, row)}};
        reader->kernels->unpack((const uint8_t *)values, 0, &component->code, &one_row, 0);
    }
}

/* Reads into `reader->samples` a region that may reach past the edges of the component's grid. */
static void read_with_margin(ht_pixel_reader *reader, const AVFrame *picture, int slot,
                             ht_rect region) {
    ht_rect held =
        ht_rect_clamp(region, AV_CEIL_RSHIFT(picture->width, reader->format.log2_chroma_w),
                      AV_CEIL_RSHIFT(picture->height, reader->format.log2_chroma_h));
    bool inside = ht_rect_equal(held, region);
    ht_image *target = inside ? &reader->samples : &reader->edge;
    ht_image_shape(target, held.width, held.height, 1);
    read_samples(reader, picture, slot, held.x, held.y, target, 0);
    /* In a mosaic, the nearest sample of the same colour is one further in. */
    if (!inside)
        ht_image_extend(target, held, region, reader->family == HT_PIXELS_BAYER, &reader->samples);
}

static void read_chroma(ht_pixel_reader *reader, const AVFrame *picture, ht_rect area,
                        const ht_image *image, int plane) {
    float step_x = 1 / (float)(1 << reader->format.log2_chroma_w);
    float step_y = 1 / (float)(1 << reader->format.log2_chroma_h);
    if (step_x == 1 && step_y == 1) {
        read_samples(reader, picture, plane, area.x, area.y, image, plane);
        return;
    }
    float x = ((float)area.x - reader->chroma_x) * step_x;
    float y = ((float)area.y - reader->chroma_y) * step_y;
    ht_rect region = {(int)floorf(x), (int)floorf(y), (int)((float)area.width * step_x) + 3,
                      (int)((float)area.height * step_y) + 3};
    read_with_margin(reader, picture, plane, region);
    ht_image_shape(&reader->widened, area.width, region.height, 1);
    if (reader->format.log2_chroma_w == 1)
        reader->kernels->double_width(&reader->samples, x - floorf(x), &reader->widened, 0);
    else
        ht_image_resample_columns(&reader->samples, x - floorf(x), step_x, &reader->widened, 0);
    reader->kernels->resample_rows(&reader->widened, y - floorf(y), step_y, image, plane);
}

static void read_rgb(ht_pixel_reader *reader, const AVFrame *picture, ht_rect area) {
    ht_image_shape(&reader->rgb, area.width, area.height, 3);
    if (reader->family == HT_PIXELS_RGB) {
        for (int slot = 0; slot < 3; slot++)
            read_samples(reader, picture, slot, area.x, area.y, &reader->rgb, slot);
        return;
    }
    read_with_margin(reader, picture, 0,
                     (ht_rect){area.x - 1, area.y - 1, area.width + 2, area.height + 2});
    reader->kernels->demosaic(&reader->samples, (reader->red_column + area.x) % 2,
                              (reader->red_row + area.y) % 2, &reader->rgb);
}

void ht_pixels_read(ht_pixel_reader *reader, const AVFrame *picture, ht_rect area, int planes,
                    ht_image *image) {
    ht_image_shape(image, area.width, area.height, planes);
    if (reader->family == HT_PIXELS_RGB || reader->family == HT_PIXELS_BAYER) {
        read_rgb(reader, picture, area);
        reader->kernels->from_rgb(&reader->rgb, image);
        return;
    }
    read_samples(reader, picture, 0, area.x, area.y, image, 0);
    for (int plane = 1; plane < planes; plane++) {
        if (reader->family == HT_PIXELS_YUV)
            read_chroma(reader, picture, area, image, plane);
        else
            memset(image->plane[plane], 0, sizeof(float) * (size_t)image->stride * area.height);
    }
}
