/* Going back in a video costs all frames since the last key frame, which may be the file's first.
 * So frames that will be wanted again are kept. Where they do not fit, a second decoder follows
 * behind the first, and neither has to go back: the cost stays linear in the video's length. */
#include "pipeline/clips/footage.h"

enum {
    MOST_DECODERS = 3,
    MOST_KEPT = 4096,
};

typedef struct {
    ht_frame_source *source;
    int64_t position; /* of the frame that it gives next */
    bool has_failed;  /* so it must seek before it reads */
} decoder;

/* One decoded frame, for any number of holders. */
typedef struct {
    ht_frame frame;
    ht_frame *inner;
    int holders;
} shared_frame;

struct ht_footage {
    ht_frame_source source;
    const char *path;
    ht_video_settings settings;
    int threads;
    decoder decoders[MOST_DECODERS];
    int decoder_count, most_decoders;
    int64_t position, keep_from, keep_also;
    ht_frame *also_kept;
    int capacity;
    ht_frame **kept; /* frame i can only be at i % capacity */
};

static void read_region(const ht_frame *frame, ht_rect region, int planes, ht_image *image) {
    const ht_frame *inner = ((const shared_frame *)frame)->inner;
    inner->read_region(inner, region, planes, image);
}

static void release(ht_frame *frame) {
    shared_frame *self = (shared_frame *)frame;
    if (--self->holders > 0)
        return;
    ht_frame_free(self->inner);
    g_free(self);
}

static ht_frame *share(ht_frame *inner) {
    shared_frame *self = g_new(shared_frame, 1);
    *self = (shared_frame){*inner, inner, 1};
    self->frame.read_region = read_region;
    self->frame.free = release;
    return &self->frame;
}

static ht_frame *hold(ht_frame *frame) {
    ((shared_frame *)frame)->holders++;
    return frame;
}

static void put(ht_frame **slot, ht_frame *frame) {
    ht_frame *old = *slot;
    *slot = hold(frame);
    ht_frame_free(old);
}

static void keep_if_wanted(ht_footage *self, ht_frame *frame) {
    if (frame->index == self->keep_also)
        put(&self->also_kept, frame);
    if (frame->index >= self->keep_from)
        put(&self->kept[frame->index % self->capacity], frame);
}

static ht_frame *find_kept(const ht_footage *self, int64_t index) {
    ht_frame *frame = self->kept[index % self->capacity];
    if (frame && frame->index == index)
        return frame;
    return self->also_kept && self->also_kept->index == index ? self->also_kept : NULL;
}

static decoder *add_decoder(ht_footage *self, ht_error *error) {
    decoder *added = &self->decoders[self->decoder_count];
    added->source = ht_video_open(self->path, &self->settings, self->threads, error);
    self->decoder_count += added->source != NULL;
    return added->source ? added : NULL;
}

/* The nearest that has not passed `index`; else a new one; else the hindmost. */
static decoder *choose_decoder(ht_footage *self, int64_t index) {
    decoder *nearest = NULL, *hindmost = self->decoders;
    for (decoder *each = self->decoders; each < self->decoders + self->decoder_count; each++) {
        if (each->position <= index && (!nearest || each->position > nearest->position))
            nearest = each;
        if (each->position < hindmost->position)
            hindmost = each;
    }
    ht_error the_others_will_do;
    if (!nearest && self->decoder_count < self->most_decoders)
        nearest = add_decoder(self, &the_others_will_do);
    return nearest ? nearest : hindmost;
}

/* Reads from `first` to the present position, and gives the frame there. */
static bool decode(ht_footage *self, decoder *reader, int64_t first, ht_frame **frame,
                   ht_error *error) {
    ht_frame_source *source = reader->source;
    if (reader->has_failed || reader->position != first) {
        /* Only reading past the last frame tells how the file ends. */
        first = MIN(first, source->info.frame_count - 1);
        if (!source->seek(source, first, error))
            return false;
    }
    for (reader->position = first; reader->position <= self->position; reader->position++) {
        g_clear_pointer(frame, ht_frame_free);
        ht_frame *inner = NULL;
        reader->has_failed = !source->next(source, &inner, error);
        if (!inner)
            break;
        keep_if_wanted(self, *frame = share(inner));
    }
    return !reader->has_failed;
}

static bool next(ht_frame_source *source, ht_frame **frame, ht_error *error) {
    ht_footage *self = (ht_footage *)source;
    int64_t index = self->position;
    if ((*frame = find_kept(self, index))) {
        keep_if_wanted(self, hold(*frame));
    } else {
        decoder *reader = choose_decoder(self, index);
        int64_t first = MAX(MAX(reader->position, self->keep_from), index - self->capacity + 1);
        /* Damage on the way here is not this frame's, so it gets a second try on its own. */
        if (!decode(self, reader, MIN(first, index), frame, error) &&
            !(self->most_decoders > 1 && decode(self, reader, index, frame, error)))
            return false;
    }
    self->position += *frame != NULL;
    return true;
}

static bool seek(ht_frame_source *source, int64_t index, ht_error *error) {
    ht_footage *self = (ht_footage *)source;
    ht_frame_source *inner = self->decoders[0].source;
    if (index < 0 || index >= source->info.frame_count)
        return inner->seek(inner, index, error); /* which fails, and says why */
    self->position = index;
    return true;
}

static ht_repetition repetition(const ht_frame_source *source, int64_t index) {
    const ht_footage *self = (const ht_footage *)source;
    ht_repetition found = HT_NEW_PICTURE;
    for (const decoder *each = self->decoders; each < self->decoders + self->decoder_count; each++)
        found = MAX(found, each->source->repetition(each->source, index));
    return found;
}

ht_footage *ht_footage_open(const char *path, const ht_video_settings *settings, int threads,
                            size_t budget_bytes, ht_error *error) {
    g_autofree ht_footage *self = g_new(ht_footage, 1);
    *self = (ht_footage){.path = path,
                         .settings = *settings,
                         .threads = threads,
                         .most_decoders = budget_bytes ? MOST_DECODERS : 1};
    if (!add_decoder(self, error))
        return NULL;
    const ht_frame_source *inner = self->decoders[0].source;
    self->source = (ht_frame_source){.name = inner->name,
                                     .info = inner->info,
                                     .next = next,
                                     .seek = seek,
                                     .repetition = repetition};
    self->capacity = (int)CLAMP(budget_bytes / MAX(inner->info.frame_bytes, 1), 1, MOST_KEPT);
    self->kept = g_new0(ht_frame *, self->capacity);
    return g_steal_pointer(&self);
}

static void forget_before(ht_footage *self, int64_t index) {
    for (int slot = 0; slot < self->capacity; slot++)
        if (self->kept[slot] && self->kept[slot]->index < index)
            g_clear_pointer(&self->kept[slot], ht_frame_free);
}

void ht_footage_free(ht_footage *footage) {
    if (!footage)
        return;
    forget_before(footage, INT64_MAX);
    ht_frame_free(footage->also_kept);
    for (int i = 0; i < footage->decoder_count; i++)
        ht_frame_source_free(footage->decoders[i].source);
    g_free(footage->kept);
    g_free(footage);
}

ht_frame_source *ht_footage_lend(ht_footage *footage, int64_t keep_from, int64_t keep_also) {
    forget_before(footage, MIN(keep_from, keep_also));
    footage->position = 0;
    footage->keep_from = keep_from;
    footage->keep_also = keep_also;
    return &footage->source;
}
