#include "cli/commands.h"

#include <string.h>

const cli_command cli_program = {
    {NULL, "turn video of a moving hand into tracks, features and a report"},
    .details = "handtrace turns video of a moving hand into tracks, features and a report.",
    .verbs = (const cli_command *const[]){&cli_run,       &cli_init,      &cli_submit,
                                          &cli_review,    &cli_probe,     &cli_track,
                                          &cli_landmarks, &cli_import,    &cli_triangulate,
                                          &cli_smooth,    &cli_features,  &cli_classify,
                                          &cli_predict,   &cli_simulate,  &cli_calibrate,
                                          &cli_grasp,     &cli_target,    &cli_menu,
                                          &cli_fitts,     &cli_endurance, NULL},
};

const char *cli_last_word(const cli_command *command) {
    const char *space = strrchr(command->choice.name, ' ');
    return space ? space + 1 : command->choice.name;
}

const cli_command *cli_find_verb(const cli_command *parent, const char *word) {
    for (const cli_command *const *verb = parent->verbs; verb && *verb; verb++)
        if (strcmp(word, cli_last_word(*verb)) == 0)
            return *verb;
    return NULL;
}
