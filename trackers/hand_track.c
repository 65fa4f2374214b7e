/* Which hand is wanted shows only at the end, so both are followed. The network looks whenever a
 * carried joint may have drifted by a fair part of the network's own error, and at a slow beat. */
#include "trackers/carrier.h"

/* Against the hand's size: a joint's target, and the standard deviation of the network's places. */
static const double TARGET_SHARE = 0.3, PLACE_ERROR_SHARE = 0.02, SMALLEST_TARGET_PX = 20;
static const double DRIFT_TO_LOOK = 0.25; /* of that error's variance */
/* The most often that the network looks; at a hand that is carried well; and with none in sight. */
static const double QUICKEST_SECONDS = 0.015, CARRIED_SECONDS = 0.25, EMPTY_SECONDS = 0.08;
/* How long a hand that has gone is looked for at the quickest, and how far back a new start goes.
 */
static const double MISSED_SECONDS = 0.1, BACK_SECONDS = 0.55;

typedef struct {
    ht_carrier carriers[HT_JOINTS];
    double seen_seconds, variance; /* of its last places */
    guint seen_at;
} hand;

typedef struct {
    const ht_passage *passage;
    int joint_count;
    ht_hand_watch *watch;
    hand hands[HT_MOST_HANDS];
    double looked_seconds;
    guint at, earliest; /* clues: the present one, and the first within BACK_SECONDS of it */
} job;

static void job_clear(job *work) {
    ht_hand_watch_free(work->watch);
    for (int slot = 0; slot < HT_MOST_HANDS; slot++)
        for (int joint = 0; joint < work->joint_count; joint++)
            ht_carrier_clear(&work->hands[slot].carriers[joint]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job, job_clear)

static double seconds_between_looks(const job *work, double now) {
    bool is_carried = false;
    for (const hand *each = work->hands; each < work->hands + HT_MOST_HANDS; each++)
        for (int joint = 0; joint < work->joint_count; joint++) {
            const ht_carrier *carrier = &each->carriers[joint];
            bool is_sure =
                carrier->is_carrying && carrier->drift_variance < DRIFT_TO_LOOK * each->variance;
            if (!is_sure && now - each->seen_seconds < CARRIED_SECONDS + MISSED_SECONDS)
                return QUICKEST_SECONDS;
            is_carried |= is_sure && each->seen_seconds == work->looked_seconds;
        }
    bool is_slow = work->passage->source->info.frames_per_second * EMPTY_SECONDS < 1;
    return is_carried && !is_slow ? CARRIED_SECONDS : EMPTY_SECONDS;
}

/* The mean travel since the hand was seen, of the joints that are still carried. */
static ht_place travel_of(const job *work, const hand *moving) {
    ht_place sum = {0};
    int count = 0;
    for (int joint = 0; joint < work->joint_count; joint++) {
        const ht_carrier *carrier = &moving->carriers[joint];
        count += carrier->is_carrying;
        for (guint i = moving->seen_at + 1; carrier->is_carrying && i <= work->at; i++) {
            sum.x += ht_carrier_clue(carrier, i)->step.x;
            sum.y += ht_carrier_clue(carrier, i)->step.y;
        }
    }
    return (ht_place){sum.x / MAX(count, 1), sum.y / MAX(count, 1)};
}

static void anchor(const job *work, hand *target, const ht_frame *frame, const ht_hand *seen) {
    const ht_passage *passage = work->passage;
    double size_px = MAX(SMALLEST_TARGET_PX, TARGET_SHARE * seen->size_px);
    target->variance = pow(PLACE_ERROR_SHARE * seen->size_px / seen->presence, 2);
    target->seen_seconds = frame->time_seconds;
    target->seen_at = work->at;
    for (int joint = 0; joint < work->joint_count; joint++) {
        ht_place place = seen->joints[passage->request->joints[joint]];
        ht_tracker_start start = {frame,
                                  passage->given_frame,
                                  &passage->source->info,
                                  passage->settings,
                                  .target = {place.x, place.y, size_px, size_px, false},
                                  .pyramid = passage->pyramid};
        if (ht_clip_contains(start.clip, place.x, place.y))
            ht_carrier_anchor(&target->carriers[joint], &start, target->variance, work->earliest);
    }
}

static bool any_goes_back(const job *work) {
    for (int slot = 0; slot < HT_MOST_HANDS; slot++)
        for (int joint = 0; joint < work->joint_count; joint++)
            if (ht_carrier_goes_back(&work->hands[slot].carriers[joint]))
                return true;
    return false;
}

static void go_back(job *work) {
    const ht_passage *passage = work->passage;
    for (guint index = work->at - 1; any_goes_back(work); index--) {
        const ht_frame *frame = NULL;
        ht_error unused; /* a frame that cannot be read again only ends the going back */
        ht_reel_get(passage->reel, passage->given_frame->index + index, &frame, &unused);
        for (int slot = 0; slot < HT_MOST_HANDS; slot++)
            for (int joint = 0; joint < work->joint_count; joint++)
                ht_carrier_step_back(&work->hands[slot].carriers[joint], frame, index);
    }
}

static void look(job *work, const ht_frame *frame) {
    ht_place moved[HT_MOST_HANDS];
    ht_hand seen[HT_MOST_HANDS];
    for (int slot = 0; slot < HT_MOST_HANDS; slot++)
        moved[slot] = travel_of(work, &work->hands[slot]);
    ht_hand_watch_look(work->watch, frame, moved, seen);
    work->looked_seconds = frame->time_seconds;
    for (int slot = 0; slot < HT_MOST_HANDS; slot++)
        if (seen[slot].is_seen)
            anchor(work, &work->hands[slot], frame, &seen[slot]);
    go_back(work);
}

static void take_frame(job *work, const ht_frame *frame) {
    double now = frame->time_seconds, rounding = 1e-4;
    for (int slot = 0; slot < HT_MOST_HANDS; slot++)
        for (int joint = 0; joint < work->joint_count; joint++)
            ht_carrier_step(&work->hands[slot].carriers[joint], frame);
    while (now - ht_carrier_clue(work->hands->carriers, work->earliest)->time_seconds >
           BACK_SECONDS)
        work->earliest++;
    if (now - work->looked_seconds + rounding >= seconds_between_looks(work, now))
        look(work, frame);
}

/* All that a new start may go back over, if that is few frames. At high rates, only enough to go
 * back from one quick look to the next; more is decoded again. */
static guint first_kept(const job *work) {
    const guint few_frames = 35;
    if (work->at - work->earliest <= few_frames)
        return work->earliest;
    double frames = 2 * QUICKEST_SECONDS * work->passage->source->info.frames_per_second;
    bool is_carried = seconds_between_looks(work, work->looked_seconds) == CARRIED_SECONDS;
    return work->at - MIN(work->at, is_carried ? 0 : 2 + (guint)frames);
}

static bool take_frames(job *work, ht_error *error) {
    const ht_passage *passage = work->passage;
    for (int64_t index = passage->given_frame->index; index <= passage->last_index; index++) {
        const ht_frame *frame = NULL;
        if (!ht_reel_get(passage->reel, index, &frame, error))
            return false;
        if (!frame)
            break;
        take_frame(work, frame);
        ht_reel_forget_before(passage->reel, passage->given_frame->index + first_kept(work));
        ht_progress_step(passage->progress, "tracking", work->at++, passage->frame_total);
    }
    return true;
}

static void drop_false_hands(const job *work, int slot) {
    const ht_carrier *carriers = work->hands[slot].carriers;
    for (guint i = 0; i < work->at; i++)
        if (!ht_hand_watch_vouches(work->watch, slot, ht_carrier_clue(carriers, i)->time_seconds))
            for (int joint = 0; joint < work->joint_count; joint++)
                ht_carrier_clue(&carriers[joint], i)->place_variance = INFINITY;
}

static void append_rows(const job *work, const hand *chosen, GArray *rows) {
    g_autofree ht_sighting *sightings = g_new(ht_sighting, work->at);
    guint first_row = rows->len, joint_count = (guint)work->joint_count;
    g_array_set_size(rows, first_row + work->at * joint_count);
    for (guint joint = 0; joint < joint_count; joint++) {
        const ht_clue *clues = ht_carrier_clue(&chosen->carriers[joint], 0);
        ht_fuse(clues, work->at, sightings);
        for (guint i = 0; i < work->at; i++)
            g_array_index(rows, ht_track_row, first_row + i * joint_count + joint) = (ht_track_row){
                work->passage->given_frame->index + i, clues[i].time_seconds, sightings[i].x,
                sightings[i].y, .confidence = sightings[i].confidence};
    }
}

static bool track_hand(const ht_passage *passage, GArray *rows, ht_error *error) {
    g_auto(job) work = {passage, passage->request->joint_count, .looked_seconds = -INFINITY};
    for (int slot = 0; slot < HT_MOST_HANDS; slot++) {
        work.hands[slot].seen_seconds = -INFINITY;
        for (int joint = 0; joint < work.joint_count; joint++)
            ht_carrier_init(&work.hands[slot].carriers[joint]);
    }
    work.watch = ht_hand_watch_new(&passage->settings->hands, &passage->source->info, error);
    if (!work.watch)
        return false;
    bool is_whole = take_frames(&work, error);
    int slot = 0;
    ht_error no_hand;
    if (!ht_hand_watch_find(work.watch, passage->settings->hands.hand, &slot, &no_hand)) {
        if (is_whole)
            ht_error_set(error, HT_ERROR_NO_HAND, "%s: %s", passage->source->name, no_hand.message);
        return false;
    }
    drop_false_hands(&work, slot);
    append_rows(&work, &work.hands[slot], rows);
    return is_whole;
}

const ht_tracker_type ht_tracker_hand = {
    {"hand", "finds the hand's joints with a network, and carries them between its looks; the "
             "default without a point"},
    .track = track_hand};
