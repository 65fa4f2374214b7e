/* The cameras share no clock, so views are paired by geometry alone. Any view taken for any place,
 * in any turn that leaves a chessboard looking the same, gives a pose of the camera. The right pose
 * is the one that puts the most other views on places too. */
#include "geometry/fit/pairing.h"

#include "core/order.h"

enum {
    MOST_TRIED_VIEWS = 40,
    PROBES = 3
};
/* As a share of the board's distance: allows for the error of a lens fitted alone. */
static const double TOLERANCE = 0.03;
static const double RIVAL_SHARE = 0.7, RIVAL_DEGREES = 20;

/* The board's centre and two corners. */
typedef struct {
    double at[PROBES][3];
} probes;

typedef struct {
    double centre_x; /* first, for ht_compare_doubles */
    int index;
    probes turned[4];
} seen_board;

typedef struct {
    ht_pose turns[4];
    int turn_count, place_count, view_count;
    probes *places;
    seen_board *views; /* from left to right */
} search;

typedef struct {
    ht_pose camera;
    double score;
} guess;

static probes moved(ht_pose pose, probes points) {
    for (int i = 0; i < PROBES; i++)
        ht_pose_apply(&pose, points.at[i], points.at[i]);
    return points;
}

/* The largest squared distance; stops early once over `limit`. */
static double gap(const probes *a, const probes *b, double limit) {
    double worst = 0, between[3];
    for (int i = 0; i < PROBES && worst < limit; i++) {
        ht_move3(a->at[i], -1, b->at[i], between);
        worst = MAX(worst, ht_dot3(between, between));
    }
    return worst;
}

static const seen_board *first_right_of(const search *among, double x) {
    const seen_board *first = among->views;
    int count = among->view_count;
    for (; count > 1; count -= count / 2)
        first += first[count / 2].centre_x < x ? count / 2 : 0;
    return first + (first->centre_x < x);
}

/* From 1 if a view lies just as expected, to 0 if none is within the tolerance. */
static double match(const search *among, const probes *expected, int *nearest, int *its_turn) {
    const double *centre = expected->at[0];
    double limit = TOLERANCE * TOLERANCE * ht_dot3(centre, centre), least = limit;
    double reach = sqrt(limit);
    for (const seen_board *view = first_right_of(among, centre[0] - reach);
         view < among->views + among->view_count && view->centre_x < centre[0] + reach; view++)
        for (int turn = 0; turn < among->turn_count; turn++) {
            double squared = gap(expected, &view->turned[turn], least);
            if (squared < least)
                least = squared, *nearest = view->index, *its_turn = turn;
        }
    return least < limit ? 1 - least / limit : 0;
}

/* Gives up once it cannot reach `needed`. */
static double score(const search *among, ht_pose camera, double needed, ht_pair *pairs) {
    g_autofree double *best = g_new0(double, among->view_count);
    double sum = 0;
    for (int place = 0; place < among->place_count && sum + among->place_count - place >= needed;
         place++) {
        probes expected = moved(camera, among->places[place]);
        int view = 0, turn = 0;
        double closeness = match(among, &expected, &view, &turn);
        if (closeness <= best[view])
            continue;
        sum += closeness - best[view];
        best[view] = closeness;
        if (pairs)
            pairs[view] = (ht_pair){place, among->turns[turn]};
    }
    return sum;
}

/* Markers, or squares that are odd one way and even the other, leave no doubt. */
static int list_turns(const ht_board *board, const double centre[3], ht_pose turns[4]) {
    int count = board->marker > 0 || (board->columns + board->rows) % 2 ? 1
                : board->columns == board->rows                         ? 4
                                                                        : 2;
    for (int i = 0; i < count; i++) {
        turns[i].R = ht_rotation_of((double[3]){0, 0, 2 * G_PI * i / count});
        ht_mat3_apply(&turns[i].R, centre, turns[i].T);
        ht_move3(centre, -1, turns[i].T, turns[i].T);
    }
    return count;
}

static const guess *clear_winner(const guess *guesses, size_t count) {
    const guess *best = guesses;
    for (size_t i = 0; i < count; i++)
        best = guesses[i].score > best->score ? &guesses[i] : best;
    for (size_t i = 0; i < count; i++) {
        double trace = 0;
        for (int row = 0; row < 3; row++)
            trace += ht_dot3(guesses[i].camera.R.at[row], best->camera.R.at[row]);
        if (guesses[i].score > RIVAL_SHARE * best->score &&
            (trace - 1) / 2 < cos(RIVAL_DEGREES * G_PI / 180))
            return NULL;
    }
    return best;
}

int ht_pair_views(const ht_board *board, const ht_pose *places, int place_count,
                  const ht_pose *views, int view_count, ht_pose *camera, ht_pair *pairs) {
    if (place_count == 0 || view_count == 0)
        return 0;
    double width = board->columns * board->square, height = board->rows * board->square;
    const probes own = {{{width / 2, height / 2, 0}, {0, 0, 0}, {width, 0, 0}}};
    g_autofree probes *in_world = g_new(probes, place_count);
    g_autofree seen_board *in_camera = g_new(seen_board, view_count);
    search among = {.place_count = place_count, view_count, in_world, in_camera};
    among.turn_count = list_turns(board, own.at[0], among.turns);
    for (int place = 0; place < place_count; place++)
        in_world[place] = moved(places[place], own);
    for (int view = 0; view < view_count; view++) {
        pairs[view].place = -1;
        for (int turn = 0; turn < among.turn_count; turn++)
            in_camera[view].turned[turn] =
                moved(ht_pose_join(views[view], ht_pose_inverse(among.turns[turn])), own);
        in_camera[view].centre_x = moved(views[view], own).at[0][0];
        in_camera[view].index = view;
    }
    qsort(in_camera, (size_t)view_count, sizeof *in_camera, ht_compare_doubles);
    double needed = 0; /* to be a rival */
    int tried = MIN(view_count, MOST_TRIED_VIEWS), count = 0, paired = 0;
    g_autofree guess *guesses = g_new(guess, 4 * (size_t)tried * place_count);
    for (int i = 0; i < tried; i++)
        for (int place = 0; place < place_count; place++)
            for (int turn = 0; turn < among.turn_count; turn++) {
                ht_pose to_board = ht_pose_inverse(ht_pose_join(places[place], among.turns[turn]));
                ht_pose pose = ht_pose_join(views[i * view_count / tried], to_board);
                guesses[count] = (guess){pose, score(&among, pose, needed, NULL)};
                needed = fmax(needed, RIVAL_SHARE * guesses[count++].score);
            }
    const guess *best = clear_winner(guesses, (size_t)count);
    if (!best)
        return 0;
    *camera = best->camera;
    score(&among, *camera, 0, pairs);
    for (int view = 0; view < view_count; view++)
        paired += pairs[view].place >= 0;
    return paired;
}
