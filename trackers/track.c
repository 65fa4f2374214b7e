#include "trackers/track.h"

#include "trackers/passes.h"

static bool check_order(const ht_frame_source *source, const ht_track_request *request,
                        int64_t given, ht_error *error) {
    int64_t last = ht_request_last_frame(request);
    if (last < request->start_frame)
        return ht_fail_usage(error, "%s: the end frame, %d, is before the start frame; swap them",
                             source->name, request->end_frame);
    if (given < request->start_frame || given > last)
        return ht_fail_usage(error,
                             "%s: the point frame, %d, must lie from the start frame to the "
                             "end frame",
                             source->name, request->point_frame);
    return true;
}

static bool check_request(const ht_passage *passage, int64_t given, ht_error *error) {
    const ht_frame_source *source = passage->source;
    const ht_track_request *request = passage->request;
    if (passage->type->track && request->joint_count == 0)
        return ht_fail_usage(error, "%s: say which joints to follow, with --joint", source->name);
    if (!passage->type->track && request->point_count == 0)
        return ht_fail_usage(
            error,
            "%s: tell the tracker '%s' what to follow, with --point X,Y or --box X,Y,W,H (pixels "
            "from the top left of its %d x %d picture)",
            source->name, passage->type->choice.name, source->info.width, source->info.height);
    return check_order(source, request, given, error);
}

static void note_early_end(const ht_frame_source *source, const ht_track_request *request,
                           const ht_progress *progress) {
    if (request->end_frame >= source->info.frame_count)
        ht_progress_note(progress, "%s: the end frame is %d, but the last one is %d", source->name,
                         request->end_frame, (int)source->info.frame_count - 1);
}

bool ht_track_check_frames(ht_frame_source *source, const ht_track_request *request,
                           const ht_progress *progress, ht_error *error) {
    int64_t given = ht_request_given_frame(request);
    if (!check_order(source, request, given, error) || !source->seek(source, given, error))
        return false;
    note_early_end(source, request, progress);
    return true;
}

bool ht_track(ht_frame_source *source, const ht_track_request *request,
              const ht_tracker_settings *settings, const ht_progress *progress, GArray *rows,
              ht_error *error) {
    const ht_tracker_type *type = ht_tracker_type_for(settings, request);
    int64_t first = request->start_frame;
    int64_t given = type->track ? first : ht_request_given_frame(request);
    int64_t last = ht_request_last_frame(request);
    g_autoptr(ht_reel) reel = ht_reel_new(source);
    g_autoptr(ht_pyramid) pyramid = ht_pyramid_new(&source->info, given);
    ht_passage passage = {source,
                          request,
                          settings,
                          type,
                          progress,
                          reel,
                          pyramid,
                          .last_index = last,
                          .frame_total =
                              (size_t)MAX(0, MIN(last, source->info.frame_count - 1) - first)};
    if (!check_request(&passage, given, error) ||
        !ht_reel_get(reel, given, &passage.given_frame, error))
        return false;
    if (!passage.given_frame)
        return ht_fail(error, "%s: has no frame %d; 'handtrace probe' counts its frames",
                       source->name, (int)given);
    ht_reel_pin(reel, passage.given_frame);
    ht_reel_limit(reel, first);
    note_early_end(source, request, progress);
    return (type->track ? type->track : ht_track_points)(&passage, rows, error);
}
