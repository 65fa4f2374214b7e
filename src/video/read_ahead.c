/* A worker fills a short queue. It starts at the first `next`, and stops for every seek, so the
 * inner source is only ever in one thread's hands. */
#include "video/read_ahead.h"

enum {
    MOST_FRAMES = 8,
    MOST_BYTES = 16 << 20,
};

typedef struct {
    ht_frame_source source;
    ht_frame_source *inner;
    guint capacity;
    GThread *worker;
    GMutex lock; /* guards all below */
    GCond changed;
    GQueue frames;
    bool stopping;
    bool ended, failed; /* what comes after the queue */
    ht_error error;
} read_ahead;

static void *fetch_frames(void *context) {
    read_ahead *self = context;
    g_mutex_lock(&self->lock);
    while (!self->stopping && !self->ended) {
        if (self->frames.length >= self->capacity) {
            g_cond_wait(&self->changed, &self->lock);
            continue;
        }
        g_mutex_unlock(&self->lock);
        ht_frame *frame = NULL;
        bool fetched = self->inner->next(self->inner, &frame, &self->error);
        g_mutex_lock(&self->lock);
        self->failed = !fetched;
        self->ended = !frame;
        if (frame)
            g_queue_push_tail(&self->frames, frame);
        g_cond_signal(&self->changed);
    }
    g_mutex_unlock(&self->lock);
    return NULL;
}

static void stop_worker(read_ahead *self) {
    if (!self->worker)
        return;
    g_mutex_lock(&self->lock);
    self->stopping = true;
    g_cond_signal(&self->changed);
    g_mutex_unlock(&self->lock);
    g_thread_join(g_steal_pointer(&self->worker));
    self->stopping = false;
}

static bool next(ht_frame_source *source, ht_frame **frame, ht_error *error) {
    read_ahead *self = (read_ahead *)source;
    if (!self->worker)
        self->worker = g_thread_new("decode", fetch_frames, self);
    g_mutex_lock(&self->lock);
    while (self->frames.length == 0 && !self->ended)
        g_cond_wait(&self->changed, &self->lock);
    *frame = g_queue_pop_head(&self->frames);
    bool failed = !*frame && self->failed;
    if (failed)
        *error = self->error;
    g_cond_signal(&self->changed);
    g_mutex_unlock(&self->lock);
    return !failed;
}

static void drop_frames(read_ahead *self, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        ht_frame_free(g_queue_pop_head(&self->frames));
}

static bool seek(ht_frame_source *source, int64_t index, ht_error *error) {
    read_ahead *self = (read_ahead *)source;
    stop_worker(self);
    const ht_frame *head = g_queue_peek_head(&self->frames);
    if (head && index >= head->index && index - head->index < self->frames.length) {
        drop_frames(self, index - head->index);
        return true;
    }
    if (!self->inner->seek(self->inner, index, error))
        return false;
    drop_frames(self, self->frames.length);
    self->ended = self->failed = false;
    return true;
}

static void free_read_ahead(ht_frame_source *source) {
    read_ahead *self = (read_ahead *)source;
    stop_worker(self);
    drop_frames(self, self->frames.length);
    ht_frame_source_free(self->inner);
    g_mutex_clear(&self->lock);
    g_cond_clear(&self->changed);
    g_free(self);
}

ht_frame_source *ht_read_ahead_new(ht_frame_source *source) {
    read_ahead *self = g_new0(read_ahead, 1);
    self->source = (ht_frame_source){source->name, source->info, next, seek, free_read_ahead};
    self->inner = source;
    self->capacity = CLAMP(MOST_BYTES / MAX(source->info.frame_bytes, 1), 1, MOST_FRAMES);
    g_mutex_init(&self->lock);
    g_cond_init(&self->changed);
    return &self->source;
}
