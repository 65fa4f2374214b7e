/* Levenberg and Marquardt's method on the reprojection error, which OpenCV's calibrateCamera and
 * stereoCalibrate also minimise; here for any number of cameras. The unknowns are each camera's
 * lens terms and pose, then each place. A pose changes by a small turn and a shift.
 *
 * No place is tied to another. So the normal matrix, a lower triangle, has the cameras' columns and
 * then only those of a row's own place, and the places are eliminated one by one (Schur). */
#include "geometry/fit/bundle.h"

#include "core/matrix.h"
#include "core/small_solve.h"

enum {
    POSE_TERMS = 6,
    MOST_LENS_TERMS = HT_PINHOLE_TERMS + 5,
    MOST_TERMS = MOST_LENS_TERMS + 2 * POSE_TERMS,
    MOST_PASSES = 200,
};

static double *lens_term(ht_lens *lens, int term) {
    double *pinhole[HT_PINHOLE_TERMS] = {&lens->fx, &lens->fy, &lens->cx, &lens->cy};
    return term < HT_PINHOLE_TERMS ? pinhole[term] : &lens->distortion[term - HT_PINHOLE_TERMS];
}

static int camera_start(const ht_bundle *bundle, int camera) {
    return camera * (bundle->lens_terms + POSE_TERMS);
}

static int place_start(const ht_bundle *bundle, int place) {
    return camera_start(bundle, bundle->camera_count) + place * POSE_TERMS;
}

static ht_pose place_of(const ht_bundle *bundle, const ht_sighting *sighting) {
    return sighting->place < 0 ? HT_NO_MOVE : bundle->places[sighting->place];
}

void ht_bundle_project(const ht_bundle *bundle, const ht_sighting *sighting, int mark,
                       double pixel[2]) {
    double world[3];
    ht_pose place = place_of(bundle, sighting);
    ht_pose_apply(&place, sighting->marks[mark].world, world);
    ht_camera_project(&bundle->cameras[sighting->camera], world, pixel, NULL);
}

double ht_bundle_squares(const ht_bundle *bundle, const ht_sighting *sighting) {
    double sum = 0, pixel[2];
    for (int mark = 0; mark < sighting->count; mark++) {
        ht_bundle_project(bundle, sighting, mark, pixel);
        for (int axis = 0; axis < 2; axis++)
            sum += pow(pixel[axis] - sighting->marks[mark].pixel[axis], 2);
    }
    return sum;
}

static double all_squares(const ht_bundle *bundle) {
    double sum = 0;
    for (int i = 0; i < bundle->sighting_count; i++)
        sum += ht_bundle_squares(bundle, &bundle->sightings[i]);
    return sum;
}

/* Each row: the derivatives by the lens terms, the camera's pose and the place, then the miss. */
static void linearise(const ht_bundle *bundle, const ht_sighting *sighting, const ht_mark *mark,
                      double rows[2][MOST_TERMS + 1]) {
    const ht_camera *camera = &bundle->cameras[sighting->camera];
    ht_pose place = place_of(bundle, sighting), view = ht_pose_of_camera(camera);
    double world[3], arm[3], seen[3], pixel[2], slope[2][3];
    ht_pose_apply(&place, mark->world, world);
    ht_move3(world, -1, place.T, arm);
    ht_pose_apply(&view, world, seen);
    ht_camera_project(camera, world, pixel, slope);
    ht_lens lens = camera->lens;
    /* The pixel is linear in each of these terms, so a step of 1 gives the exact derivative. */
    for (int term = 0; term < bundle->lens_terms; term++) {
        double kept = (*lens_term(&lens, term))++, moved[2];
        ht_lens_distort(&lens, (double[2]){seen[0] / seen[2], seen[1] / seen[2]}, moved, NULL);
        *lens_term(&lens, term) = kept;
        rows[0][term] = moved[0] - pixel[0];
        rows[1][term] = moved[1] - pixel[1];
    }
    for (int axis = 0; axis < 2; axis++) {
        double *poses = rows[axis] + bundle->lens_terms;
        if (sighting->camera >= bundle->first_moving) {
            ht_cross3(world, slope[axis], poses);
            memcpy(poses + 3, slope[axis], sizeof slope[axis]);
        }
        ht_cross3(arm, slope[axis], poses + POSE_TERMS);
        memcpy(poses + POSE_TERMS + 3, slope[axis], sizeof slope[axis]);
        rows[axis][MOST_TERMS] = mark->pixel[axis] - pixel[axis];
    }
}

static void add_sighting(const ht_bundle *bundle, const ht_sighting *sighting, ht_matrix *normal,
                         double *side) {
    int own = bundle->lens_terms + POSE_TERMS, terms = own + (sighting->place < 0 ? 0 : POSE_TERMS);
    double sums[MOST_TERMS][MOST_TERMS + 1] = {0}, rows[2][MOST_TERMS + 1] = {0};
    for (int mark = 0; mark < sighting->count; mark++) {
        linearise(bundle, sighting, &sighting->marks[mark], rows);
        for (int i = 0; i < terms; i++)
            for (int j = 0; j <= MOST_TERMS; j++)
                sums[i][j] += rows[0][i] * rows[0][j] + rows[1][i] * rows[1][j];
    }
    int at[MOST_TERMS];
    for (int i = 0; i < terms; i++)
        at[i] = i < own ? camera_start(bundle, sighting->camera) + i
                        : place_start(bundle, sighting->place) + i - own;
    for (int i = 0; i < terms; i++) {
        side[at[i]] += sums[i][MOST_TERMS];
        for (int j = 0; j <= i; j++)
            HT_AT(normal, at[i], j < own ? at[j] : place_start(bundle, 0) + j - own) += sums[i][j];
    }
}

/* The place's rows start at `first`. Replaces their ties to the cameras, and their side, by what
 * its own square solves them to. */
static bool eliminate_place(ht_matrix *normal, size_t first, double *side) {
    size_t shared = normal->columns - POSE_TERMS;
    g_autoptr(ht_matrix) given = ht_matrix_new(POSE_TERMS, normal->columns);
    memcpy(given->values, &HT_AT(normal, first, 0), POSE_TERMS * normal->columns * sizeof(double));
    for (size_t column = 0; column <= shared; column++) {
        double square[POSE_TERMS][POSE_TERMS], solved[POSE_TERMS];
        for (size_t i = 0; i < POSE_TERMS; i++) {
            memcpy(square[i], &HT_AT(given, i, shared), sizeof square[i]);
            solved[i] = column < shared ? HT_AT(given, i, column) : side[first + i];
        }
        if (!ht_solve_small((double *)square, POSE_TERMS, POSE_TERMS, solved))
            return false;
        for (size_t i = 0; i < POSE_TERMS; i++)
            *(column < shared ? &HT_AT(normal, first + i, column) : &side[first + i]) = solved[i];
    }
    for (size_t i = 0; i < POSE_TERMS; i++)
        for (size_t row = 0; row < shared; row++) {
            double tie = HT_AT(given, i, row);
            side[row] -= tie * side[first + i];
            for (size_t column = 0; tie != 0 && column <= row; column++)
                HT_AT(normal, row, column) -= tie * HT_AT(normal, first + i, column);
        }
    return true;
}

/* Replaces `side` by the solution. What nothing depends on stays as it is. */
static bool solve(const ht_matrix *normal, double damping, double *side) {
    g_autoptr(ht_matrix) work = ht_matrix_rows(normal, NULL, normal->rows);
    size_t shared = work->columns - POSE_TERMS;
    for (size_t i = 0; i < work->rows; i++) {
        double *diagonal = &HT_AT(work, i, i < shared ? i : shared + (i - shared) % POSE_TERMS);
        if (!isfinite(*diagonal))
            return false;
        *diagonal = *diagonal > 0 ? *diagonal * (1 + damping) : 1;
    }
    for (size_t first = shared; first < work->rows; first += POSE_TERMS)
        if (!eliminate_place(work, first, side))
            return false;
    if (!ht_solve_small(work->values, (int)work->columns, (int)shared, side))
        return false;
    for (size_t i = shared; i < work->rows; i++)
        side[i] -= ht_sum_of_products(&HT_AT(work, i, 0), side, 0, (int)shared);
    return true;
}

static void take_step(const ht_bundle *bundle, const double *step) {
    for (int i = 0; i < bundle->camera_count; i++, step += POSE_TERMS) {
        ht_camera *camera = &bundle->cameras[i];
        for (int term = 0; term < bundle->lens_terms; term++)
            *lens_term(&camera->lens, term) += *step++;
        ht_pose change = {ht_rotation_of(step), {step[3], step[4], step[5]}};
        ht_pose_give_camera(ht_pose_join(ht_pose_of_camera(camera), change), camera);
    }
    for (int i = 0; i < bundle->place_count; i++, step += POSE_TERMS) {
        ht_pose *place = &bundle->places[i];
        place->R = ht_mat3_product(ht_rotation_of(step), place->R);
        ht_move3(place->T, 1, step + 3, place->T);
    }
}

/* Keeps the step, and lowers `squares`, only if it helps. */
static bool try_step(const ht_bundle *bundle, const ht_matrix *normal, const double *side,
                     double damping, double *squares) {
    size_t camera_bytes = bundle->camera_count * sizeof(ht_camera);
    size_t place_bytes = bundle->place_count * sizeof(ht_pose);
    g_autofree double *step = g_memdup2(side, normal->rows * sizeof *side);
    g_autofree ht_camera *cameras = g_memdup2(bundle->cameras, camera_bytes);
    g_autofree ht_pose *places = g_memdup2(bundle->places, place_bytes);
    if (!solve(normal, damping, step))
        return false;
    take_step(bundle, step);
    double now = all_squares(bundle);
    if (now <= *squares) {
        *squares = now;
        return true;
    }
    memcpy(bundle->cameras, cameras, camera_bytes);
    if (places)
        memcpy(bundle->places, places, place_bytes);
    return false;
}

static double first_term_error(const ht_bundle *bundle, const ht_matrix *normal, double squares) {
    double spare = POSE_TERMS * bundle->first_moving - (double)normal->rows;
    for (int i = 0; i < bundle->sighting_count; i++)
        spare += 2 * bundle->sightings[i].count;
    g_autofree double *column = g_new0(double, normal->rows);
    column[0] = 1;
    return spare > 0 && solve(normal, 0, column) ? sqrt(column[0] * squares / spare) : INFINITY;
}

double ht_bundle_adjust(const ht_bundle *bundle, double *focal_error) {
    size_t size = (size_t)place_start(bundle, bundle->place_count);
    g_autoptr(ht_matrix) normal = ht_matrix_new(size, (size_t)place_start(bundle, 1));
    g_autofree double *side = g_new(double, size);
    double squares = all_squares(bundle), damping = 1e-4;
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        memset(normal->values, 0, size * normal->columns * sizeof(double));
        memset(side, 0, size * sizeof *side);
        for (int i = 0; i < bundle->sighting_count; i++)
            add_sighting(bundle, &bundle->sightings[i], normal, side);
        double before = squares;
        while (damping < 1e6 && !try_step(bundle, normal, side, damping, &squares))
            damping *= 10;
        damping = fmax(damping / 10, 1e-14);
        if (!(before - squares > 1e-9 * before))
            break;
    }
    for (int i = 0; i < bundle->camera_count; i++)
        ht_lens_prepare(&bundle->cameras[i].lens);
    if (focal_error)
        *focal_error = first_term_error(bundle, normal, squares);
    return isfinite(squares) ? squares : INFINITY;
}
