#include "video/ffmpeg/display.h"

#include "video/ffmpeg/resample.h"

#include <math.h>

/* Nine numbers, of which a stored (x, y) is shown at (m[0] x + m[3] y, m[1] x + m[4] y). */
static const int32_t *find_matrix(const AVStream *stream, const AVFrame *picture) {
    const size_t matrix_bytes = 9 * sizeof(int32_t);
    const AVFrameSideData *own = av_frame_get_side_data(picture, AV_FRAME_DATA_DISPLAYMATRIX);
    if (own && own->size >= matrix_bytes)
        return (const int32_t *)own->data;
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
    const AVPacketSideData *side_data = stream->codecpar->coded_side_data;
    int count = stream->codecpar->nb_coded_side_data;
#else
    const AVPacketSideData *side_data = stream->side_data;
    int count = stream->nb_side_data;
#endif
    for (int i = 0; i < count; i++)
        if (side_data[i].type == AV_PKT_DATA_DISPLAYMATRIX && side_data[i].size >= matrix_bytes)
            return (const int32_t *)side_data[i].data;
    return NULL;
}

static bool find_turn(ht_display *display, const int32_t *matrix) {
    const double tolerance = 0.01;
    if (!matrix)
        return true;
    double straight = fabs((double)matrix[0]) + fabs((double)matrix[4]);
    double crossed = fabs((double)matrix[1]) + fabs((double)matrix[3]);
    display->swap = crossed > straight;
    display->reverse_columns = matrix[display->swap ? 1 : 0] < 0;
    display->reverse_rows = matrix[display->swap ? 3 : 4] < 0;
    return fmin(straight, crossed) <= tolerance * fmax(straight, crossed);
}

static double pixel_aspect(const AVStream *stream, const AVFrame *picture) {
    AVRational aspect = stream->sample_aspect_ratio.num > 0 ? stream->sample_aspect_ratio
                                                            : picture->sample_aspect_ratio;
    return aspect.num > 0 && aspect.den > 0 ? av_q2d(aspect) : 1;
}

bool ht_display_init(ht_display *display, const ht_container *container, const AVFrame *picture,
                     ht_error *error) {
    *display = (ht_display){0};
    if (!ht_pixel_reader_init(&display->pixels, picture, ht_cpu_best_isa()))
        return ht_fail(error,
                       "%s: its pixel format (%s) cannot be read; export it as H.264 or FFV1",
                       container->name, av_get_pix_fmt_name(picture->format));
    if (!find_turn(display, find_matrix(container->stream, picture)))
        return ht_fail(error,
                       "%s: is tagged to be shown at a slant; export it with the rotation applied",
                       container->name);
    double width = round(picture->width * pixel_aspect(container->stream, picture));
    display->stretched_width = (int)CLAMP(width, 1, INT_MAX);
    display->width = display->swap ? picture->height : display->stretched_width;
    display->height = display->swap ? display->stretched_width : picture->height;
    return ht_container_check_size(container, picture->width, picture->height, error) &&
           ht_container_check_size(container, display->width, display->height, error);
}

void ht_display_clear(ht_display *display) {
    ht_pixel_reader_clear(&display->pixels);
    ht_image_clear(&display->stored);
    ht_image_clear(&display->unturned);
    ht_image_clear(&display->inside);
}

static void read_stretched(ht_display *display, const AVFrame *picture, ht_rect area, int planes,
                           ht_image *image) {
    if (display->stretched_width == picture->width) {
        ht_pixels_read(&display->pixels, picture, area, planes, image);
        return;
    }
    double step = (double)picture->width / display->stretched_width;
    double first = (area.x + 0.5) * step - 0.5;
    ht_rect needed = {(int)floor(first), area.y, (int)(area.width * step) + 3, area.height};
    needed = ht_rect_clamp(needed, picture->width, picture->height);
    ht_pixels_read(&display->pixels, picture, needed, planes, &display->stored);
    ht_image_shape(image, area.width, area.height, planes);
    for (int plane = 0; plane < planes; plane++)
        ht_image_resample_columns(&display->stored, first - needed.x, step, image, plane);
}

static void read_turned(ht_display *display, const AVFrame *picture, ht_rect area, int planes,
                        ht_image *image) {
    if (!display->swap && !display->reverse_columns && !display->reverse_rows) {
        read_stretched(display, picture, area, planes, image);
        return;
    }
    ht_rect unturned = display->swap ? (ht_rect){area.y, area.x, area.height, area.width} : area;
    if (display->reverse_columns)
        unturned.x = display->stretched_width - unturned.x - unturned.width;
    if (display->reverse_rows)
        unturned.y = picture->height - unturned.y - unturned.height;
    read_stretched(display, picture, unturned, planes, &display->unturned);
    ht_image_shape(image, area.width, area.height, planes);
    for (int plane = 0; plane < planes; plane++)
        display->pixels.kernels->turn(&display->unturned, display->reverse_columns,
                                      display->reverse_rows, display->swap, image, plane);
}

void ht_display_read(ht_display *display, const AVFrame *picture, ht_rect region, int planes,
                     ht_image *image) {
    if (region.width <= 0 || region.height <= 0) {
        ht_image_shape(image, 0, 0, planes);
        return;
    }
    ht_rect held = ht_rect_clamp(region, display->width, display->height);
    if (ht_rect_equal(held, region)) {
        read_turned(display, picture, region, planes, image);
        return;
    }
    read_turned(display, picture, held, planes, &display->inside);
    ht_image_extend(&display->inside, held, region, 0, image);
}
