#include "cli/completion.h"

#include "cli/commands.h"
#include "cli/help.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *previous, *typed;
    bool wants_file;
} cursor;

static void offer(const char *typed, const char *start, const char *end) {
    g_autofree char *word = g_strconcat(start, end, NULL);
    if (g_str_has_prefix(word, typed))
        puts(word);
}

static bool names_file(const ht_option *option) {
    static const char *const STARTS[] = {"FILE", "FOLDER", "DIR", "STUDY", "TABLE"};
    for (size_t i = 0; i < G_N_ELEMENTS(STARTS); i++)
        if (g_str_has_prefix(option->value_name, STARTS[i]))
            return true;
    return false;
}

static void offer_values(const ht_option *option, const char *typed) {
    /* In a list, only the last name is still open. */
    size_t settled = option->choice ? 0 : strlen(typed);
    while (settled && !strchr(",+", typed[settled - 1]))
        settled--;
    g_autofree char *start = g_strndup(typed, settled);
    for (size_t i = 0; cli_choice_at(option, i); i++)
        offer(typed, start, cli_choice_at(option, i)->name);
    if (option->takes_auto)
        offer(typed, "", "auto");
}

static void offer_options(const cli_command *command, const ht_option_group *groups,
                          const char *typed) {
    for (; groups->options; groups++)
        for (const ht_option *option = groups->options; option->name; option++)
            offer(typed, "--", option->name);
    offer(typed, "--", "help");
    if (command->output)
        offer(typed, "-", "o");
}

static void offer_arguments(const cli_call *call, const ht_option_group *groups) {
    cursor *at = call->context;
    const ht_option *option = g_str_has_prefix(at->previous, "--")
                                  ? ht_options_find(groups, at->previous + 2, NULL)
                                  : NULL;
    bool is_output = strcmp(at->previous, "-o") == 0 || strcmp(at->previous, "--output") == 0;
    if (option && option->kind != HT_OPTION_FLAG) {
        at->wants_file = names_file(option);
        offer_values(option, at->typed);
    } else if (*at->typed != '-' && (call->command->input || is_output)) {
        at->wants_file = true;
    } else {
        offer_options(call->command, groups, at->typed);
    }
}

static void offer_verbs(const cli_command *parent, const char *typed) {
    for (const cli_command *const *verb = parent->verbs; *verb; verb++)
        offer(typed, "", cli_last_word(*verb));
    if (*typed == '-')
        offer(typed, "--", "help");
    if (*typed == '-' && parent == &cli_program)
        offer(typed, "--", "version");
}

int cli_complete(char **words) {
    /* Bash makes three words of --name=value, and two of --name=. */
    g_autoptr(GPtrArray) before = g_ptr_array_new();
    for (; *words && words[1]; words++)
        if (strcmp(*words, "=") != 0)
            g_ptr_array_add(before, *words);
    cursor at = {before->len ? before->pdata[before->len - 1] : "",
                 *words && strcmp(*words, "=") != 0 ? *words : "", false};
    g_ptr_array_add(before, NULL);

    cli_call call = {&cli_program, (char **)before->pdata, .describe = offer_arguments,
                     .context = &at};
    for (; call.command && call.command->verbs && *call.arguments; call.arguments++)
        if (strcmp(*call.arguments, "help") != 0)
            call.command = cli_find_verb(call.command, *call.arguments);
    if (call.command && call.command->verbs)
        offer_verbs(call.command, at.typed);
    else if (call.command)
        cli_start(&call);
    return at.wants_file;
}
