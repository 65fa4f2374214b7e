/* With a cache, tracks are taken from it on all threads. Without, each is taken as it comes back
 * from its worker. */
#include "pipeline/tracking/tracking.h"

#include "core/parallel.h"
#include "pipeline/output/output.h"
#include "pipeline/tracking/cache.h"
#include "pipeline/tracking/dispatch.h"

typedef struct {
    const ht_settings *settings;
    const char *out_folder;
    GPtrArray *clips;
    ht_track_taker *take;
    void *context;
    int has_broken_down; /* set by the first thread that fills `error` */
    ht_error *error;
} tracking;

static ht_point_loss *count_losses(const ht_tracked *track) {
    ht_point_loss *losses = g_new0(ht_point_loss, track->points.count + 1);
    for (int point = 0; point < track->points.count; point++)
        losses[point] =
            (ht_point_loss){track->points.names[point], ht_tracked_lost_frames(track, point)};
    return losses;
}

void ht_outcome_count_frames(ht_outcome *outcome, const ht_tracked *track, int analysed) {
    outcome->frames = ht_tracked_count(track, analysed, outcome->frames_per_second);
    outcome->losses = track->points.names[0] ? count_losses(track) : NULL;
}

static bool take_packet(const tracking *job, ht_outcome *clip, const ht_outcome *twin,
                        GBytes *packet, ht_error *error) {
    ht_unpacked found = ht_packet_open(packet, clip, job->settings);
    const ht_trial_reply *head = found.head;
    int analysed = ht_points_find(&found.track.points, job->settings->analysed);
    ht_trial_settle_way(clip, head);
    ht_packet_remark(&found, clip);
    clip->start = g_memdup2(found.start, head->start_bytes);
    if (clip->start)
        clip->start->analysed = analysed;
    clip->clock = *head->clock ? g_intern_string(head->clock) : NULL;
    clip->frames_per_second = head->frames_per_second;
    clip->declared_frames = head->declared_frames;
    clip->by_fields = head->by_fields;
    clip->width = head->width;
    clip->height = head->height;
    ht_outcome_count_frames(clip, &found.track, analysed);
    if (!head->whole)
        ht_outcome_drop(clip, HT_FATE_FAILED, "%s", head->error.message);
    if (clip->track_name && found.track.frames > 0 &&
        !ht_output_write(job->out_folder, clip->track_name, ht_tracked_table(&found.track), error))
        return false;
    return job->take(job->context, clip, head->whole ? &found.track : NULL, twin, error);
}

static bool take_fresh(void *context, const ht_clip_task *task, GBytes *packet, ht_error *error) {
    for (guint i = 0; i <= (task->twins ? task->twins->len : 0); i++)
        if (!take_packet(context, i ? task->twins->pdata[i - 1] : task->clip, i ? task->clip : NULL,
                         packet, error))
            return false;
    return true;
}

static void take_cached(void *context, size_t index, G_GNUC_UNUSED int worker) {
    tracking *job = context;
    ht_outcome *clip = job->clips->pdata[index];
    if (clip->fate != HT_FATE_USED || g_atomic_int_get(&job->has_broken_down))
        return;
    ht_error cause;
    g_autoptr(GBytes) packet = ht_cache_packet(job->settings->cache, clip, &cause);
    if (!(packet && take_packet(job, clip, NULL, packet, &cause)) &&
        g_atomic_int_compare_and_exchange(&job->has_broken_down, 0, 1))
        *job->error = cause;
}

bool ht_study_track(GArray *outcomes, const ht_settings *settings, const char *out_folder,
                    const ht_progress *progress, ht_track_taker *take, void *context,
                    ht_error *error) {
    g_autoptr(GPtrArray) clips = ht_outcomes_clips(outcomes);
    tracking job = {settings, out_folder, clips, take, context, .error = error};
    if (!settings->cache)
        return ht_clips_dispatch(clips, settings, progress, take_fresh, &job, error);
    ht_parallel_for(clips->len, settings->work.threads, take_cached, &job);
    return !job.has_broken_down;
}
