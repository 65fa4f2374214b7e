/* A picture holds no pixels. Its rows are read into one of two buffers that all pictures share.
 * Mapping the file would save a copy, but a drive that goes away would then kill the process. */
#include "video/in_place.h"

#include <fcntl.h>
#include <string.h>
#include <sys/uio.h>

enum {
    BUFFERS = 2, /* trackers compare a frame with the one before */
    PADDING_BYTES = 8,
    PICTURES_AHEAD = 12,
    MARGIN_ROWS = 24,
};

typedef struct {
    uint8_t *bytes;
    int index;
    struct {
        int top, bottom;
    } held[HT_STORED_PLANES];
} row_buffer;

typedef struct ht_row_store {
    const ht_picture_places *places;
    uint64_t marker;
    int unreadable; /* a picture whose rows could not be read, or -1 */
    bool is_on_disk;
    int count, direction, latest;
    row_buffer buffers[BUFFERS];
} row_store;

typedef struct {
    ht_stored_picture picture;
    row_store *store;
    int index;
} placed_picture;

/* A disk is quick only with many requests at hand. So once a read has had to wait, the same rows of
 * the coming pictures are asked for early. */
static void ask_ahead(const row_store *store, int index, int64_t offset, int64_t count,
                      int64_t margin) {
    int ahead = index + store->direction * PICTURES_AHEAD;
    if (store->is_on_disk && ahead >= 0 && ahead < store->count)
        posix_fadvise(store->places->file->descriptor,
                      MAX(store->places->starts[ahead] + offset - margin, 0), count + 2 * margin,
                      POSIX_FADV_WILLNEED);
}

static bool read_bytes(row_store *store, int index, int64_t offset, void *bytes, int64_t count) {
    const ht_video_file *file = store->places->file;
    offset += store->places->starts[index];
    if (!store->is_on_disk) {
        struct iovec target = {bytes, (size_t)count};
        if (preadv2(file->descriptor, &target, 1, offset, RWF_NOWAIT) == count)
            return true;
        store->is_on_disk = true;
        posix_fadvise(file->descriptor, 0, 0, POSIX_FADV_RANDOM);
    }
    return ht_video_peek(file, offset, bytes, (size_t)count);
}

static void load(const placed_picture *self, int plane, int top, int bottom) {
    const ht_picture_places *places = self->store->places;
    ptrdiff_t stride = places->stride[plane];
    int64_t offset = places->top_row[plane] + (stride < 0 ? bottom - 1 : top) * stride;
    int64_t count = MIN((bottom - top) * ABS(stride), places->picture_bytes - offset);
    uint8_t *bytes = self->store->buffers[self->index % BUFFERS].bytes + offset;
    if (count <= 0)
        return;
    ask_ahead(self->store, self->index, offset, count,
              bottom - top > 1 ? MARGIN_ROWS * ABS(stride) : 0);
    if (read_bytes(self->store, self->index, offset, bytes, count))
        return;
    memset(bytes, 0, (size_t)count);
    self->store->unreadable = self->index;
}

static void fetch(const ht_stored_picture *picture, int plane, int top, int count) {
    const placed_picture *self = (const placed_picture *)picture;
    row_buffer *buffer = &self->store->buffers[self->index % BUFFERS];
    if (buffer->index != self->index)
        *buffer = (row_buffer){buffer->bytes, self->index, {{0}}};
    int bottom = top + count, *held_top = &buffer->held[plane].top;
    int *held_bottom = &buffer->held[plane].bottom;
    if (bottom < *held_top || top > *held_bottom)
        *held_top = *held_bottom = top;
    load(self, plane, top, *held_top);
    load(self, plane, *held_bottom, bottom);
    *held_top = MIN(*held_top, top);
    *held_bottom = MAX(*held_bottom, bottom);
}

static bool read_marker(row_store *store, int index, uint64_t *marker) {
    int count = store->places->marker_bytes;
    *marker = 0;
    if (count == 0)
        return true;
    ask_ahead(store, index, -count, count, 0);
    return read_bytes(store, index, -count, marker, count);
}

static ht_stored_picture *read_picture(ht_stored_video *footage, int index, ht_error *error) {
    row_store *store = footage->rows;
    const ht_picture_places *places = store->places;
    store->direction = index < store->latest ? -1 : 1;
    store->latest = index;
    uint64_t marker;
    if (store->unreadable >= 0 || !read_marker(store, index, &marker) || marker != store->marker) {
        ht_video_fail_damaged(places->file->name,
                              store->unreadable >= 0 ? store->unreadable : index, error);
        store->unreadable = -1;
        return NULL;
    }
    row_buffer *buffer = &store->buffers[index % BUFFERS];
    if (!buffer->bytes)
        buffer->bytes = g_malloc0((size_t)places->picture_bytes + PADDING_BYTES);
    placed_picture *made = g_new(placed_picture, 1);
    *made = (placed_picture){{.fetch = fetch, .free = ht_stored_picture_free_block}, store, index};
    for (int plane = 0; plane < HT_STORED_PLANES; plane++) {
        made->picture.data[plane] = buffer->bytes + places->top_row[plane];
        made->picture.stride[plane] = places->stride[plane];
    }
    return &made->picture;
}

bool ht_places_space_evenly(ht_stored_video *footage, int64_t first, int64_t spacing,
                            int64_t declared, ht_error *error) {
    ht_picture_places *places = &footage->places;
    int64_t after_first = places->file->size_bytes - first - places->picture_bytes;
    int64_t held = after_first < 0 ? 0 : after_first / spacing + 1;
    int64_t count = declared > 0 ? MIN(held, declared) : held;
    if (!ht_video_check_count(footage->file->name, count, error))
        return false;
    footage->count = (int)count;
    footage->declared_count = declared;
    footage->ending = count < declared ? HT_FILE_CUT_OFF : HT_FILE_WHOLE;
    places->starts = g_new(int64_t, count + 1);
    for (int64_t i = 0; i < count; i++)
        places->starts[i] = first + i * spacing;
    return true;
}

void ht_in_place_start(ht_stored_video *footage) {
    const ht_picture_places *places = &footage->places;
    for (int i = 0; i < footage->count; i++) {
        if (places->starts[i] <= places->file->size_bytes - places->picture_bytes &&
            places->starts[i] >= places->marker_bytes)
            continue;
        footage->ending = places->starts[i] > 0 ? HT_FILE_CUT_OFF : HT_FILE_DAMAGED;
        footage->count = i;
    }
    row_store *store = footage->rows = g_new0(row_store, 1);
    store->places = places;
    store->count = footage->count;
    store->unreadable = footage->count > 0 && read_marker(store, 0, &store->marker) ? -1 : 0;
    footage->read = read_picture;
}

void ht_in_place_stop(ht_stored_video *footage) {
    for (int i = 0; footage->rows && i < BUFFERS; i++)
        g_free(footage->rows->buffers[i].bytes);
    g_free(footage->rows);
    g_free(footage->places.starts);
}
