#include "trackers/shrinker.h"

/* A large region is read and shrunk a band at a time, which keeps it in the processor's cache. */
enum {
    BAND_PX = 24
};

void ht_shrinker_reserve(ht_shrinker *shrinker, int side, int factor, int planes) {
    ht_image_shape(&shrinker->shrunk, side, side, planes);
    if (factor > 1)
        ht_image_shape(&shrinker->band, side * factor, MAX(BAND_PX, factor), planes);
}

void ht_shrinker_clear(ht_shrinker *shrinker) {
    ht_image_clear(&shrinker->band);
    ht_image_clear(&shrinker->shrunk);
}

void ht_shrinker_read(ht_shrinker *shrinker, const ht_frame *frame, ht_rect region, int factor,
                      int planes) {
    if (factor == 1) {
        frame->read_region(frame, region, planes, &shrinker->shrunk);
        return;
    }
    const ht_patch_kernel_table *kernels = HT_SELECT_KERNELS(ht_patch_kernels, ht_cpu_best_isa());
    ht_image_shape(&shrinker->shrunk, region.width, region.height, planes);
    for (int top = 0, rows = MAX(1, BAND_PX / factor); top < region.height; top += rows) {
        ht_image part = shrinker->shrunk;
        part.height = MIN(rows, region.height - top);
        for (int plane = 0; plane < planes; plane++)
            part.plane[plane] = ht_image_row(&shrinker->shrunk, plane, top);
        ht_rect pixels = {region.x * factor, (region.y + top) * factor, region.width * factor,
                          part.height * factor};
        frame->read_region(frame, pixels, planes, &shrinker->band);
        kernels->shrink(&shrinker->band, factor, &part);
    }
}
