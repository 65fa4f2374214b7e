#include "cli/help.h"

#include "classifiers/model.h"
#include "classifiers/transform.h"
#include "cli/commands.h"
#include "predict/methods.h"
#include "simulate/hazards.h"

#include <string.h>

enum {
    HELP_COLUMN = 26,
    LINE_WIDTH = 100
};

bool cli_asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

char *cli_usage(const cli_command *command) {
    GString *usage = g_string_new(command->choice.name);
    if (command->input)
        g_string_append_printf(usage, " %s", command->input);
    if (command->output)
        g_string_append_printf(usage, command->prints ? " [-o %s]" : " -o %s", command->output);
    return g_string_free(usage, FALSE);
}

char *cli_option_text(const ht_option *option, const void *settings) {
    g_autofree char *value = ht_option_format(option, settings);
    return value && option->kind != HT_OPTION_FLAG
               ? g_strdup_printf("%s (default %s)", option->help, value)
               : g_strdup(option->help);
}

/* These options take several names at once, so their own modules check them, and not `choice`. */
static const struct {
    const char *option;
    cli_choices *choice;
    ht_choice others[3];
} LISTS[] = {
    {"models",
     ht_model_choice,
     {{"all", "every model of features, less those that say otherwise"}}},
    {"transforms", ht_transform_choice, {{"all", "each of these alone"}}},
    {"model", ht_grasp_method_choice, {{0}}},
    {"hazards", ht_sim_hazard_choice, {{"all", "every one of these"}, {"none", "plain footage"}}},
};

const ht_choice *cli_choice_at(const ht_option *option, size_t index) {
    for (size_t i = 0; i < G_N_ELEMENTS(LISTS); i++) {
        if (strcmp(option->name, LISTS[i].option) != 0)
            continue;
        size_t count = 0;
        while (LISTS[i].choice(count))
            count++;
        const ht_choice *found =
            index < count ? LISTS[i].choice(index) : &LISTS[i].others[index - count];
        return found->name ? found : NULL;
    }
    return option->choice ? option->choice(index) : NULL;
}

/* Prints `text` from column `indent`, where the cursor already stands, breaking at spaces. */
static void print_wrapped(const char *text, int indent) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    int column = indent;
    for (char **word = words; *word; word++) {
        if (column > indent && column + 1 + (int)strlen(*word) > LINE_WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%s", column > indent ? " " : "", *word);
    }
    putchar('\n');
}

static void print_option(const ht_option *option, const void *settings) {
    int used = printf("  --%s %s", option->name, option->value_name ? option->value_name : "");
    if (used >= HELP_COLUMN)
        printf("\n%*s", HELP_COLUMN, "");
    else
        printf("%*s", HELP_COLUMN - used, "");

    g_autofree char *text = cli_option_text(option, settings);
    print_wrapped(text, HELP_COLUMN);
    const ht_choice *choice;
    for (size_t i = 0; (choice = cli_choice_at(option, i)); i++)
        print_wrapped(choice->help, printf("%*s  %s: ", HELP_COLUMN, "", choice->name));
}

void cli_print_usage(const cli_command *command, FILE *stream) {
    g_autofree char *usage = cli_usage(command);
    fprintf(stream, "usage: handtrace %s [options]\n", usage);
}

void cli_print_overview(const cli_command *parent, FILE *stream) {
    g_autofree char *words = g_strjoin(" ", "handtrace", parent->choice.name, NULL);
    fprintf(stream, "%s\n\nusage: %s COMMAND [options]\n\ncommands:\n", parent->details, words);
    for (const cli_command *const *verb = parent->verbs; *verb; verb++)
        fprintf(stream, "  %-13s%s\n", cli_last_word(*verb), (*verb)->choice.help);
    fprintf(stream, "\nexample:\n  handtrace %s\n\n", parent->verbs[0]->example);
    fprintf(stream, "'%s COMMAND --help' lists a command's options.\n", words);
}

void cli_print_help(const cli_call *call, const ht_option_group *groups) {
    const cli_command *command = call->command;
    cli_print_usage(command, stdout);
    putchar('\n');
    print_wrapped(command->details, 0);
    puts("\noptions:");
    for (const ht_option_group *group = groups; group->options; group++)
        for (const ht_option *option = group->options; option->name; option++)
            print_option(option, group->settings);
    printf("\nexample:\n  handtrace %s\n", command->example);
}
