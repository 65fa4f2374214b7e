#include "pipeline/clips/landmarks.h"
#include "cli/command.h"

static int run(cli_call *call) {
    ht_landmark_settings settings = ht_landmark_defaults();
    const ht_option_group groups[] = {{ht_hand_options, &settings.hands},
                                      {ht_landmark_options, &settings},
                                      {ht_video_options, &settings.video},
                                      {0}};
    if (!cli_parse(call, groups))
        return call->exit_code;
    ht_error error;
    g_autoptr(GString) table = g_string_new(NULL);
    int exit_code = ht_landmarks_table(call->input, &settings, call->work.threads, call->progress,
                                       table, &error)
                        ? CLI_DONE
                        : cli_fail(&error);
    return table->len == 0 || cli_write_result(call, table, &error) ? exit_code : cli_fail(&error);
}

const cli_command cli_landmarks = {
    {"landmarks", "find the 21 joints of a hand in every frame of a video"},
    .input = "VIDEO",
    .output = "FILE",
    .prints = true,
    .details = "Writes a row for each frame: frame, t, and for each joint JOINT_x, JOINT_y and "
               "JOINT_conf, in pixels. Where no hand is seen, the cells are empty. A video that "
               "breaks off gives the frames until then, and exit code 1.",
    .example = "landmarks reach.mp4 --hand right -o joints.csv",
    .run = run,
};
