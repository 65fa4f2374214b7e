/* Grey and RGB samples are taken as they are, at their full depth. Pages of other kinds, such as
 * those with a palette, go through libtiff's conversion to 8-bit colour. */
#include "video/tiff/page.h"

#include <string.h>

enum {
    PADDING_BYTES = 8,
    MOST_TILE_BYTES = 64 << 20,
};

static uint32_t short_tag(TIFF *tiff, uint32_t tag) {
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static uint32_t long_tag(TIFF *tiff, uint32_t tag) {
    uint32_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

ht_page_format ht_page_describe(TIFF *tiff) {
    uint16_t photometric = PHOTOMETRIC_MINISBLACK;
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &photometric);
    return (ht_page_format){
        long_tag(tiff, TIFFTAG_IMAGEWIDTH),     long_tag(tiff, TIFFTAG_IMAGELENGTH),
        short_tag(tiff, TIFFTAG_BITSPERSAMPLE), short_tag(tiff, TIFFTAG_SAMPLESPERPIXEL),
        short_tag(tiff, TIFFTAG_SAMPLEFORMAT),  photometric,
        short_tag(tiff, TIFFTAG_PLANARCONFIG)};
}

static bool is_plain(const ht_page_format *format) {
    bool is_grey = format->photometric == PHOTOMETRIC_MINISBLACK ||
                   format->photometric == PHOTOMETRIC_MINISWHITE ||
                   format->photometric == PHOTOMETRIC_CFA;
    if (format->samples > 1 && format->planar != PLANARCONFIG_CONTIG)
        return false;
    return is_grey ? format->samples <= 2
                   : format->photometric == PHOTOMETRIC_RGB && format->samples >= 3;
}

bool ht_page_layout(const ht_page_format *format, ht_pixel_layout *layout) {
    if (format->sample_format != SAMPLEFORMAT_UINT || format->bits < 1 || format->bits > 16 ||
        format->samples < 1 || format->samples > 4)
        return false;
    int width = (int)format->width, height = (int)format->height;
    if (!is_plain(format)) {
        *layout = ht_interleaved_layout(width, height, 4, 8);
        return format->bits <= 8 && format->photometric > PHOTOMETRIC_MINISBLACK;
    }
    *layout = ht_interleaved_layout(width, height, (int)format->samples, (int)format->bits);
    layout->zero_is_white = format->photometric == PHOTOMETRIC_MINISWHITE;
    if (format->photometric == PHOTOMETRIC_CFA)
        layout->family = HT_PIXELS_MOSAIC;
    return true;
}

int64_t ht_page_start(TIFF *tiff, const ht_page_format *format) {
    if (!is_plain(format) || TIFFIsTiled(tiff) ||
        short_tag(tiff, TIFFTAG_COMPRESSION) != COMPRESSION_NONE ||
        short_tag(tiff, TIFFTAG_FILLORDER) != FILLORDER_MSB2LSB)
        return 0;
    uint64_t start = TIFFGetStrileOffset(tiff, 0), strip_bytes = TIFFStripSize64(tiff);
    for (uint32_t strip = 1; strip < TIFFNumberOfStrips(tiff); strip++)
        if (TIFFGetStrileOffset(tiff, strip) != start + strip * strip_bytes)
            return 0;
    return start < INT64_MAX / 2 ? (int64_t)start : 0;
}

static bool decode_strips(TIFF *tiff, const ht_page_format *format, uint8_t *rows,
                          int64_t row_bytes) {
    int64_t strip_rows = MIN(long_tag(tiff, TIFFTAG_ROWSPERSTRIP), format->height);
    for (int64_t top = 0; strip_rows > 0 && top < format->height; top += strip_rows) {
        tmsize_t bytes = MIN(strip_rows, format->height - top) * row_bytes;
        if (TIFFReadEncodedStrip(tiff, (uint32_t)(top / strip_rows), rows + top * row_bytes,
                                 bytes) != bytes)
            return false;
    }
    return strip_rows > 0;
}

static bool decode_tiles(TIFF *tiff, const ht_page_format *format, uint8_t *rows,
                         int64_t row_bytes) {
    int64_t width = long_tag(tiff, TIFFTAG_TILEWIDTH), height = long_tag(tiff, TIFFTAG_TILELENGTH);
    tmsize_t tile_bytes = TIFFTileSize(tiff), tile_row_bytes = TIFFTileRowSize(tiff);
    if (width % 8 || tile_bytes <= 0 || tile_bytes > MOST_TILE_BYTES)
        return false;
    g_autofree uint8_t *tile = g_malloc((size_t)tile_bytes);
    for (int64_t top = 0; top < format->height; top += height)
        for (int64_t left = 0, at = 0; left < format->width; left += width, at += tile_row_bytes) {
            if (TIFFReadTile(tiff, tile, (uint32_t)left, (uint32_t)top, 0, 0) != tile_bytes)
                return false;
            for (int64_t y = top; y < MIN(top + height, format->height); y++)
                memcpy(rows + y * row_bytes + at, tile + (y - top) * tile_row_bytes,
                       (size_t)MIN(tile_row_bytes, row_bytes - at));
        }
    return true;
}

ht_stored_picture *ht_page_decode(TIFF *tiff, const ht_page_format *format) {
    ht_pixel_layout layout;
    if (!ht_page_layout(format, &layout))
        return NULL;
    int64_t row_bytes = ht_layout_row_bytes(&layout);
    g_autoptr(ht_stored_picture) picture =
        g_malloc(sizeof *picture + (size_t)row_bytes * format->height + PADDING_BYTES);
    uint8_t *rows = (uint8_t *)(picture + 1);
    *picture = (ht_stored_picture){{rows}, {row_bytes}, .free = ht_stored_picture_free_block};
    /* Asking for the page's own orientation leaves the rows as they are stored. */
    bool decoded =
        !is_plain(format)
            ? TIFFReadRGBAImageOriented(tiff, format->width, format->height, (uint32_t *)rows,
                                        (int)short_tag(tiff, TIFFTAG_ORIENTATION), 1)
        : TIFFIsTiled(tiff) ? decode_tiles(tiff, format, rows, row_bytes)
                            : decode_strips(tiff, format, rows, row_bytes);
    return decoded ? g_steal_pointer(&picture) : NULL;
}
