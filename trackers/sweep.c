#include "trackers/sweep.h"

/* In samples of the filter's window: how far apart it looks, and what counts as the same place. */
static const double SPACING = 24;
static const double SAME_PLACE = 6;
/* A glance that is worth a second one, and a match that is worth keeping. */
static const double FAINT_RESPONSE = 0.15;
static const double LEAST_RESPONSE = 0.22;
static const double WEAKEST_SHARE = 0.6;
static const double SCENERY_SHARE = 0.8;
enum {
    MOST_SHAPE_STEPS = 5
};

/* In spacings: across the whole picture at the default size, yet bounded for a tiny box. */
static const double FURTHEST_REACH = 26;

static void keep_strongest(ht_match matches[HT_SWEEP_MATCHES], ht_match match, double same_px) {
    int place = HT_SWEEP_MATCHES - 1;
    for (int i = 0; i < HT_SWEEP_MATCHES; i++)
        if (matches[i].response > 0 && ht_pose_distance(matches[i].pose, match.pose) < same_px)
            place = i;
    if (match.response <= matches[place].response)
        return;
    for (; place > 0 && matches[place - 1].response < match.response; place--)
        matches[place] = matches[place - 1];
    matches[place] = match;
}

static ht_match fit_shape_fully(ht_finder *finder, const ht_frame *frame, ht_match match) {
    for (int step = 0; step < MOST_SHAPE_STEPS; step++) {
        ht_match better = ht_finder_fit_shape(finder, frame, match);
        if (better.response <= match.response)
            break;
        match = better;
    }
    return match;
}

static bool is_scenery(ht_finder *finder, const ht_tracker_start *start, ht_match match,
                       double same_px) {
    if (ht_pose_distance(match.pose, ht_target_pose(start->target)) < ht_target_size(start->target))
        return false;
    ht_match then = ht_finder_glance(finder, start->frame, match.pose);
    return then.response > SCENERY_SHARE * match.response &&
           ht_pose_distance(then.pose, match.pose) < same_px / 2;
}

int ht_sweep(ht_finder *finder, const ht_tracker_start *start, const ht_frame *frame,
             ht_pose centre, double reach_px, ht_match matches[HT_SWEEP_MATCHES]) {
    const ht_clip_info *clip = start->clip;
    double sample_px = finder->view.pitch_px * centre.scale, spacing_px = SPACING * sample_px;
    for (int i = 0; i < HT_SWEEP_MATCHES; i++)
        matches[i] = (ht_match){0};
    double reach = MIN(reach_px / spacing_px, FURTHEST_REACH);
    int most = (int)reach;
    /* A grid through the centre, over the picture and up to half a spacing beyond it. */
    int left = (int)ceil(-centre.x / spacing_px - 0.5),
        top = (int)ceil(-centre.y / spacing_px - 0.5);
    int right = (int)floor((clip->width - centre.x) / spacing_px + 0.5);
    int bottom = (int)floor((clip->height - centre.y) / spacing_px + 0.5);
    for (int row = MAX(top, -most); row <= MIN(bottom, most); row++)
        for (int column = MAX(left, -most); column <= MIN(right, most); column++) {
            if (hypot(row, column) > reach)
                continue;
            ht_pose pose = centre;
            pose.x += column * spacing_px;
            pose.y += row * spacing_px;
            ht_match match = ht_finder_glance(finder, frame, pose);
            if (match.response < FAINT_RESPONSE)
                continue;
            match = ht_finder_glance(finder, frame, match.pose);
            if (match.response > MAX(LEAST_RESPONSE, matches[HT_SWEEP_MATCHES - 1].response) &&
                !is_scenery(finder, start, match, SAME_PLACE * sample_px))
                keep_strongest(matches, match, SAME_PLACE * sample_px);
        }
    int count = 0;
    double strongest = matches[0].response;
    for (; count < HT_SWEEP_MATCHES && matches[count].response > WEAKEST_SHARE * strongest; count++)
        matches[count] = fit_shape_fully(finder, frame, matches[count]);
    return count;
}
