#include "cli/command.h"
#include "datasets/draft.h"

#include <stdio.h>
#include <string.h>

static const char USUAL_PATTERN[] = "{participant}/{trial}";

static const ht_option options[] = {
    {"pattern", "PATTERN",
     "how the files are named: {NAME} becomes a column, * is any text, / goes up into folders, "
     "and {camera} or {view} tells the videos of one trial apart",
     HT_OPTION_TEXT, .offset = 0},
    {0},
};

/* One that fits `name` if that has two or three parts, and else only an example. */
static char *likely_pattern(const char *name) {
    g_auto(GStrv) parts = g_strsplit_set(name, "_- ", -1);
    guint count = g_strv_length(parts);
    if (count == 2)
        return g_strdup_printf("{participant}%c{trial}", name[strlen(parts[0])]);
    if (count == 3)
        return g_strdup_printf("{participant}%c{condition}%c{trial}", name[strlen(parts[0])],
                               name[strlen(name) - strlen(parts[2]) - 1]);
    return g_strdup("{participant}_{condition}_{trial}");
}

/* Scores would then be those of known people, and look better than they are. */
static void print_one_participant(const char *study, const ht_draft *draft) {
    g_autofree char *pattern = likely_pattern(draft->first_trial);
    printf(
        "- All trials count as one participant's, '%s', after their folder. If names such as "
        "'%s' tell who it is, remove trials.csv%s, and try:\n  handtrace init %s --pattern '%s'\n",
        draft->first_participant, draft->first_trial, draft->kept_settings ? "" : " and study.ini",
        study, pattern);
}

static void print_next_steps(const char *folder, const char *pattern, const ht_draft *draft) {
    g_autofree char *study = g_shell_quote(folder);
    printf("Wrote trials.csv. Trials: %zu. Participants: %zu. Cameras: %zu.\n", draft->trials,
           draft->participants, draft->views);
    if (draft->kept_settings)
        puts("Kept study.ini.");
    else
        printf("Wrote study.ini, with %s%s.\n", draft->label ? "label = " : "no label",
               draft->label ? draft->label : "");
    puts("\nNext:");
    if (pattern == USUAL_PATTERN && draft->participants == 1 && draft->trials > 1)
        print_one_participant(study, draft);
    printf(
        "- Add any columns of conditions to trials.csv.\n"
        "- A real hand's index fingertip is found by itself. To follow another point, click it in "
        "one trial of each participant: handtrace review %s\n",
        study);
    if (draft->views > 1)
        puts("- Calibrate the cameras ('handtrace calibrate --help'), and name the file in "
             "study.ini.");
    printf("- Check the study: handtrace run %s -o results --dry-run\n", study);
}

static int run(cli_call *call) {
    const char *pattern = USUAL_PATTERN;
    if (!cli_parse(call, (ht_option_group[]){{options, (void *)&pattern}, {0}}))
        return call->exit_code;
    ht_draft draft;
    ht_error error;
    if (!ht_draft_study(call->input, pattern, call->progress, &draft, &error))
        return cli_fail(&error);
    print_next_steps(call->input, pattern, &draft);
    if (draft.left_out == 0)
        return CLI_DONE;
    ht_error_set(&error, HT_ERROR_INPUT,
                 "left out, as listed above: %zu; add their rows, or remove trials.csv and try "
                 "another pattern",
                 draft.left_out);
    return cli_fail(&error);
}

const cli_command cli_init = {
    {"init", "draft a study's trials.csv and study.ini from its videos' names"},
    .input = "FOLDER",
    .details = "Lists the videos of a folder and its sub-folders in a new trials.csv there, with "
               "columns taken from their names, and adds a study.ini. Replaces no file. Videos "
               "that do not fit the pattern are named and left out.",
    .example = "init my-study --pattern '{participant}_{condition}_{trial}'",
    .run = run,
};
