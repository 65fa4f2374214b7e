#include "trackers/reel.h"

enum {
    BUDGET_BYTES = 56 << 20,
    LEAST_FRAMES = 2,
    MOST_FRAMES = 256
};

struct ht_reel {
    ht_frame_source *source;
    int64_t position;  /* of the frame that the source gives next; -1 when unknown */
    int64_t forgotten; /* no slot holds a frame before this */
    int64_t earliest;  /* going back reads nothing before this */
    ht_frame *pinned;
    int capacity;
    ht_frame *slots[]; /* frame i can only be in slot i % capacity */
};

ht_reel *ht_reel_new(ht_frame_source *source) {
    size_t capacity = BUDGET_BYTES / MAX(source->info.frame_bytes, 1);
    capacity = CLAMP(capacity, LEAST_FRAMES, MOST_FRAMES);
    ht_reel *reel = g_malloc0(sizeof *reel + capacity * sizeof(ht_frame *));
    reel->source = source;
    reel->capacity = (int)capacity;
    return reel;
}

void ht_reel_free(ht_reel *reel) {
    if (!reel)
        return;
    for (int slot = 0; slot < reel->capacity; slot++)
        ht_frame_free(reel->slots[slot]);
    ht_frame_free(reel->pinned);
    g_free(reel);
}

static const ht_frame *held(const ht_reel *reel, int64_t index) {
    const ht_frame *frame = reel->slots[index % reel->capacity];
    if (frame && frame->index == index)
        return frame;
    return reel->pinned && reel->pinned->index == index ? reel->pinned : NULL;
}

static bool read_stretch(ht_reel *reel, int64_t first, int64_t last, ht_error *error) {
    bool is_in_place = reel->position == first;
    reel->position = -1;
    if (!is_in_place && !reel->source->seek(reel->source, first, error))
        return false;
    reel->forgotten = MIN(reel->forgotten, first);
    for (int64_t index = first; index <= last; index++) {
        ht_frame **slot = &reel->slots[index % reel->capacity];
        g_clear_pointer(slot, ht_frame_free);
        if (!reel->source->next(reel->source, slot, error))
            return false;
        if (!*slot)
            return true;
    }
    reel->position = last + 1;
    return true;
}

/* Where to start reading, so as to reach a frame that is not held. */
static int64_t stretch_start(const ht_reel *reel, int64_t index) {
    if (index == reel->position || !reel->pinned)
        return index;
    if (held(reel, index + 1))
        return MAX(MIN(reel->earliest, index), index - reel->capacity + 1);
    /* Going on again: only reading past the frame before tells whether the clip ends here. */
    return MAX(0, index - 1);
}

bool ht_reel_get(ht_reel *reel, int64_t index, const ht_frame **frame, ht_error *error) {
    if (!held(reel, index) && !read_stretch(reel, stretch_start(reel, index), index, error))
        return false;
    *frame = held(reel, index);
    return true;
}

void ht_reel_pin(ht_reel *reel, const ht_frame *frame) {
    reel->pinned = g_steal_pointer(&reel->slots[frame->index % reel->capacity]);
}

void ht_reel_limit(ht_reel *reel, int64_t earliest) {
    reel->earliest = earliest;
}

void ht_reel_forget_before(ht_reel *reel, int64_t index) {
    for (int64_t old = MAX(reel->forgotten, index - reel->capacity); old < index; old++) {
        ht_frame **slot = &reel->slots[old % reel->capacity];
        if (*slot && (*slot)->index < index)
            g_clear_pointer(slot, ht_frame_free);
    }
    reel->forgotten = MAX(reel->forgotten, index);
}
