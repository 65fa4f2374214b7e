#include "cli/command.h"
#include "cli/terminal.h"
#include "core/spelling.h"

#include <malloc.h>
#include <stdio.h>
#include <string.h>

static const cli_command *const commands[] = {
    &cli_run,    &cli_probe,    &cli_track,    &cli_landmarks, &cli_import,
    &cli_smooth, &cli_features, &cli_classify, &cli_predict,   &cli_simulate,
};
enum {
    COMMAND_COUNT = G_N_ELEMENTS(commands)
};

static void print_overview(FILE *stream) {
    fputs("handtrace turns video of a moving hand into tracks, features and a report.\n\n"
          "usage: handtrace COMMAND [options]\n\ncommands:\n",
          stream);
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        fprintf(stream, "  %-10s%s\n", commands[i]->choice.name, commands[i]->choice.help);
    fprintf(stream, "\nexample:\n  handtrace %s\n\n", cli_run.example);
    fputs("'handtrace COMMAND --help' lists a command's options.\n", stream);
}

static int fail_unknown(const char *name) {
    const char *names[COMMAND_COUNT];
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        names[i] = commands[i]->choice.name;
    const char *nearest = ht_nearest_word(name, names, COMMAND_COUNT);
    ht_error error;
    ht_error_set(&error, HT_ERROR_USAGE, "there is no command '%s'; try 'handtrace %s'", name,
                 nearest ? nearest : "--help");
    return cli_fail(&error);
}

/* By default glibc hands LIBSVM's cache back to the system after every fit, and faulting it in
 * again takes a tenth of a permutation test. These are the limits that glibc's own may grow to. */
static void keep_freed_memory(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

int main(int argc, char **argv) {
    keep_freed_memory();
    if (argc < 2) {
        print_overview(stderr);
        return CLI_WRONG_USAGE;
    }
    if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argv[1])) {
        print_overview(stdout);
        return CLI_DONE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("handtrace " HT_VERSION);
        return CLI_DONE;
    }
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(argv[1], commands[i]->choice.name) == 0) {
            cli_call call = {commands[i], argv + 2, .progress = &cli_progress};
            int exit_code = commands[i]->run(&call);
            cli_clear_progress();
            return exit_code;
        }
    return fail_unknown(argv[1]);
}
