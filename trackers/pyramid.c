/* A frame is shrunk whole once as much as that has been asked of it in parts. So a single point
 * that is followed well never pays for it, and nothing pays more than double. */
#include "trackers/pyramid.h"

enum {
    LARGEST_FACTOR = 64,
    LARGEST_BYTES = 8 << 20,
};

typedef struct {
    int64_t frame_index, squares_asked;
    bool is_filled;
    ht_shrinker shrinker;
} level;

struct ht_pyramid {
    const ht_clip_info *clip;
    int64_t scene_index;
    level levels[2][2][LARGEST_FACTOR + 1]; /* by whether of the scene, and in colour */
};

ht_pyramid *ht_pyramid_new(const ht_clip_info *clip, int64_t scene_index) {
    ht_pyramid *pyramid = g_new0(ht_pyramid, 1);
    pyramid->clip = clip;
    pyramid->scene_index = scene_index;
    return pyramid;
}

void ht_pyramid_free(ht_pyramid *pyramid) {
    for (int scene = 0; scene < 2; scene++)
        for (int colour = 0; colour < 2; colour++)
            for (int factor = 0; factor <= LARGEST_FACTOR; factor++)
                ht_shrinker_clear(&pyramid->levels[scene][colour][factor].shrinker);
    g_free(pyramid);
}

/* With a rim of squares that hold only the edge's pixels, as do all that lie further out. */
static ht_rect whole_picture(const ht_clip_info *clip, int factor) {
    return (ht_rect){-1, -1, (clip->width - 1) / factor + 3, (clip->height - 1) / factor + 3};
}

static void copy_out(const ht_image *whole, ht_rect region, ht_image *target) {
    ht_rect held = ht_rect_clamp(region, whole->width, whole->height);
    ht_image part = {held.width, held.height, whole->planes, .stride = whole->stride};
    for (int plane = 0; plane < whole->planes; plane++)
        part.plane[plane] = ht_image_row(whole, plane, held.y) + held.x;
    ht_image_extend(&part, held, region, 0, target);
}

bool ht_pyramid_read(ht_pyramid *pyramid, const ht_frame *frame, ht_rect region, int factor,
                     int planes, ht_image *shrunk) {
    ht_rect whole = whole_picture(pyramid->clip, factor);
    int64_t squares = (int64_t)whole.width * whole.height;
    if (factor == 1 || factor > LARGEST_FACTOR ||
        squares * planes * (int64_t)sizeof(float) > LARGEST_BYTES)
        return false;
    level *own = &pyramid->levels[frame->index == pyramid->scene_index][planes > 1][factor];
    if (own->frame_index != frame->index)
        *own = (level){frame->index, .shrinker = own->shrinker};
    own->squares_asked += (int64_t)region.width * region.height;
    if (own->squares_asked < squares)
        return false;
    if (!own->is_filled)
        ht_shrinker_read(&own->shrinker, frame, whole, factor, planes);
    own->is_filled = true;
    region.x -= whole.x;
    region.y -= whole.y;
    copy_out(&own->shrinker.shrunk, region, shrunk);
    return true;
}
