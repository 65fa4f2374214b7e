#include "cli/commands.h"
#include "cli/completion.h"
#include "cli/help.h"
#include "cli/manual.h"
#include "cli/terminal.h"
#include "core/memory.h"
#include "core/spelling.h"

#include <stdio.h>
#include <string.h>

static const char *const OTHER_NAMES[][2] = {
    {"report", "run"},     {"analyse", "run"},  {"analyze", "run"},  {"convert", "import"},
    {"stream", "predict"}, {"-V", "--version"}, {"-v", "--version"},
};

/* What to type after "handtrace" in place of `word`, which is no verb of `parent`. */
static const char *meant_by(const cli_command *parent, const char *word) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const cli_command *const *verb = parent->verbs; *verb; verb++) {
        if (cli_find_verb(*verb, word))
            return cli_find_verb(*verb, word)->choice.name;
        g_ptr_array_add(names, (char *)cli_last_word(*verb));
    }
    if (parent == &cli_program)
        g_ptr_array_add(names, (char *)"--version");
    for (size_t i = 0; i < G_N_ELEMENTS(OTHER_NAMES); i++)
        word = g_str_equal(word, OTHER_NAMES[i][0]) ? OTHER_NAMES[i][1] : word;
    const char *nearest = ht_nearest_word(word, (const char *const *)names->pdata, names->len);
    const cli_command *verb = nearest ? cli_find_verb(parent, nearest) : NULL;
    return verb ? verb->choice.name : nearest;
}

static int fail_unknown(const cli_command *parent, char **words) {
    const char *word = *words;
    g_autofree char *help = g_strconcat(parent->choice.name ? parent->choice.name : "",
                                        parent->choice.name ? " " : "", "--help", NULL);
    const char *meant = meant_by(parent, word);
    for (; !meant && *words; words++)
        if (cli_find_verb(parent, *words))
            return cli_fail_usage("the command comes before '%s'; start with 'handtrace %s'", word,
                                  cli_find_verb(parent, *words)->choice.name);
    return cli_fail_usage("there is no command '%s'; try 'handtrace %s'", word,
                          meant ? meant : help);
}

static int run_command(char **words) {
    cli_call call = {&cli_program, words, .progress = &cli_progress};
    for (; call.command->verbs && *call.arguments; call.arguments++) {
        const char *word = *call.arguments;
        if (cli_asks_for_help(word) || strcmp(word, "help") == 0)
            call.describe = cli_print_help;
        else if (cli_find_verb(call.command, word))
            call.command = cli_find_verb(call.command, word);
        else
            return fail_unknown(call.command, call.arguments);
    }
    if (!call.command->verbs)
        return cli_start(&call);
    cli_print_overview(call.command, call.describe ? stdout : stderr);
    return call.describe ? CLI_DONE : CLI_WRONG_USAGE;
}

static int answer(char **words) {
    if (g_strcmp0(*words, "--complete") == 0)
        return cli_complete(words + 1);
    if (g_strcmp0(*words, "--manual") == 0)
        cli_print_manual();
    else if (g_strcmp0(*words, "--version") == 0)
        puts("handtrace " HT_VERSION);
    else
        return run_command(words);
    return CLI_DONE;
}

int main(G_GNUC_UNUSED int argc, char **argv) {
    ht_memory_keep_freed();
    int exit_code = answer(argv + 1);
    cli_clear_progress();
    if (exit_code != CLI_DONE || (fflush(stdout) == 0 && !ferror(stdout)))
        return exit_code;
    cli_say("standard output cannot be written");
    return CLI_INPUT_FAILED;
}
