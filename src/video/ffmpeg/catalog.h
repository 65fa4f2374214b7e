/* The frames of a file, listed before any is decoded. */
#ifndef HT_VIDEO_FFMPEG_CATALOG_H
#define HT_VIDEO_FFMPEG_CATALOG_H

#include "video/ffmpeg/container.h"

enum {
    HT_NOT_SHOWN = INT_MIN, /* in place of a frame number */
};

/* A packet at which decoding can start. */
typedef struct {
    ht_packet_mark mark;
    int frame;
} ht_key_frame;

typedef struct {
    int packet_count, frame_count;
    int *frame_of_packet; /* negative for packets that give no frame */
    int64_t *stamps;      /* of each frame, in the stream's time base; NULL if any is missing */
    bool has_any_stamp;
    bool has_showing_times; /* as opposed to decoding times alone */
    int reorder_depth;      /* as far as the stamps tell: frames held back to be shown later */
    GArray *keys;           /* of ht_key_frame; never empty */
    ht_file_ending ending;
} ht_catalog;

/* With `first_only`, the file is taken to break off after one packet. */
bool ht_catalog_scan(ht_catalog *catalog, ht_container *container, bool first_only,
                     ht_error *error);
void ht_catalog_clear(ht_catalog *catalog);

/* The most frames between two keys that are known to serve for seeking. */
int ht_catalog_longest_seek(const ht_catalog *catalog);

/* Makes frame `count` frame 0. */
void ht_catalog_drop_first(ht_catalog *catalog, int count);

static inline ht_key_frame *ht_catalog_key(const ht_catalog *catalog, guint index) {
    return &g_array_index(catalog->keys, ht_key_frame, index);
}

#endif
