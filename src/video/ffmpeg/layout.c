/* FFmpeg's description of a pixel format says where each component lies. Layouts that the vector
 * kernels cannot unpack go through FFmpeg's generic line reader. */
#include "video/ffmpeg/layout.h"

#include <math.h>

enum {
    FLOAT_AS_INTEGER_BITS = 24
};

typedef struct {
    ht_stored_picture picture;
    AVFrame *frame;
} decoded_picture;

/* The description, with the components that we read first. */
static AVPixFmtDescriptor describe(enum AVPixelFormat pixel_format) {
    AVPixFmtDescriptor format = *av_pix_fmt_desc_get(pixel_format);
    if (format.flags & AV_PIX_FMT_FLAG_BAYER) /* the mosaic is read as a grey picture */
        format.comp[0].depth = 8 * format.comp[0].step;
    if (format.flags & AV_PIX_FMT_FLAG_PAL)
        format.comp[1] = format.comp[2] = format.comp[0];
    if (pixel_format == AV_PIX_FMT_XYZ12LE || pixel_format == AV_PIX_FMT_XYZ12BE) {
        format.comp[0] = format.comp[1];
        format.nb_components = 1;
    }
    if (pixel_format == AV_PIX_FMT_RGB8) { /* FFmpeg 5 describes it wrongly */
        format.comp[0] = (AVComponentDescriptor){.step = 1, .shift = 5, .depth = 3};
        format.comp[1] = (AVComponentDescriptor){.step = 1, .shift = 2, .depth = 3};
        format.comp[2] = (AVComponentDescriptor){.step = 1, .shift = 0, .depth = 2};
    }
    return format;
}

static void read_line(const ht_pixel_layout *layout, const ht_stored_picture *picture,
                      int component, ht_rect line, uint32_t *values) {
    AVPixFmtDescriptor format = describe(layout->format);
    const uint8_t *data[HT_STORED_PLANES];
    int strides[HT_STORED_PLANES];
    for (int plane = 0; plane < HT_STORED_PLANES; plane++) {
        data[plane] = picture->data[plane];
        strides[plane] = (int)picture->stride[plane];
    }
    av_read_image_line2(values, data, strides, &format, line.x, line.y, component, line.width, 0,
                        sizeof *values);
    for (int x = 0; format.flags & AV_PIX_FMT_FLAG_PAL && x < line.width; x++)
        values[x] = ((const uint32_t *)data[1])[values[x]] >> (16 - 8 * component);
    for (int x = 0; format.flags & AV_PIX_FMT_FLAG_FLOAT && x < line.width; x++) {
        float value;
        memcpy(&value, &values[x], sizeof value);
        values[x] = (uint32_t)(fminf(fmaxf(value, 0), 1) * ((1 << FLOAT_AS_INTEGER_BITS) - 1));
    }
}

static ht_pixel_family find_family(const AVPixFmtDescriptor *format) {
    if (format->flags & AV_PIX_FMT_FLAG_BAYER)
        return HT_PIXELS_BAYER;
    if (format->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL))
        return HT_PIXELS_RGB;
    return format->nb_components < 3 ? HT_PIXELS_GREY : HT_PIXELS_YUV;
}

/* Unstated siting is taken as MPEG's: level with the left column, between the rows. */
static void site_chroma(ht_pixel_layout *layout, enum AVChromaLocation location) {
    float columns = (float)(1 << layout->chroma_shift_x) - 1;
    float rows = (float)(1 << layout->chroma_shift_y) - 1;
    bool centred = location == AVCHROMA_LOC_CENTER || location == AVCHROMA_LOC_TOP ||
                   location == AVCHROMA_LOC_BOTTOM;
    bool top = location == AVCHROMA_LOC_TOPLEFT || location == AVCHROMA_LOC_TOP;
    bool bottom = location == AVCHROMA_LOC_BOTTOMLEFT || location == AVCHROMA_LOC_BOTTOM;
    layout->chroma_x = centred ? columns / 2 : 0;
    layout->chroma_y = top ? 0 : bottom ? rows : rows / 2;
}

static bool is_readable(enum AVPixelFormat pixel_format) {
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(pixel_format);
    return format && !(format->flags & AV_PIX_FMT_FLAG_HWACCEL) &&
           pixel_format != AV_PIX_FMT_UYYVYY411 &&
           (format->flags & AV_PIX_FMT_FLAG_FLOAT ? format->comp[0].depth == 32
                                                  : format->comp[0].depth <= 16);
}

bool ht_ffmpeg_layout(const AVFrame *picture, ht_pixel_layout *layout) {
    if (!is_readable(picture->format))
        return false;
    AVPixFmtDescriptor format = describe(picture->format);
    const uint64_t irregular = AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_PAL |
                               AV_PIX_FMT_FLAG_BITSTREAM | AV_PIX_FMT_FLAG_FLOAT;
    *layout = (ht_pixel_layout){picture->width,
                                picture->height,
                                find_family(&format),
                                .little_endian = !(format.flags & irregular),
                                .zero_is_white = picture->format == AV_PIX_FMT_MONOWHITE,
                                .chroma_shift_x = format.log2_chroma_w,
                                .chroma_shift_y = format.log2_chroma_h,
                                .read_line = read_line,
                                .format = picture->format};
    layout->studio_range = layout->family == HT_PIXELS_YUV &&
                           picture->color_range != AVCOL_RANGE_JPEG &&
                           !g_str_has_prefix(format.name, "yuvj");
    bool has_three = layout->family == HT_PIXELS_YUV || layout->family == HT_PIXELS_RGB;
    for (int i = 0; i < (has_three ? 3 : 1); i++) {
        const AVComponentDescriptor *stored = &format.comp[i];
        int bits = format.flags & AV_PIX_FMT_FLAG_FLOAT ? FLOAT_AS_INTEGER_BITS : stored->depth;
        layout->components[i] = (ht_component){stored->plane, bits, 8 * stored->step,
                                               8 * stored->offset + stored->shift};
    }
    if (layout->family == HT_PIXELS_BAYER) { /* the name spells the tile, as in bayer_grbg8 */
        int red = (int)strcspn(format.name + strlen("bayer_"), "r");
        layout->red_column = red % 2;
        layout->red_row = red / 2;
    }
    site_chroma(layout, picture->chroma_location);
    return true;
}

static void free_decoded(ht_stored_picture *picture) {
    av_frame_free(&((decoded_picture *)picture)->frame);
    g_free(picture);
}

ht_stored_picture *ht_ffmpeg_store(AVFrame *picture) {
    decoded_picture *made = g_new(decoded_picture, 1);
    *made = (decoded_picture){{.free = free_decoded}, picture};
    for (int plane = 0; plane < HT_STORED_PLANES; plane++) {
        made->picture.data[plane] = picture->data[plane];
        made->picture.stride[plane] = picture->linesize[plane];
    }
    return &made->picture;
}
