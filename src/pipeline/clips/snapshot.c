#include "pipeline/clips/snapshot.h"

#include "trackers/colour.h"
#include "trackers/target.h"

#include <string.h>
#include <webp/encode.h>

static const double SIDE_IN_TARGETS = 2.5;
static const float QUALITY = 65;

static void frame_the_points(ht_start_record *record, const ht_clip_info *clip) {
    ht_place low = record->points[record->analysed], high = low;
    for (const ht_place *at = record->points; at < record->points + record->point_count; at++) {
        low = (ht_place){fmin(low.x, at->x), fmin(low.y, at->y)};
        high = (ht_place){fmax(high.x, at->x), fmax(high.y, at->y)};
    }
    double size_px = ht_default_target_px(clip), span_px = MAX(high.x - low.x, high.y - low.y);
    record->picture_centre = (ht_place){(low.x + high.x) / 2, (low.y + high.y) / 2};
    record->picture_side_px = MAX(SIDE_IN_TARGETS * size_px, span_px + size_px);
}

/* Gives the number of bytes, which the caller frees with WebPFree. */
static size_t encode(const ht_frame *frame, const ht_start_record *record, uint8_t **bytes) {
    ht_view view;
    ht_picture picture;
    ht_view_init(&view, NULL, 3, record->picture_side_px / HT_PATCH_SIDE);
    ht_view_cut(&view, frame,
                (ht_pose){record->picture_centre.x, record->picture_centre.y, .scale = 1},
                &picture);
    ht_view_clear(&view);
    uint8_t rgb[HT_PATCH_AREA][3];
    for (int i = 0; i < HT_PATCH_AREA; i++) {
        float levels[3];
        ht_picture_rgb(&picture, i, levels);
        for (int colour = 0; colour < 3; colour++)
            rgb[i][colour] = (uint8_t)ht_level_byte(levels[colour]);
    }
    return WebPEncodeRGB((uint8_t *)rgb, HT_PATCH_SIDE, HT_PATCH_SIDE, 3 * HT_PATCH_SIDE, QUALITY,
                         bytes);
}

static ht_start_record *with_picture(ht_start_record *record, ht_frame_source *source) {
    g_autoptr(ht_frame) frame = NULL;
    ht_error only_the_picture_is_lost;
    if (!source->seek(source, record->frame, &only_the_picture_is_lost) ||
        !source->next(source, &frame, &only_the_picture_is_lost) || !frame)
        return record;
    frame_the_points(record, &source->info);
    uint8_t *bytes = NULL;
    record->picture_bytes = encode(frame, record, &bytes);
    record = g_realloc(record, sizeof *record + record->picture_bytes);
    if (bytes)
        memcpy(record->picture, bytes, record->picture_bytes);
    WebPFree(bytes);
    return record;
}

ht_start_record *ht_snapshot_take(ht_frame_source *source, const ht_tracked *track, int analysed,
                                  int64_t given_frame) {
    int count = track->points.count;
    for (size_t step = 0; step < track->frames; step++) {
        const ht_track_row *rows = &track->rows[step * (size_t)count];
        if (rows->frame < given_frame || isnan(rows[analysed].x))
            continue;
        ht_start_record *record = g_new0(ht_start_record, 1);
        record->frame = rows->frame;
        record->point_count = count;
        record->analysed = analysed;
        for (int point = 0; point < count; point++)
            record->points[point] =
                (ht_place){ht_track_rounded(rows[point].x), ht_track_rounded(rows[point].y)};
        return source ? with_picture(record, source) : record;
    }
    return NULL;
}
