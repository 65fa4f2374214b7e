#include "cli/command.h"
#include "cli/terminal.h"
#include "core/file.h"
#include "core/plugin.h"
#include "pipeline/cameras/calibrating.h"
#include "report/figures/rsvg/plugin.h"

static const ht_choice *unit_at(size_t index) {
    static const ht_choice UNITS[] = {
        {"m", "metres"}, {"cm", "centimetres"}, {"mm", "millimetres"}};
    return index < G_N_ELEMENTS(UNITS) ? &UNITS[index] : NULL;
}

static const ht_choice *origin_at(size_t index) {
    static const ht_choice ORIGINS[] = {{"top-left", "v counts down"},
                                        {"bottom-left", "v counts up; needs the pictures' size"}};
    return index < G_N_ELEMENTS(ORIGINS) ? &ORIGINS[index] : NULL;
}

#define FIELD(name) .offset = offsetof(ht_calibrating, name)
static const ht_option OPTIONS[] = {
    {"from", "X,Y", "the first point, in pixels; it becomes the origin", HT_OPTION_NUMBER,
     FIELD(from), -1, 1e6, .count = 2},
    {"to", "X,Y", "the second point", HT_OPTION_NUMBER, FIELD(to), -1, 1e6, .count = 2},
    {"length", "N", "the distance between them", HT_OPTION_NUMBER, FIELD(length), 1e-6, 1e6},
    {"unit", "NAME", "of the lengths given", HT_OPTION_TEXT, FIELD(unit), .choice = unit_at},
    {"calibration", "FILE", "the cameras", HT_OPTION_TEXT, FIELD(calibration)},
    {"video", "FILES", "a video or picture from each camera, for its size", HT_OPTION_TEXT,
     FIELD(videos)},
    {"size", "WxH", "or that size, for all cameras or for each", HT_OPTION_TEXT, FIELD(sizes)},
    {"lens", "FILES", "the cameras' lenses, which are then not fitted", HT_OPTION_TEXT,
     FIELD(lenses)},
    {"names", "LIST", "what to call the cameras, if not 1, 2 and so on", HT_OPTION_TEXT,
     FIELD(names)},
    {"distortion", "N", "how many of k1, k2, p1, p2, k3 to fit", HT_OPTION_INTEGER,
     FIELD(distortion_terms), 0, 5},
    {"views", "N", "the most pictures to fit a lens to", HT_OPTION_INTEGER, FIELD(most_views), 5,
     200},
    {"fps", "N", "the frame rate of footage that states none", HT_OPTION_NUMBER, FIELD(fps), 0.001,
     1e8},
    {"max-error", "PX", "the largest residual to accept", HT_OPTION_NUMBER, FIELD(max_error_px),
     0.01, 100},
    {"dlt-origin", "WHERE", "where DLT coefficients count pixels from", HT_OPTION_TEXT,
     FIELD(dlt_origin), .choice = origin_at},
    {"dlt-first-pixel", "N", "what they call the first pixel: 1 as in MATLAB, or 0",
     HT_OPTION_INTEGER, FIELD(dlt_first_pixel), 0, 1},
    {"mirrored", NULL, "accept mirrored axes; of DLT coefficients, reverse z", HT_OPTION_FLAG,
     FIELD(mirrored)},
    {"screen", NULL, "the points are given in the screen's frame", HT_OPTION_FLAG,
     FIELD(is_screen)},
};

typedef struct {
    cli_command command;
    ht_calibrating_way *way;
    const char *options; /* those of OPTIONS that it takes */
    bool takes_board;
} verb;

static bool check_output(const cli_call *call, const ht_calibrating *job, ht_error *error) {
    g_autofree char *lists =
        g_strconcat(job->lenses ? job->lenses : "", ",", job->videos ? job->videos : "", NULL);
    g_auto(GStrv) paths = g_strsplit(lists, ",", -1);
    for (char **path = paths; *path; path++)
        if (!cli_check_output(call, *path, error))
            return false;
    return cli_check_output(call, job->calibration, error);
}

static int calibrate(const verb *self, const ht_calibrating *job, const cli_call *call) {
    ht_error error;
    g_autoptr(ht_calibrated) result = ht_calibrated_new();
    if (!check_output(call, job, &error) || !self->way(job, result, &error))
        return cli_fail(&error);
    cli_clear_progress();
    g_autoptr(GString) summary = ht_calibrated_summary(result);
    return ht_calibrating_write(result, call->output, summary, &error) &&
                   cli_write_result(&(cli_call){0}, summary, &error)
               ? CLI_DONE
               : cli_fail(&error);
}

static int run(cli_call *call) {
    const verb *self = (const verb *)call->command;
    ht_calibrating job = {.from = {NAN, NAN},
                          .to = {NAN, NAN},
                          .length = NAN,
                          .fps = NAN,
                          .max_error_px = 2,
                          .distortion_terms = self->takes_board ? 5 : 0,
                          .most_views = 40,
                          .dlt_first_pixel = 1,
                          .board = ht_board_defaults()};
    if (self->way == ht_calibrating_rig)
        job.board.square_mm = NAN;
    ht_option options[G_N_ELEMENTS(OPTIONS) + 1] = {0}, *next = options;
    g_auto(GStrv) taken = g_strsplit(self->options, " ", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS); i++)
        if (g_strv_contains((const char *const *)taken, OPTIONS[i].name))
            *next++ = OPTIONS[i];
    const ht_option_group groups[] = {{ht_board_options, &job.board}, {options, &job}, {0}};
    if (!cli_parse(call, groups + !self->takes_board))
        return call->exit_code;
    job.inputs = (const char *const *)call->inputs->pdata;
    job.threads = call->work.threads;
    job.progress = call->progress;
    return calibrate(self, &job, call);
}

static bool write_board(const ht_board_settings *settings, const char *paper, const char *path,
                        ht_error *error) {
    g_autofree char *name = g_ascii_strdown(path, -1);
    if (!g_str_has_suffix(name, ".pdf") && !g_str_has_suffix(name, ".svg"))
        return ht_fail_usage(error, "give -o a name that ends in .pdf or .svg");
    g_autoptr(GString) svg = ht_board_page(settings, paper, error);
    if (!svg || g_str_has_suffix(name, ".svg"))
        return svg && ht_file_write(path, svg, error);
    const ht_rsvg_plugin *plugin = ht_plugin_load("rsvg", "writing PDF", "librsvg2-dev", error);
    g_autoptr(GString) pdf = plugin ? plugin->pdf(svg, error) : NULL;
    return pdf && ht_file_write(path, pdf, error);
}

static int run_board(cli_call *call) {
    static const ht_option paper_options[] = {
        {"paper", "NAME", "the page", HT_OPTION_TEXT, .choice = ht_paper_choice}, {0}};
    ht_board_settings settings = ht_board_defaults();
    const char *paper = "a4";
    ht_error error;
    if (!cli_parse(call, (ht_option_group[]){
                             {ht_board_options, &settings}, {paper_options, (void *)&paper}, {0}}))
        return call->exit_code;
    return write_board(&settings, paper, call->output, &error) ? CLI_DONE : cli_fail(&error);
}

static const verb scale = {
    {{"calibrate scale", "the length of a pixel, from two points and their distance"},
     "VIDEO",
     "FILE",
     .details = "For one camera that squarely faces the movement. Mark two points that are as far "
                "from it as the hand is. VIDEO may be a picture.",
     .example = "calibrate scale ruler.mp4 --from 102,410 --to 688,406 --length 300 --unit mm -o "
                "scale.json",
     .run = run},
    ht_calibrating_scale,
    .options = "from to length unit names",
};

static const verb plane = {
    {{"calibrate plane", "a plane, from four or more known points on it"},
     "POINTS",
     "FILE",
     .details = "For one camera that sees the plane of the movement at any angle. POINTS is a "
                "table with the columns pixel_x, pixel_y, x and y.",
     .example = "calibrate plane marks.csv --video desk.mp4 --unit mm -o desk.json",
     .run = run},
    ht_calibrating_plane,
    .options = "unit video size lens names max-error mirrored",
};

static const cli_command board = {
    {"calibrate board", "a chessboard or ChArUco board to print"},
    .output = "FILE",
    .details = "FILE is a PDF or an SVG at true size. Print it at 100%, and glue it to something "
               "flat.",
    .example = "calibrate board --board charuco -o board.pdf",
    .run = run_board,
};

static const verb lens = {
    {{"calibrate lens", "a lens, from a video or pictures of a board"},
     "FOOTAGE...",
     "FILE",
     .details = "FOOTAGE is a video, a folder of pictures, or the pictures themselves. Show the "
                "board at many angles, and in every part of the picture.",
     .example = "calibrate lens board.mp4 --squares 10x7 -o lens.json",
     .run = run},
    ht_calibrating_lens,
    "names distortion views max-error",
    .takes_board = true,
};

static const verb rig = {
    {{"calibrate rig", "two or more cameras, from a board that they share"},
     "FOOTAGE...",
     "FILE",
     .details = "Give a video or a folder of pictures for each camera. They need not be "
                "synchronised: hold the board still for a second in each of several places.",
     .example = "calibrate rig side.mp4 top.mp4 --names side,top --square 25 -o rig.json",
     .run = run},
    ht_calibrating_rig,
    "lens names distortion views fps max-error",
    .takes_board = true,
};

static const verb points = {
    {{"calibrate points", "cameras, from known points in space"},
     "POINTS",
     "FILE",
     .details = "POINTS is a table with the columns camera, pixel_x, pixel_y, x, y and z. A camera "
                "needs six points that are not in one plane, or four with --lens.",
     .example = "calibrate points frame.csv --video side.mp4,top.mp4 --unit mm -o rig.json",
     .run = run},
    ht_calibrating_points,
    .options = "unit video size lens distortion max-error screen",
};

static const verb screen = {
    {{"calibrate screen", "tie the cameras' frame to the screen, from its corners"},
     "CORNERS",
     "FILE",
     .details = "CORNERS is a table with the columns camera, point, pixel_x and pixel_y. The "
                "points are top-left, top-right, bottom-left and bottom-right, as the participant "
                "sees them. The origin becomes the screen's centre, with x to the right, y up and "
                "z toward the participant.",
     .example = "calibrate screen corners.csv --calibration rig.json -o calibration.json",
     .run = run},
    ht_calibrating_screen,
    .options = "calibration max-error",
};

static const verb convert = {
    {{"calibrate convert", "OpenCV's files or DLT coefficients, as a calibration"},
     "FILE...",
     "FILE",
     .details =
         "The files are OpenCV's YAML, XML or JSON, text with 'intrinsic:' and 'R:', or a table "
         "of DLT coefficients. Several files are taken in the order of the cameras.",
     .example = "calibrate convert intrinsics.yml extrinsics.yml --unit mm --size 640x480 -o "
                "rig.json",
     .run = run},
    ht_calibrating_convert,
    .options = "unit video size names dlt-origin dlt-first-pixel mirrored",
};

const cli_command cli_calibrate = {
    {"calibrate", "relate pixels to millimetres, for one camera or several"},
    .details = "A calibration turns pixels into lengths. These ways run from the simplest up.",
    .verbs = (const cli_command *const[]){&scale.command, &plane.command, &board, &lens.command,
                                          &rig.command, &points.command, &screen.command,
                                          &convert.command, NULL},
};
