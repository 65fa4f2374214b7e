/* Part of a decoded picture, in any pixel format, as brightness and colour difference. Coordinates
 * are those of the picture as stored. */
#ifndef HT_VIDEO_FFMPEG_PIXELS_H
#define HT_VIDEO_FFMPEG_PIXELS_H

#include "video/ffmpeg/ffmpeg.h"
#include "video/ffmpeg/region_kernels.h"

#include <libavutil/pixdesc.h>
#include <stdbool.h>

typedef enum {
    HT_PIXELS_GREY,
    HT_PIXELS_YUV,
    HT_PIXELS_RGB,
    HT_PIXELS_BAYER,
} ht_pixel_family;

typedef struct {
    int index;       /* among the format's components */
    bool is_regular; /* the unpack kernel can read it where it lies */
    int unit_offset_bytes;
    ht_sample_code code;
} ht_component;

typedef struct {
    const ht_region_kernels *kernels;
    AVPixFmtDescriptor format;
    ht_pixel_family family;
    ht_component components[3];
    float chroma_x, chroma_y;                   /* where the first chroma sample lies, in pixels */
    int red_column, red_row;                    /* of a Bayer mosaic */
    ht_image line, edge, samples, widened, rgb; /* scratch */
} ht_pixel_reader;

/* For pictures like this one. False if its format cannot be read. */
bool ht_pixel_reader_init(ht_pixel_reader *reader, const AVFrame *picture, ht_isa isa);
void ht_pixel_reader_clear(ht_pixel_reader *reader);

/* `area` is not empty and lies inside the picture. */
void ht_pixels_read(ht_pixel_reader *reader, const AVFrame *picture, ht_rect area, int planes,
                    ht_image *image);

#endif
