#include "cli/command.h"
#include "cli/terminal.h"
#include "core/process.h"
#include "core/spelling.h"

#include <stdio.h>
#include <string.h>

static const cli_command *const commands[] = {
    &cli_run,      &cli_init,      &cli_submit,  &cli_review,      &cli_probe,
    &cli_track,    &cli_landmarks, &cli_import,  &cli_triangulate, &cli_smooth,
    &cli_features, &cli_classify,  &cli_predict, &cli_simulate,    &cli_calibrate,
    &cli_grasp,    &cli_target,    &cli_menu,    &cli_fitts,       &cli_endurance,
    NULL,
};

static const cli_command program = {
    .details = "handtrace turns video of a moving hand into tracks, features and a report.",
    .verbs = commands,
};

static const char *last_word(const cli_command *command) {
    const char *space = strrchr(command->choice.name, ' ');
    return space ? space + 1 : command->choice.name;
}

/* `words` is what the user types to get to `parent`. */
static void print_overview(const cli_command *parent, const char *words, FILE *stream) {
    fprintf(stream, "%s\n\nusage: %s COMMAND [options]\n\ncommands:\n", parent->details, words);
    for (const cli_command *const *verb = parent->verbs; *verb; verb++)
        fprintf(stream, "  %-13s%s\n", last_word(*verb), (*verb)->choice.help);
    fprintf(stream, "\nexample:\n  handtrace %s\n\n", parent->verbs[0]->example);
    fprintf(stream, "'%s COMMAND --help' lists a command's options.\n", words);
}

static int fail_unknown(const cli_command *parent, const char *words, const char *name) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const cli_command *const *verb = parent->verbs; *verb; verb++)
        g_ptr_array_add(names, (char *)last_word(*verb));
    const char *nearest = ht_nearest_word(name, (const char *const *)names->pdata, names->len);
    ht_error error;
    ht_error_set(&error, HT_ERROR_USAGE, "there is no command '%s'; try '%s %s'", name, words,
                 nearest ? nearest : "--help");
    return cli_fail(&error);
}

/* Moves `*command` on to its verb `word`. False means that all is over, with `*exit_code`. */
static bool choose_verb(const cli_command **command, const char *word, int *exit_code) {
    const cli_command *parent = *command;
    g_autofree char *words = g_strjoin(" ", "handtrace", parent->choice.name, NULL);
    if (!word || g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, word)) {
        print_overview(parent, words, word ? stdout : stderr);
        *exit_code = word ? CLI_DONE : CLI_WRONG_USAGE;
        return false;
    }
    for (const cli_command *const *verb = parent->verbs; *verb; verb++)
        if (strcmp(word, last_word(*verb)) == 0) {
            *command = *verb;
            return true;
        }
    *exit_code = fail_unknown(parent, words, word);
    return false;
}

int main(int argc, char **argv) {
    ht_process_keep_freed_memory();
    if (argc > 1 && strcmp(argv[1], "--version") == 0) {
        puts("handtrace " HT_VERSION);
        return CLI_DONE;
    }
    cli_call call = {&program, argv + 1, .progress = &cli_progress};
    for (; call.command->verbs; call.arguments++)
        if (!choose_verb(&call.command, *call.arguments, &call.exit_code))
            return call.exit_code;
    int exit_code = call.command->run(&call);
    cli_clear_progress();
    return exit_code;
}
