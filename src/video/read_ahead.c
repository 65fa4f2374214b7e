/* Workers fill a ring with the pictures from `first` up to `end`. They stop at a picture that
 * fails, and do not start until the first is asked for. */
#include "video/read_ahead.h"

enum {
    MOST_PICTURES = 8,
    MOST_BYTES = 16 << 20,
};

typedef struct {
    bool is_done;
    ht_stored_picture *picture;
    ht_error error;
} slot;

struct ht_read_ahead {
    ht_stored_video *footage;
    int capacity, worker_count;
    GThread *workers[MOST_PICTURES];
    GMutex lock; /* guards all below */
    GCond changed;
    int first, end;
    bool paused, closing;
    slot ring[MOST_PICTURES];
};

static void *work(void *context) {
    ht_read_ahead *self = context;
    g_mutex_lock(&self->lock);
    while (!self->closing) {
        if (self->paused || self->end >= MIN(self->first + self->capacity, self->footage->count)) {
            g_cond_wait(&self->changed, &self->lock);
            continue;
        }
        int index = self->end++;
        slot *place = &self->ring[index % self->capacity];
        place->is_done = false;
        g_mutex_unlock(&self->lock);
        ht_stored_picture *picture = self->footage->read(self->footage, index, &place->error);
        g_mutex_lock(&self->lock);
        place->picture = picture;
        place->is_done = true;
        self->paused |= !picture;
        g_cond_broadcast(&self->changed);
    }
    g_mutex_unlock(&self->lock);
    return NULL;
}

static slot *take_first(ht_read_ahead *self) {
    slot *place = &self->ring[self->first % self->capacity];
    while (self->first == self->end || !place->is_done)
        g_cond_wait(&self->changed, &self->lock);
    self->first++;
    return place;
}

static void skip_to(ht_read_ahead *self, int index) {
    if (index == self->first && (self->first < self->end || !self->paused))
        return;
    self->paused = true;
    while (self->first < self->end && self->first != index)
        ht_stored_picture_free(take_first(self)->picture);
    if (self->first == self->end)
        self->first = self->end = index;
    self->paused = false;
    g_cond_broadcast(&self->changed);
}

ht_stored_picture *ht_read_ahead_take(ht_read_ahead *ahead, int index, ht_error *error) {
    g_mutex_lock(&ahead->lock);
    skip_to(ahead, index);
    const slot *place = take_first(ahead);
    ht_stored_picture *picture = place->picture;
    if (!picture)
        *error = place->error;
    g_cond_broadcast(&ahead->changed);
    g_mutex_unlock(&ahead->lock);
    return picture;
}

ht_read_ahead *ht_read_ahead_new(ht_stored_video *footage, int threads) {
    ht_read_ahead *self = g_new0(ht_read_ahead, 1);
    self->footage = footage;
    self->paused = true;
    self->worker_count = footage->reads_in_parallel ? MIN(threads, MOST_PICTURES) : 1;
    int affordable = (int)(MOST_BYTES / MAX(footage->picture_bytes, 1));
    self->capacity = CLAMP(affordable, self->worker_count, MOST_PICTURES);
    g_mutex_init(&self->lock);
    g_cond_init(&self->changed);
    for (int i = 0; i < self->worker_count; i++)
        self->workers[i] = g_thread_new("decode", work, self);
    return self;
}

void ht_read_ahead_free(ht_read_ahead *ahead) {
    if (!ahead)
        return;
    g_mutex_lock(&ahead->lock);
    ahead->closing = true;
    g_cond_broadcast(&ahead->changed);
    g_mutex_unlock(&ahead->lock);
    for (int i = 0; i < ahead->worker_count; i++)
        g_thread_join(ahead->workers[i]);
    for (int index = ahead->first; index < ahead->end; index++)
        ht_stored_picture_free(ahead->ring[index % ahead->capacity].picture);
    g_mutex_clear(&ahead->lock);
    g_cond_clear(&ahead->changed);
    g_free(ahead);
}
