/* One frame cannot tell a finger from what is behind it, and the next clip has other things there.
 * So the point is followed until the cut-out knows its outline, and two correlation filters are
 * averaged on the way, which blurs the background out of them. To search, both filters sweep the
 * picture at several angles and sizes, and the cut-out is laid on each of their matches. */
#include "trackers/look.h"

#include "trackers/sweep.h"

/* In target sizes. */
static const double FAR_SIZE = 3, ENOUGH_TRAVEL = 4, LESSON_TRAVEL = 0.2, SAME_PLACE = 0.25,
                    NEARBY = 2;
static const double LONGEST_LOSS_SECONDS = 0.05;
static const double SWEPT_SCALES[] = {1, 0.8, 1.25}, SWEPT_TURN_RADIANS = 0.3;
static const double LARGEST_SIZE_RATIO = 1.6;
static const double ALIGNING_SECONDS = 0.05;
enum {
    SWEPT_TURNS = 3, /* to each side */
    ALIGNMENTS = 3,
    MOST_EXAMINED = 32
};

static void teach_filters(ht_look *look, const ht_frame *frame, ht_pose pose, int lessons) {
    ht_finder_learn(&look->near, frame, pose, 1.0F / (float)lessons);
    ht_finder_learn(&look->far, frame, pose, 1.0F / (float)lessons);
}

static void follow(ht_look *look, ht_history *history, int64_t last) {
    ht_trail *trail = look->trail;
    int64_t first = trail->start.frame->index, direction = last < first ? -1 : 1;
    double size_px = ht_target_size(look->target);
    ht_pose origin = ht_target_pose(look->target), taught = origin;
    int lessons = 1;
    for (int64_t step = 1; step <= direction * (last - first); step++) {
        const ht_frame *frame = NULL;
        ht_error its_own_trial_tells;
        if (!ht_reel_get(history->reel, first + direction * step, &frame, &its_own_trial_tells) ||
            !frame)
            return;
        ht_history_add(history, frame);
        ht_history_revise(history, step, ht_trail_step(trail, frame));
        ht_pose pose = trail->certain.pose;
        if (ht_pose_distance(pose, taught) > LESSON_TRAVEL * size_px &&
            (frame = ht_history_frame(history, trail->certain.step))) {
            teach_filters(look, frame, pose, ++lessons);
            taught = pose;
        }
        look->travel_px = MAX(look->travel_px, ht_pose_distance(pose, origin));
        if (look->travel_px > ENOUGH_TRAVEL * size_px ||
            trail->senses.seconds_lost > LONGEST_LOSS_SECONDS)
            return;
    }
}

static ht_look *learn_with_outline(ht_tracker_start start, ht_reel *reel, int64_t last,
                                   float outline_radius) {
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(ht_track_row));
    ht_history history = {reel, rows, .settled_step = 0};
    ht_history_add(&history, start.frame);
    ht_history_revise(&history, 0, (ht_sighting){start.target.x, start.target.y, 1});
    start.history = &history;
    ht_look *look = g_aligned_alloc0(1, sizeof *look, alignof(ht_look));
    look->target = start.target;
    look->trail = ht_trail_new(&start, outline_radius);
    ht_finder_init(&look->near, &start);
    start.target.width *= FAR_SIZE;
    start.target.height *= FAR_SIZE;
    ht_finder_init(&look->far, &start);
    ht_cutout *cutout = &look->trail->senses.cutout;
    ht_picture given_look = cutout->layers.look;
    follow(look, &history, last);
    /* Only the outline is kept: the given frame is the sharp one, and fixes where the point is. */
    cutout->layers.look = given_look;
    cutout->layer_kernels->derive(&cutout->layers);
    return look;
}

/* A wrong first guess at the outline loses the point as soon as it moves. */
ht_look *ht_look_learn(ht_tracker_start start, ht_reel *reel, int64_t last) {
    ht_look *best = learn_with_outline(start, reel, last, ht_outline_radii[0]);
    for (size_t guess = 1; guess < G_N_ELEMENTS(ht_outline_radii) && best->trail->is_lost &&
                           !ht_senses_are_mature(&best->trail->senses);
         guess++) {
        ht_look *other = learn_with_outline(start, reel, last, ht_outline_radii[guess]);
        bool is_better = other->travel_px > best->travel_px;
        ht_look_free(is_better ? best : other);
        best = is_better ? other : best;
    }
    return best;
}

void ht_look_free(ht_look *look) {
    ht_trail_free(look->trail);
    ht_finder_clear(&look->near);
    ht_finder_clear(&look->far);
    g_aligned_free(look);
}

static int compare_best_first(const void *first, const void *second) {
    const ht_resemblance *a = first, *b = second;
    return (a->score < b->score) - (a->score > b->score);
}

static void keep_separate(GArray *places, double same_px, guint most) {
    g_array_sort(places, compare_best_first);
    ht_resemblance *all = (ht_resemblance *)places->data;
    guint kept = 0;
    for (guint i = 0; i < places->len && kept < most; i++) {
        bool is_new = true;
        for (guint other = 0; other < kept; other++)
            is_new = is_new && ht_pose_distance(all[other].pose, all[i].pose) > same_px;
        if (is_new)
            all[kept++] = all[i];
    }
    g_array_set_size(places, kept);
}

/* Only a peak at the pose itself speaks for it. */
static double response_at(ht_finder *finder, const ht_frame *frame, ht_pose pose) {
    const double tolerance_samples = 5;
    ht_match match = ht_finder_glance(finder, frame, pose);
    double stray = ht_pose_distance(match.pose, pose) /
                   (tolerance_samples * finder->view.pitch_px * pose.scale);
    return match.response / (1 + stray * stray);
}

ht_pose ht_look_pose_at(ht_look *look, const ht_frame *frame, double x, double y) {
    ht_resemblance best = {.score = -INFINITY};
    for (size_t i = 0; i < G_N_ELEMENTS(SWEPT_SCALES); i++)
        for (int turn = -SWEPT_TURNS; turn <= SWEPT_TURNS; turn++) {
            ht_pose pose = {x, y, .scale = SWEPT_SCALES[i],
                            .angle_radians = turn * SWEPT_TURN_RADIANS};
            double score =
                response_at(&look->near, frame, pose) + response_at(&look->far, frame, pose);
            if (score > best.score)
                best = (ht_resemblance){pose, score};
        }
    return best.pose;
}

static void sweep(ht_look *look, ht_finder *finder, const ht_tracker_start *anywhere,
                  ht_pose centre, double reach_px, GArray *places) {
    const ht_frame *frame = anywhere->frame;
    centre.scale = CLAMP(centre.scale, HT_SMALLEST_SCALE, HT_LARGEST_SCALE);
    for (int turn = -SWEPT_TURNS; turn <= SWEPT_TURNS; turn++) {
        centre.angle_radians = turn * SWEPT_TURN_RADIANS;
        ht_match matches[HT_SWEEP_MATCHES];
        int count = ht_sweep(finder, anywhere, frame, centre, reach_px, matches);
        for (int i = 0; i < count; i++) {
            ht_match near = ht_finder_find(&look->near, frame, matches[i].pose);
            ht_resemblance place = {near.pose,
                                    near.response + response_at(&look->far, frame, near.pose)};
            g_array_append_val(places, place);
        }
    }
}

static ht_resemblance examine(ht_look *look, const ht_frame *frame, ht_pose pose) {
    ht_cutout *cutout = &look->trail->senses.cutout;
    ht_fit fit = {pose, .gain = 1};
    for (int i = 0; i < ALIGNMENTS; i++) {
        /* Taking this for its first place keeps the cut-out from expecting the old background. */
        cutout->scene = frame;
        cutout->first_pose = fit.pose;
        fit = ht_cutout_align(cutout, frame, fit, ALIGNING_SECONDS, true);
    }
    double near = response_at(&look->near, frame, fit.pose);
    double far = response_at(&look->far, frame, fit.pose);
    ht_disagreement differs = fit.disagreement;
    double score = (near + far + (1 - differs.tip) + (1 - differs.body) + (1 - differs.skin)) / 5;
    return (ht_resemblance){fit.pose, score};
}

/* Views know frames by their numbers, which another clip has too. */
static void turn_views_to(ht_look *look, ht_pyramid *pyramid) {
    ht_cutout *cutout = &look->trail->senses.cutout;
    ht_view *views[] = {&look->near.view, &look->far.view, &cutout->view, &cutout->scene_view};
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
        views[i]->frame_index = -1;
        views[i]->pyramid = pyramid;
    }
}

GArray *ht_look_search(ht_look *look, const ht_frame *frame, const ht_clip_info *clip,
                       ht_pose usual) {
    g_autoptr(ht_pyramid) pyramid = ht_pyramid_new(clip, frame->index);
    turn_views_to(look, pyramid);
    /* A target that covers everything leaves nothing to be dismissed as scenery. */
    ht_tracker_start anywhere = {frame, .clip = clip,
                                 .target = {.width = INFINITY, .height = INFINITY}};
    GArray *places = g_array_new(FALSE, FALSE, sizeof(ht_resemblance));
    double scale = usual.scale;
    double size_px = scale * ht_target_size(look->target), same_px = SAME_PLACE * size_px;
    /* A sweep gives few matches, and clutter must not crowd out those at the likeliest place. */
    sweep(look, &look->near, &anywhere, usual, NEARBY * size_px, places);
    sweep(look, &look->near, &anywhere, usual, INFINITY, places);
    for (size_t i = 0; i < G_N_ELEMENTS(SWEPT_SCALES); i++) {
        usual.scale = scale * SWEPT_SCALES[i];
        sweep(look, &look->far, &anywhere, usual, INFINITY, places);
    }
    keep_separate(places, same_px / 2, MOST_EXAMINED);
    for (guint i = 0; i < places->len; i++) {
        ht_resemblance *place = &g_array_index(places, ht_resemblance, i);
        *place = examine(look, frame, place->pose);
        if (!ht_clip_contains(clip, place->pose.x, place->pose.y) ||
            fabs(log(place->pose.scale / scale)) > log(LARGEST_SIZE_RATIO))
            place->score = 0;
    }
    keep_separate(places, same_px, MOST_EXAMINED);
    turn_views_to(look, NULL);
    return places;
}
