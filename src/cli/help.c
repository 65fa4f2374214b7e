#include "cli/help.h"

#include "classifiers/model.h"
#include "classifiers/transform.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "predict/methods.h"
#include "simulate/hazards.h"

#include <string.h>

enum {
    HELP_COLUMN = 26,
    LINE_WIDTH = 100,
    LONG_LIST = 50, /* options */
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

/* Each heading of a long list of options, with the option that it stands above. */
static const char *const HEADINGS[][2] = {
    {"dry-run", "checking, and sharing out the work"},
    {"preset", "presets"},
    {"target", "what is predicted, and how"},
    {"splits", "validation"},
    {"inputs", "inputs and their timing"},
    {"point", "tracking videos"},
    {"calibration", "cameras and units"},
    {"joint", "the point, and smoothing"},
    {"segment", "finding the movement"},
    {"feature-set", "features"},
    {"models", "classifying"},
    {"class-weights", "the models' own settings"},
    {"clusters", "shared paths"},
    {"scatter-trials", "what is written"},
    {"lstm-units", "the network, and the other regressors"},
    {"patience", "running"},
    {"threads", "for every command"},
};

static void print_heading(const ht_option *option) {
    for (size_t i = 0; i < G_N_ELEMENTS(HEADINGS); i++)
        if (g_str_equal(option->name, HEADINGS[i][0]))
            printf("\n%s:\n", HEADINGS[i][1]);
}

static size_t count_options(const ht_option_group *groups) {
    size_t count = 0;
    for (; groups->options; groups++)
        for (const ht_option *option = groups->options; option->name; option++)
            count++;
    return count;
}

static void print_option(const ht_option *option, const void *settings) {
    int used = printf("  --%s %s", option->name, option->value_name ? option->value_name : "");
    if (used >= HELP_COLUMN)
        printf("\n%*s", HELP_COLUMN, "");
    else
        printf("%*s", HELP_COLUMN - used, "");

    g_autofree char *text = cli_option_text(option, settings);
    cli_print_wrapped(text, HELP_COLUMN, LINE_WIDTH);
    const ht_choice *choice;
    for (size_t i = 0; (choice = cli_choice_at(option, i)); i++)
        cli_print_wrapped(choice->help, printf("%*s  %s: ", HELP_COLUMN, "", choice->name),
                          LINE_WIDTH);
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
    cli_print_wrapped(command->details, 0, LINE_WIDTH);
    puts("\noptions:");
    bool is_long = count_options(groups) >= LONG_LIST;
    for (const ht_option_group *group = groups; group->options; group++) {
        if (is_long && group > groups)
            print_heading(group->options);
        for (const ht_option *option = group->options; option->name; option++)
            print_option(option, group->settings);
    }
    printf("\nexample:\n  handtrace %s\n", command->example);
}
