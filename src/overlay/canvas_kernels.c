#include "core/vector.h"
#include "overlay/canvas.h"
#include "trackers/colour.h"

static void pack_row(const ht_image *image, int y, uint32_t *restrict pixels) {
    const float *brightness = ht_image_row(image, 0, y);
    const float *blue = ht_image_row(image, 1, y), *red = ht_image_row(image, 2, y);
    for (int x = 0, width = image->width; x < width; x++)
        pixels[x] = ht_level_byte(brightness[x]) << 16 | ht_level_byte(blue[x] + 128) << 8 |
                    ht_level_byte(red[x] + 128);
}

static void split(const ht_canvas *canvas, uint8_t *const planes[3]) {
    int width = canvas->width;
    for (ptrdiff_t y = 0; y < canvas->height; y += 2) {
        const uint32_t *upper = canvas->pixels + y * width, *lower = upper + width;
        uint8_t *restrict brightness = planes[0] + y * width;
        uint8_t *restrict blue = planes[1] + y * width / 4;
        uint8_t *restrict red = planes[2] + y * width / 4;
        for (int x = 0; x < 2 * width; x++)
            brightness[x] = (uint8_t)(upper[x] >> 16);
        for (int x = 0; x < width / 2; x++) {
            const uint32_t block[] = {upper[2 * x], upper[2 * x + 1], lower[2 * x],
                                      lower[2 * x + 1]};
            uint32_t blue_sum = 2, red_sum = 2;
            for (int i = 0; i < 4; i++) {
                blue_sum += block[i] >> 8 & 255;
                red_sum += block[i] & 255;
            }
            blue[x] = (uint8_t)(blue_sum / 4);
            red[x] = (uint8_t)(red_sum / 4);
        }
    }
}

const ht_canvas_kernel_table HT_KERNEL_TABLE(ht_canvas_kernels) = {pack_row, split};
