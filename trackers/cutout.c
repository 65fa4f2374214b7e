/* Gauss-Newton alignment (Lucas and Kanade 1981) of the layered model in layers.h, for shift, size,
 * angle and lighting, with robust weights. The model is the first frame's own look, so errors do
 * not add up from frame to frame; the gain takes up mains flicker. */
#include "trackers/cutout.h"

#include "core/small_solve.h"

static const double SAMPLES_PER_TARGET = 48;
/* Colour differences are smaller than brightness differences, and steadier. */
static const float COLOUR_GAIN = 2;
/* How far from the centre all is taken as target, in samples, for a point and for a box. */
static const float POINT_SURE_RADIUS = 3, BOX_SURE_RADIUS = 20, BOX_OUTLINE_WIDENING = 2;
/* Travel, in samples: what the first guess is worth; until when the outline is too unsure to keep
 * the background from holding the target back; and how much the evidence remembers. */
static const double GUESS_TRAVEL = 4;
static const double UNSURE_TRAVEL = 20;
static const double REMEMBERED_TRAVEL = 150;
static const double LESSON_TRAVEL = 6;
/* Nearer than this to its start, what the first frame shows behind the target is the target. */
static const double SCENE_DISTANCE = 40;
/* How far each unknown is expected to stray from its guess, in samples. */
static const double SMOOTH_SHIFT = 0.5;
static const double ROUGH_SHIFT = 5;
static const double GROWTH_PER_SECOND = 40;
static const double TURN_PER_SECOND = 200;
/* Neighbouring samples share their noise, so about this many count as one. */
static const double SAMPLES_PER_MEASUREMENT = 5;
static const double TOLERANCE_IN_MISFITS = 8;
static const double LEAST_TOLERANCE = 10;
static const double STALE_SHIFT = 0.7;
static const double CONVERGED_SHIFT = 0.1;
static const double GAIN_SPREAD = 0.3, LARGEST_GAIN_JUMP = 1.25, DARKEST = 0.2, BRIGHTEST = 5;
static const double LONGEST_SECONDS = 0.05, FIRST_MISFIT = 9, USUAL_RATE = 0.15;
enum {
    MOST_ITERATIONS = 8,
    WIDE_ITERATIONS = 3
};

static void cut(ht_view *view, const ht_frame *frame, ht_pose pose, ht_picture *picture) {
    ht_view_cut(view, frame, pose, picture);
    for (int plane = 1; plane < view->planes; plane++)
        for (int i = 0; i < HT_PATCH_AREA; i++)
            picture->plane[plane].at[i] *= COLOUR_GAIN;
}

void ht_cutout_init(ht_cutout *cutout, const ht_tracker_start *start, int planes,
                    float outline_radius) {
    ht_isa isa = ht_cpu_best_isa();
    cutout->alignment_kernels = HT_SELECT_KERNELS(ht_alignment_kernels, isa);
    cutout->layer_kernels = HT_SELECT_KERNELS(ht_layer_kernels, isa);
    double pitch_px = ht_target_size(start->target) / SAMPLES_PER_TARGET;
    ht_view_init(&cutout->view, start->pyramid, planes, pitch_px);
    ht_view_init(&cutout->scene_view, start->pyramid, planes, pitch_px);
    cutout->scene = start->scene;
    cutout->first_pose = cutout->learned_pose = ht_target_pose(start->target);
    cutout->travelled = GUESS_TRAVEL;
    cutout->usual_misfit = FIRST_MISFIT;
    cutout->layers.planes = planes;
    cut(&cutout->view, start->frame, cutout->first_pose, &cutout->layers.look);
    bool is_box = start->target.is_box;
    ht_layers_guess(&cutout->layers, is_box ? BOX_SURE_RADIUS : POINT_SURE_RADIUS,
                    outline_radius * (is_box ? BOX_OUTLINE_WIDENING : 1));
    cutout->layer_kernels->derive(&cutout->layers);
}

void ht_cutout_clear(ht_cutout *cutout) {
    ht_view_clear(&cutout->view);
    ht_view_clear(&cutout->scene_view);
}

static double samples_between(const ht_cutout *cutout, ht_pose first, ht_pose second) {
    return ht_pose_distance(first, second) / (cutout->view.pitch_px * first.scale);
}

/* Completes a shot whose `seen` is cut. */
static void look_around(ht_cutout *cutout, ht_fit fit, bool needs_scene) {
    bool is_away = samples_between(cutout, fit.pose, cutout->first_pose) > SCENE_DISTANCE;
    if (is_away || needs_scene) {
        cut(&cutout->scene_view, cutout->scene, fit.pose, &cutout->shot.scene);
        cutout->layer_kernels->compare_scene(&cutout->layers, (float)fit.gain, &cutout->shot);
    }
    cutout->layer_kernels->look_behind(&cutout->layers, is_away, &cutout->shot);
}

/* Flicker changes the gain by more than the robust weights would follow, so start it nearly right.
 */
static double guess_gain(const ht_cutout *cutout, double last_gain) {
    enum {
        FIRST = HT_PATCH_SIDE / 2 - 6,
        LAST = HT_PATCH_SIDE / 2 + 5
    };
    float now = 0, then = 1;
    for (int row = FIRST; row <= LAST; row++)
        for (int i = row * HT_PATCH_SIDE + FIRST; i <= row * HT_PATCH_SIDE + LAST; i++) {
            now += cutout->shot.seen.plane[0].at[i];
            then += cutout->layers.look.plane[0].at[i];
        }
    double gain = now / MAX(then, 1);
    return CLAMP(gain, last_gain / LARGEST_GAIN_JUMP, last_gain * LARGEST_GAIN_JUMP);
}

/* Lays the model on the shot, and sums the equations for a better fit. Gives the present misfit. */
static double linearise(ht_cutout *cutout, double gain, const ht_patch *support, double widening,
                        ht_normal_equations *equations) {
    const ht_alignment_kernel_table *kernels = cutout->alignment_kernels;
    ht_patch misfit, weight;
    kernels->compose(&cutout->layers, &cutout->shot, (float)gain, &cutout->model, &misfit);
    cutout->view.kernels->blur(&misfit, 1);
    double tolerance = LEAST_TOLERANCE + widening * TOLERANCE_IN_MISFITS * cutout->usual_misfit;
    float mean_misfit = kernels->weigh(support, &misfit, (float)tolerance, &weight);
    for (int plane = 0; plane < cutout->layers.planes; plane++)
        kernels->accumulate(&cutout->shot.seen.plane[plane], &cutout->model.plane[plane],
                            &cutout->layers.figure.plane[plane], &weight, equations);
    return mean_misfit;
}

/* What the picture cannot tell, such as the place along a finger whose tip is hidden, stays put. */
typedef struct {
    double spread[HT_UNKNOWNS], strayed[HT_UNKNOWNS];
} prior;

static bool take_step(const ht_cutout *cutout, ht_normal_equations *equations, prior *held,
                      ht_fit *fit) {
    for (int k = 0; k < HT_UNKNOWNS; k++) {
        double stiffness = SAMPLES_PER_MEASUREMENT * (cutout->usual_misfit + 1) /
                           (held->spread[k] * held->spread[k]);
        equations->at[k][k] += stiffness;
        equations->at[HT_UNKNOWNS][k] -= stiffness * held->strayed[k];
    }
    double *step = equations->at[HT_UNKNOWNS];
    if (!ht_solve_small((double *)equations->at, HT_UNKNOWNS, HT_UNKNOWNS, step))
        return false;
    for (int k = 0; k < HT_UNKNOWNS; k++)
        held->strayed[k] += step[k];
    fit->pose = ht_view_shift(&cutout->view, fit->pose, step[HT_SHIFT_ACROSS], step[HT_SHIFT_DOWN]);
    double scale = fit->pose.scale * (1 + step[HT_GROWTH] / HT_PATCH_CENTRE);
    fit->pose.scale = CLAMP(scale, HT_SMALLEST_SCALE, HT_LARGEST_SCALE);
    fit->pose.angle_radians += step[HT_TURN] / HT_PATCH_CENTRE;
    fit->gain = CLAMP(fit->gain + step[HT_GAIN], DARKEST, BRIGHTEST);
    return hypot(step[HT_SHIFT_ACROSS], step[HT_SHIFT_DOWN]) > CONVERGED_SHIFT ||
           fabs(step[HT_GAIN]) > 0.02;
}

ht_fit ht_cutout_align(ht_cutout *cutout, const ht_frame *frame, ht_fit guess,
                       double elapsed_seconds, bool rough) {
    double seconds = CLAMP(fabs(elapsed_seconds), 1e-4, LONGEST_SECONDS);
    double shift = rough ? ROUGH_SHIFT : SMOOTH_SHIFT * MAX(1, seconds / 0.002);
    prior held = {.spread = {shift, shift, GROWTH_PER_SECOND * seconds, TURN_PER_SECOND * seconds,
                             GAIN_SPREAD}};
    bool is_unsure = cutout->travelled < UNSURE_TRAVEL, is_moving = true;
    ht_patch changed;
    ht_fit fit = guess;
    ht_pose looked_from = guess.pose;
    for (int iteration = 0; is_moving && iteration < MOST_ITERATIONS; iteration++) {
        cut(&cutout->view, frame, fit.pose, &cutout->shot.seen);
        if (iteration == 0)
            fit.gain = guess_gain(cutout, fit.gain);
        if (iteration == 0 || samples_between(cutout, fit.pose, looked_from) > STALE_SHIFT) {
            look_around(cutout, fit, is_unsure);
            looked_from = fit.pose;
        }
        if (iteration == 0 && is_unsure)
            cutout->layer_kernels->favour_change(&cutout->layers, &cutout->shot, &changed);
        ht_normal_equations equations = {0};
        fit.misfit = linearise(cutout, fit.gain, is_unsure ? &changed : &cutout->layers.support,
                               rough ? 1 << MAX(0, WIDE_ITERATIONS - iteration) : 1, &equations);
        is_moving = take_step(cutout, &equations, &held, &fit);
    }
    double power = fit.gain * fit.gain;
    ht_comparison comparison =
        ht_compare(cutout->alignment_kernels, cutout->view.kernels, &cutout->layers, &cutout->shot,
                   &cutout->model, cutout->usual_tip_energy * power);
    fit.disagreement = comparison.disagreement;
    fit.tip_energy = comparison.tip_energy / power;
    return fit;
}

bool ht_cutout_can_learn(const ht_cutout *cutout, ht_pose pose) {
    return samples_between(cutout, pose, cutout->learned_pose) >
           MIN(LESSON_TRAVEL, cutout->travelled / 4);
}

void ht_cutout_learn(ht_cutout *cutout, const ht_frame *frame, ht_fit fit, float look_share) {
    cut(&cutout->view, frame, fit.pose, &cutout->shot.seen);
    look_around(cutout, fit, true);
    /* A shot counts by the new background that it shows, so a long rest teaches nothing. */
    double travel =
        MIN(samples_between(cutout, fit.pose, cutout->learned_pose), 1.5 * LESSON_TRAVEL);
    cutout->travelled = MIN(cutout->travelled + travel, REMEMBERED_TRAVEL);
    ht_lesson lesson = {(float)fit.gain, (float)cutout->usual_misfit,
                        (float)(travel / cutout->travelled), look_share};
    cutout->layer_kernels->learn(&cutout->layers, &cutout->shot, lesson);
    cutout->layer_kernels->derive(&cutout->layers);
    cutout->usual_misfit += USUAL_RATE * (fit.misfit - cutout->usual_misfit);
    cutout->usual_tip_energy += USUAL_RATE * (fit.tip_energy - cutout->usual_tip_energy);
    cutout->learned_pose = fit.pose;
}
