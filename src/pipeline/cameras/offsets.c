#include "pipeline/cameras/offsets.h"

#include "pipeline/cameras/placing.h"
#include "pipeline/tracking/schedule.h"
#include "pipeline/tracking/starts.h"

/* NULL if the trial has no offset to find. */
static char *sharing_key(const ht_outcome *trial, const ht_settings *settings) {
    GString *key = g_string_new(NULL);
    bool is_known = true;
    for (int view = 0; trial->placing && view < ht_view_count(trial); view++) {
        const ht_outcome *clip = ht_view_at(trial, view);
        ht_clip_settings own = ht_clip_settings_of(clip, settings);
        g_autofree char *video = ht_video_key(clip->given->video_path, &own.video);
        double offset = trial->placing->facts.views[view].clock.offset_seconds;
        g_string_append_printf(key, "%s\n%p %a\n", video, (const void *)clip->camera, offset);
        is_known = is_known && !isnan(offset);
    }
    return g_string_free(key, is_known);
}

static int compare_earliest_first(const void *first, const void *second) {
    double a = fmax((*(const ht_outcome *const *)first)->given->start_frame, 0);
    double b = fmax((*(const ht_outcome *const *)second)->given->start_frame, 0);
    return (a > b) - (a < b);
}

/* Adds the frames that come after those so far. A lost sample stands in any gap between them. */
static void append_clip(ht_view_set *set, int view, const ht_tracked *track, int point,
                        int64_t *last_frame) {
    size_t first = 0, stride = (size_t)track->points.count;
    while (first < track->frames && track->rows[first * stride].frame <= *last_frame)
        first++;
    if (first == track->frames)
        return;
    GArray *times = set->times[view];
    if (times->len > 0 && track->rows[first * stride].frame > *last_frame + 1) {
        double before = g_array_index(times, double, times->len - 1);
        ht_track_row gap = {.time_seconds =
                                (before + track->rows[first * stride].time_seconds) / 2};
        ht_view_set_append(set, view, &(ht_tracked){{.count = 1}, &gap, 1}, (int[]){-1}, 0, 1);
    }
    ht_view_set_append(set, view, track, &point, first, track->frames);
    *last_frame = track->rows[(track->frames - 1) * stride].frame;
}

static bool join_clips(ht_view_set *set, int view, const GPtrArray *trials, const ht_spool *spool,
                       const ht_settings *settings, ht_error *error) {
    g_autoptr(GPtrArray) clips = g_ptr_array_new();
    for (guint i = 0; i < trials->len; i++)
        g_ptr_array_add(clips, ht_view_at(trials->pdata[i], view));
    g_ptr_array_sort(clips, compare_earliest_first);
    int64_t last_frame = -1;
    for (guint i = 0; i < clips->len; i++) {
        g_autofree ht_tracked *track = ht_spool_get(spool, clips->pdata[i], error);
        if (!track)
            return false;
        append_clip(set, view, track, ht_points_find(&track->points, settings->analysed),
                    &last_frame);
    }
    return true;
}

static bool share(const GPtrArray *trials, const ht_spool *spool, const ht_settings *settings,
                  ht_error *error) {
    g_auto(ht_view_set) set = {0};
    ht_view_set_start(&set, trials->pdata[0], 1);
    for (int view = 0; view < set.count; view++)
        if (!join_clips(&set, view, trials, spool, settings, error))
            return false;
    ht_error reason;
    g_autoptr(ht_triangulation) places =
        ht_view_set_triangulate(&set, settings, settings->work.threads, &reason);
    for (guint i = 0; i < trials->len; i++) {
        ht_outcome *trial = trials->pdata[i];
        trial->placing->facts.sharing_trials = trials->len;
        for (int view = 1; places && view < set.count; view++)
            trial->placing->facts.views[view].clock = places->clocks[view];
        if (!places)
            ht_outcome_drop(trial, HT_FATE_LEFT_OUT, "over all %u trials of its videos: %s",
                            trials->len, reason.message);
    }
    return true;
}

bool ht_offsets_share(GArray *outcomes, const ht_spool *spool, const ht_settings *settings,
                      ht_error *error) {
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint row = 0; row < outcomes->len; row++) {
        ht_outcome *trial = HT_OUTCOME(outcomes, row);
        g_autofree char *key = trial->fate == HT_FATE_USED ? sharing_key(trial, settings) : NULL;
        if (key && !g_hash_table_contains(by_key, key)) {
            g_ptr_array_add(groups, g_ptr_array_new());
            g_hash_table_insert(by_key, g_strdup(key), groups->pdata[groups->len - 1]);
        }
        if (key)
            g_ptr_array_add(g_hash_table_lookup(by_key, key), trial);
    }
    for (guint i = 0; i < groups->len; i++) {
        const GPtrArray *trials = groups->pdata[i];
        if (trials->len > 1 && !share(trials, spool, settings, error))
            return false;
    }
    return true;
}
