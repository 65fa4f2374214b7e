#include "pipeline/tracking/starts.h"

#include "pipeline/clips/clip_edits.h"
#include "pipeline/clips/joints.h"

#include <math.h>
#include <string.h>

static const char HOW_TO_START[] =
    "give the pixel to follow in the start frame as the columns point_x and point_y of trials.csv "
    "(point_NAME_x and point_NAME_y for each of several), or for all clips with --point X,Y";

static ht_start_point start_point(const ht_trial_start *start) {
    ht_start_point point = start->is_box
                               ? ht_start_point_of_box(start->place)
                               : (ht_start_point){.x = start->place[0], .y = start->place[1]};
    point.name = start->name;
    return point;
}

/* A point without a name is alone, so it neither joins the row's points nor is joined. */
static bool is_overruled(const ht_trial *trial, const char *name) {
    for (int i = 0; i < trial->start_count; i++)
        if (!name || !trial->starts[i].name || g_str_equal(name, trial->starts[i].name))
            return true;
    return false;
}

static bool merge_points(const ht_trial *trial, const ht_track_request *options,
                         ht_track_request *merged, ht_error *error) {
    merged->point_count = 0;
    for (int i = 0; i < trial->start_count; i++)
        if (!ht_request_add_point(merged, start_point(&trial->starts[i]), error))
            return false;
    for (int i = 0; i < options->point_count; i++)
        if (!is_overruled(trial, options->points[i].name) &&
            !ht_request_add_point(merged, options->points[i], error))
            return false;
    return true;
}

/* Options that name a pixel, a frame or a clock can only be true of one camera: the first. */
static ht_clip_settings options_for(const ht_trial *trial, const ht_settings *settings) {
    ht_clip_settings clip = settings->clip;
    if (trial->view > 0) {
        clip.request.point_count = clip.request.start_frame = 0;
        clip.request.end_frame = clip.request.point_frame = -1;
        clip.video.fps = NAN;
        clip.video.timestamps = NULL;
    }
    return clip;
}

static bool take_points(const ht_trial *trial, const ht_settings *settings,
                        ht_track_request *request, ht_error *error) {
    ht_clip_settings options = options_for(trial, settings);
    return merge_points(trial, &options.request, request, error);
}

static ht_clip_settings table_settings(const ht_trial *trial, const ht_settings *settings) {
    ht_clip_settings clip = options_for(trial, settings);
    ht_error already_checked;
    take_points(trial, settings, &clip.request, &already_checked);
    if (!isnan(trial->point_frame))
        clip.request.point_frame = (int)trial->point_frame;
    if (!isnan(trial->start_frame))
        clip.request.start_frame = (int)trial->start_frame;
    if (!isnan(trial->end_frame))
        clip.request.end_frame = (int)trial->end_frame;
    /* A row's own times win over its rate, and either over both options. */
    if (trial->timestamps_path || !isnan(trial->frames_per_second)) {
        clip.video.fps = trial->timestamps_path ? NAN : trial->frames_per_second;
        clip.video.timestamps = trial->timestamps_path;
    }
    return clip;
}

static ht_clip_settings own_settings(const ht_trial *trial, const ht_settings *settings) {
    ht_clip_settings clip = table_settings(trial, settings);
    clip.edits = trial->edits;
    ht_request_take_starts(&clip.request, trial->edits);
    return clip;
}

ht_clip_settings ht_clip_settings_of(const ht_outcome *clip, const ht_settings *settings) {
    ht_clip_settings own = own_settings(clip->given, settings);
    if (clip->way == HT_START_APPEARANCE && clip->example) {
        ht_track_request shown = own_settings(clip->example->given, settings).request;
        memcpy(own.request.points, shown.points, sizeof shown.points);
        own.request.point_count = shown.point_count;
        own.request.point_frame = -1;
        own.has_example = true;
    }
    ht_clip_settle(&own);
    return own;
}

static void note_unused_points(const ht_study *study, const ht_track_request *request,
                               const ht_progress *progress) {
    for (const ht_start_point *point = request->points;
         point < request->points + request->point_count; point++) {
        size_t overruled = 0;
        for (size_t i = 0; i < study->table->rows; i++)
            overruled += is_overruled(&study->trials[i], point->name);
        if (overruled)
            ht_progress_note(progress,
                             "%s: in %zu of %zu trials, the row's own start wins over --%s%s%s",
                             study->table->header->path, overruled, study->table->rows,
                             point->is_box ? "box" : "point", point->name ? " " : "",
                             point->name ? point->name : "");
    }
}

typedef struct {
    const ht_study *study;
    ht_settings *settings;
    GPtrArray *clips;
    GPtrArray *names; /* of the given points; ends in NULL */
    size_t ways[HT_START_WAYS];
} planning;

static bool are_named(const planning *plan) {
    return plan->names->pdata[0] != NULL;
}

static ht_outcome *clip_at(const planning *plan, size_t index) {
    return plan->clips->pdata[index];
}

static bool check_points(const planning *plan, ht_error *error) {
    for (size_t i = 0; i < plan->clips->len; i++) {
        ht_track_request merged;
        if (take_points(clip_at(plan, i)->given, plan->settings, &merged, error))
            continue;
        ht_error_prefix(error, "%s: line %zu", plan->study->table->header->path,
                        clip_at(plan, i)->line);
        error->kind = HT_ERROR_INPUT;
        if (!ht_problems_pass(plan->settings->problems, clip_at(plan, i)->line, error))
            return false;
    }
    return true;
}

static bool collect_names(const planning *plan, ht_error *error) {
    const ht_table *table = plan->study->table;
    size_t unnamed_line = 0;
    for (size_t i = 0; i < plan->clips->len; i++) {
        ht_clip_settings clip = own_settings(clip_at(plan, i)->given, plan->settings);
        if (clip_at(plan, i)->given->excluded || ht_clip_way(&clip) != HT_START_GIVEN)
            continue;
        for (int point = 0; point < clip.request.point_count; point++) {
            const char *name = clip.request.points[point].name;
            if (!name)
                unnamed_line = unnamed_line ? unnamed_line : clip_at(plan, i)->line;
            else if (!g_ptr_array_find_with_equal_func(plan->names, name, g_str_equal, NULL))
                g_ptr_array_add(plan->names, (char *)name);
        }
    }
    g_ptr_array_add(plan->names, NULL);
    return !(unnamed_line && are_named(plan)) ||
           ht_fail(error,
                   "%s: the point for line %zu has no name, while other trials follow %s; name "
                   "the points of all trials, or of none",
                   table->header->path, unnamed_line, (const char *)plan->names->pdata[0]);
}

/* Naming a joint in one trial's correction must not change what the network follows in the rest. */
static bool is_led_by_network(const planning *plan) {
    for (size_t i = 0; i < plan->clips->len; i++) {
        ht_clip_settings clip = table_settings(clip_at(plan, i)->given, plan->settings);
        if (!clip_at(plan, i)->given->excluded && ht_clip_way(&clip) != HT_START_HAND)
            return false;
    }
    for (char **name = (char **)plan->names->pdata; *name; name++)
        if (ht_hand_joint_find(*name) < 0)
            return false;
    return true;
}

/* One choice for the whole study: a trial that lacks the point must fail, not yield another's. */
static bool choose_among_given(const planning *plan, ht_error *error) {
    plan->settings->analysed = ht_joints_foremost(plan->settings->joint);
    if (are_named(plan) && is_led_by_network(plan)) {
        if (!plan->settings->analysed)
            plan->settings->analysed = ht_joint_names[HT_INDEX_TIP];
        return true;
    }
    if (ht_joint_choose((const char *const *)plan->names->pdata, &plan->settings->analysed, error))
        return true;
    ht_error_prefix(error, "%s", plan->study->table->header->path);
    return false;
}

static void take_own_ways(const planning *plan) {
    const char *joint = plan->settings->analysed;
    for (size_t i = 0; i < plan->clips->len; i++) {
        ht_outcome *outcome = clip_at(plan, i);
        if (outcome->fate != HT_FATE_USED)
            continue;
        ht_clip_settings clip = own_settings(outcome->given, plan->settings);
        ht_point_names points = ht_clip_points(&clip);
        ht_start_way way = ht_clip_way(&clip);
        if (way != HT_START_GIVEN || ht_points_find(&points, joint) >= 0)
            outcome->way = way;
    }
}

static ptrdiff_t rows_apart(const ht_outcome *clip, const ht_outcome *other) {
    return ABS(clip->given - other->given);
}

/* Neither the network nor motion can find a point that the user named otherwise. */
static bool can_find(const planning *plan, ht_start_way way) {
    int joint = ht_hand_joint_find(plan->settings->analysed);
    if (are_named(plan) && way == HT_START_HAND)
        return joint >= 0;
    if (are_named(plan) && way == HT_START_MOTION)
        return joint == HT_INDEX_TIP;
    return way != HT_START_NONE;
}

/* A start that only corrections.csv gives is an example for those who have no other way, so that
 * rescuing one trial does not change its neighbours. */
static bool is_example(const planning *plan, const ht_outcome *clip, bool from_edits) {
    if (clip->way != HT_START_GIVEN)
        return false;
    ht_track_request request = table_settings(clip->given, plan->settings).request;
    return (request.point_count == 0) == from_edits &&
           ht_request_take_starts(&request, clip->given->edits);
}

/* Each clip takes the nearest row of its participant that has a point in the same view; of two, the
 * earlier. */
static void take_examples(const planning *plan, bool from_edits, bool from_below) {
    g_autoptr(GHashTable) latest = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t count = plan->clips->len;
    for (size_t step = 0; step < count; step++) {
        size_t index = from_below ? count - 1 - step : step;
        ht_outcome *outcome = clip_at(plan, index);
        g_autofree char *key = g_strdup_printf("%d %s", outcome->given->view, outcome->participant);
        if (is_example(plan, outcome, from_edits))
            g_hash_table_insert(latest, g_strdup(key), outcome);
        const ht_outcome *example = g_hash_table_lookup(latest, key);
        if (!example || outcome->fate != HT_FATE_USED ||
            own_settings(outcome->given, plan->settings).request.point_count > 0 ||
            (outcome->example &&
             (!is_example(plan, outcome->example, from_edits) ||
              rows_apart(outcome, outcome->example) <= rows_apart(outcome, example))))
            continue;
        bool tries_network =
            from_edits && outcome->way == HT_START_HAND && can_find(plan, HT_START_HAND);
        outcome->way = tries_network ? HT_START_HAND : HT_START_APPEARANCE;
        outcome->example = example;
    }
}

static void count_or_fail(planning *plan, size_t index) {
    ht_outcome *outcome = clip_at(plan, index);
    const char *path = outcome->given->video_path, *joint = plan->settings->analysed;
    if (!can_find(plan, outcome->way))
        outcome->way = HT_START_NONE;
    plan->ways[outcome->way]++;
    int number = outcome->given->view + 1;
    if (outcome->way == HT_START_NONE && number > 1)
        ht_outcome_drop(outcome, HT_FATE_FAILED,
                        "%s has no start point; fill in point%s%s_x_%d and point%s%s_y_%d, or "
                        "exclude the trial",
                        path, joint ? "_" : "", joint ? joint : "", number, joint ? "_" : "",
                        joint ? joint : "", number);
    else if (outcome->way == HT_START_NONE && joint)
        ht_outcome_drop(outcome, HT_FATE_FAILED,
                        "%s has no start point for %s; fill in point_%s_x and point_%s_y, or "
                        "exclude the trial",
                        path, joint, joint, joint);
    else if (outcome->way == HT_START_NONE)
        ht_outcome_drop(outcome, HT_FATE_FAILED, "%s has no start point; %s", path, HOW_TO_START);
}

/* Unless --joint says otherwise, the network follows the joints that other trials were given. */
static bool prepare_hand(const planning *plan, ht_error *error) {
    ht_settings *settings = plan->settings;
    ht_track_request *request = &settings->clip.request;
    if (are_named(plan) && !settings->joint && !is_led_by_network(plan)) {
        for (char **name = (char **)plan->names->pdata; *name; name++)
            if (ht_hand_joint_find(*name) >= 0)
                request->joints[request->joint_count++] = ht_hand_joint_find(*name);
    } else if (!ht_joints_request(settings->joint, request, error)) {
        return false;
    }
    if (!settings->analysed)
        settings->analysed = ht_joints_foremost(settings->joint);
    if (!settings->analysed)
        settings->analysed = ht_joint_names[HT_INDEX_TIP];
    static const ht_clip_info any_clip = {.width = 640, .height = 480, .frames_per_second = 30};
    g_autoptr(ht_hand_watch) watch =
        ht_hand_watch_new(&settings->clip.tracker.hands, &any_clip, error);
    return watch != NULL;
}

static void note_ways(const planning *plan, const ht_progress *progress) {
    const char *path = plan->study->table->header->path;
    const ht_clip_settings *clip = &plan->settings->clip;
    bool has_points = clip->request.point_count > 0;
    for (size_t i = 0; i < plan->clips->len; i++)
        has_points = has_points || clip_at(plan, i)->given->start_count > 0;
    if (has_points && ht_clip_ignores_points(clip))
        ht_progress_note(progress, "%s", HT_POINTS_IGNORED);
    else
        note_unused_points(plan->study, &clip->request, progress);
    if (plan->ways[HT_START_HAND] && plan->ways[HT_START_GIVEN] && has_points)
        ht_progress_note(progress,
                         "%s: in %zu of %u %s there is no point, so the hand network follows "
                         "%s; the others' points are taken to be the same joint",
                         path, plan->ways[HT_START_HAND], plan->clips->len,
                         plan->study->further_views ? "views" : "trials", plan->settings->analysed);
}

bool ht_starts_plan(const ht_study *study, ht_settings *settings, const ht_progress *progress,
                    GArray *outcomes, ht_error *error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) clips = ht_outcomes_clips(outcomes);
    planning plan = {study, settings, clips, .names = names};
    if (!ht_clip_check(&settings->clip, error) || !check_points(&plan, error) ||
        !collect_names(&plan, error) || (are_named(&plan) && !choose_among_given(&plan, error)))
        return false;
    take_own_ways(&plan);
    for (int from_edits = 0; from_edits < 2 && ht_clip_takes_examples(&settings->clip);
         from_edits++) {
        take_examples(&plan, from_edits, false);
        take_examples(&plan, from_edits, true);
    }
    size_t wanted = 0;
    for (size_t i = 0; i < clips->len; i++)
        if (clip_at(&plan, i)->fate == HT_FATE_USED) {
            wanted++;
            count_or_fail(&plan, i);
        }
    ht_outcomes_fold_views(outcomes);
    if (wanted == 0)
        return true;
    if (plan.ways[HT_START_NONE] == wanted && !are_named(&plan))
        return ht_fail(error, "%s: no clip has a start point; %s", study->table->header->path,
                       HOW_TO_START);
    if (!(plan.ways[HT_START_HAND] ? prepare_hand(&plan, error) : choose_among_given(&plan, error)))
        return false;
    note_ways(&plan, progress);
    return true;
}
