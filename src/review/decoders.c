#include "review/decoders.h"

#include "pipeline/tracking/schedule.h"
#include "review/child.h"

#include <string.h>
#include <unistd.h>

enum {
    OPEN_VIDEOS = 3,
    PATIENCE_SECONDS = 120, /* opening a long recording on a network drive reads all of it */
};

typedef struct {
    char *key;
    ht_child *child;
    bool is_busy;
    gint64 last_use;
    ht_clip_info clip; /* zeros until it is open; it outlasts a crash */
} decoder;

struct ht_decoders {
    const ht_server_plugin *plugin;
    int threads;
    GMutex *held;
    GCond freed;
    bool is_stopped;
    decoder open[OPEN_VIDEOS];
};

/* The child's own. */
typedef struct {
    const ht_decoders *decoders;
    const char *path;
    const ht_video_settings *settings;
    ht_frame_source *source;
    int64_t next; /* the frame that the source gives next; -1 if unknown */
} reading;

static bool append_next(reading *self, GByteArray *reply, ht_error *error) {
    g_autoptr(ht_frame) frame = NULL;
    self->next = -1;
    if (!self->source->next(self->source, &frame, error))
        return false;
    if (!frame)
        return ht_fail(error, "%s: the video ends before this frame", self->path);
    g_autoptr(GByteArray) jpeg = g_byte_array_new();
    self->decoders->plugin->append_jpeg(frame, &self->source->info, jpeg);
    guint32 size = GUINT32_TO_LE(jpeg->len);
    g_byte_array_append(reply, (const guint8 *)&size, sizeof size);
    g_byte_array_append(reply, jpeg->data, jpeg->len);
    self->next = frame->index + 1;
    return true;
}

static bool read_span(void *context, const void *question, GByteArray *reply, ht_error *error) {
    reading *self = context;
    const ht_frame_span *span = question;
    alarm(PATIENCE_SECONDS);
    if (!self->source)
        self->source = ht_video_open(self->path, self->settings, self->decoders->threads, error);
    if (!self->source)
        return false;
    ht_clip_info clip = self->source->info;
    clip.clock = clip.remark = NULL;
    g_byte_array_append(reply, (const guint8 *)&clip, sizeof clip);
    if (span->count == 0)
        return true;
    bool is_there = self->next == span->first;
    self->next = -1;
    if (!is_there && !self->source->seek(self->source, span->first, error))
        return false;
    int64_t count = 0;
    while (count < span->count && append_next(self, reply, error))
        count++;
    return count > 0;
}

ht_decoders *ht_decoders_new(const ht_server_plugin *plugin, int threads, GMutex *held) {
    ht_decoders *decoders = g_new(ht_decoders, 1);
    *decoders = (ht_decoders){plugin, threads, .held = held};
    g_cond_init(&decoders->freed);
    return decoders;
}

void ht_decoders_stop(ht_decoders *decoders) {
    decoders->is_stopped = true;
    for (int i = 0; i < OPEN_VIDEOS; i++)
        ht_child_kill(decoders->open[i].child);
}

void ht_decoders_free(ht_decoders *decoders) {
    if (!decoders)
        return;
    for (int i = 0; i < OPEN_VIDEOS; i++) {
        ht_child_free(decoders->open[i].child);
        g_free(decoders->open[i].key);
    }
    g_cond_clear(&decoders->freed);
    g_free(decoders);
}

/* The video's own decoder, else the one that has gone unused the longest. */
static decoder *choose(ht_decoders *decoders, const char *key) {
    decoder *oldest = decoders->open;
    for (decoder *each = decoders->open; each < decoders->open + OPEN_VIDEOS; each++) {
        if (g_strcmp0(each->key, key) == 0)
            return each;
        oldest = each->last_use < oldest->last_use ? each : oldest;
    }
    return oldest;
}

/* One that is still at work on a video that the user has long left has probably hung. */
static decoder *take(ht_decoders *decoders, const char *key) {
    decoder *chosen = NULL;
    while ((chosen = choose(decoders, key))->is_busy) {
        if (!g_str_equal(chosen->key, key))
            ht_child_kill(chosen->child);
        g_cond_wait(&decoders->freed, decoders->held);
    }
    bool is_own = g_strcmp0(chosen->key, key) == 0;
    if (!is_own || !ht_child_is_alive(chosen->child))
        g_clear_pointer(&chosen->child, ht_child_free);
    g_free(chosen->key);
    *chosen = (decoder){g_strdup(key), chosen->child, true, g_get_monotonic_time(),
                        is_own ? chosen->clip : (ht_clip_info){0}};
    return chosen;
}

GByteArray *ht_decoders_read(ht_decoders *decoders, const char *path,
                             const ht_video_settings *settings, ht_frame_span span,
                             ht_error *error) {
    g_autofree char *key = ht_video_key(path, settings);
    decoder *own = take(decoders, key);
    reading start = {decoders, path, settings, NULL, 0};
    ht_error_set(error, HT_ERROR_INPUT, "the review has ended");
    if (!own->child && !decoders->is_stopped)
        own->child = ht_child_start(read_span, &start, sizeof span, error);
    GByteArray *reply = own->child ? ht_child_ask(own->child, &span, decoders->held, error) : NULL;
    own->is_busy = false;
    g_cond_broadcast(&decoders->freed);
    if (!reply)
        return NULL;
    memcpy(&own->clip, reply->data, sizeof own->clip);
    return g_byte_array_remove_range(reply, 0, sizeof own->clip);
}

bool ht_decoders_describe(ht_decoders *decoders, const char *path,
                          const ht_video_settings *settings, bool may_open, ht_clip_info *clip,
                          ht_error *error) {
    g_autofree char *key = ht_video_key(path, settings);
    const decoder *own = choose(decoders, key);
    if (g_strcmp0(own->key, key) != 0 || own->clip.width == 0) {
        ht_error_set(error, HT_ERROR_INPUT, "%s is not open", path);
        g_autoptr(GByteArray) no_frames =
            may_open ? ht_decoders_read(decoders, path, settings, (ht_frame_span){0}, error) : NULL;
        if (!no_frames)
            return false;
    }
    *clip = choose(decoders, key)->clip;
    return true;
}
