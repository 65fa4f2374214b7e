#include "video/display.h"

#include "video/resample.h"

#include <math.h>

bool ht_display_init(ht_display *display, const ht_stored_video *footage, ht_error *error) {
    const ht_pixel_layout *layout = &footage->layout;
    *display = (ht_display){.turn = footage->turn};
    ht_pixel_reader_init(&display->pixels, layout, ht_cpu_best_isa());
    double width = round(layout->width * (footage->pixel_aspect > 0 ? footage->pixel_aspect : 1));
    display->stretched_width = (int)CLAMP(width, 1, INT_MAX);
    display->width = display->turn.swap ? layout->height : display->stretched_width;
    display->height = display->turn.swap ? display->stretched_width : layout->height;
    return ht_video_check_size(footage->file->name, display->width, display->height, error);
}

void ht_display_clear(ht_display *display) {
    ht_pixel_reader_clear(&display->pixels);
    ht_image_clear(&display->field);
    ht_image_clear(&display->stored);
    ht_image_clear(&display->unturned);
    ht_image_clear(&display->inside);
}

/* The rows that a field lacks are interpolated, so both fields show a still point in one place. */
static void read_full_height(ht_display *display, ht_rows rows, ht_rect area, int planes,
                             ht_image *image) {
    if (rows.step == 1) {
        ht_pixels_read(&display->pixels, rows, area, planes, image);
        return;
    }
    const ht_pixel_layout *layout = &display->pixels.layout;
    float first = (float)(area.y - rows.first) / 2;
    ht_rect needed = {area.x, (int)floorf(first), area.width, area.height / 2 + 2};
    needed = ht_rect_clamp(needed, layout->width, ht_rows_count(rows, layout->height));
    ht_pixels_read(&display->pixels, rows, needed, planes, &display->field);
    ht_image_shape(image, area.width, area.height, planes);
    for (int plane = 0; plane < planes; plane++) {
        ht_image one_plane = display->field;
        one_plane.plane[0] = display->field.plane[plane];
        display->pixels.kernels->resample_rows(&one_plane, first - (float)needed.y, 0.5f, image,
                                               plane);
    }
}

static void read_stretched(ht_display *display, ht_rows rows, ht_rect area, int planes,
                           ht_image *image) {
    const ht_pixel_layout *layout = &display->pixels.layout;
    if (display->stretched_width == layout->width) {
        read_full_height(display, rows, area, planes, image);
        return;
    }
    double step = (double)layout->width / display->stretched_width;
    double first = (area.x + 0.5) * step - 0.5;
    ht_rect needed = {(int)floor(first), area.y, (int)(area.width * step) + 3, area.height};
    needed = ht_rect_clamp(needed, layout->width, layout->height);
    read_full_height(display, rows, needed, planes, &display->stored);
    ht_image_shape(image, area.width, area.height, planes);
    for (int plane = 0; plane < planes; plane++)
        ht_image_resample_columns(&display->stored, first - needed.x, step, image, plane);
}

static void read_turned(ht_display *display, ht_rows rows, ht_rect area, int planes,
                        ht_image *image) {
    if (!display->turn.swap && !display->turn.reverse_columns && !display->turn.reverse_rows) {
        read_stretched(display, rows, area, planes, image);
        return;
    }
    ht_rect unturned =
        display->turn.swap ? (ht_rect){area.y, area.x, area.height, area.width} : area;
    if (display->turn.reverse_columns)
        unturned.x = display->stretched_width - unturned.x - unturned.width;
    if (display->turn.reverse_rows)
        unturned.y = display->pixels.layout.height - unturned.y - unturned.height;
    read_stretched(display, rows, unturned, planes, &display->unturned);
    ht_image_shape(image, area.width, area.height, planes);
    for (int plane = 0; plane < planes; plane++)
        display->pixels.kernels->turn(&display->unturned, display->turn.reverse_columns,
                                      display->turn.reverse_rows, display->turn.swap, image, plane);
}

void ht_display_read(ht_display *display, ht_rows rows, ht_rect region, int planes,
                     ht_image *image) {
    if (region.width <= 0 || region.height <= 0) {
        ht_image_shape(image, 0, 0, planes);
        return;
    }
    ht_rect held = ht_rect_clamp(region, display->width, display->height);
    if (ht_rect_equal(held, region)) {
        read_turned(display, rows, region, planes, image);
        return;
    }
    read_turned(display, rows, held, planes, &display->inside);
    ht_image_extend(&display->inside, held, region, 0, image);
}
