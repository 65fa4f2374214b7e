#include "cli/help.h"

#include <string.h>

enum {
    HELP_COLUMN = 26,
    LINE_WIDTH = 100
};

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

    g_autoptr(GString) text = g_string_new(option->help);
    g_autofree char *value = ht_option_format(option, settings);
    if (value && option->kind != HT_OPTION_FLAG)
        g_string_append_printf(text, " (default %s)", value);
    print_wrapped(text->str, HELP_COLUMN);
    for (size_t i = 0; option->choice && option->choice(i); i++)
        print_wrapped(option->choice(i)->help,
                      printf("%*s  %s: ", HELP_COLUMN, "", option->choice(i)->name));
}

void cli_print_usage(const cli_command *command, FILE *stream) {
    fprintf(stream, "usage: handtrace %s", command->choice.name);
    if (command->input)
        fprintf(stream, " %s", command->input);
    if (command->output)
        fprintf(stream, command->prints ? " [-o %s]" : " -o %s", command->output);
    fputs(" [options]\n", stream);
}

void cli_print_help(const cli_command *command, const ht_option_group *groups) {
    cli_print_usage(command, stdout);
    putchar('\n');
    print_wrapped(command->details, 0);
    puts("\noptions:");
    for (const ht_option_group *group = groups; group->options; group++)
        for (const ht_option *option = group->options; option->name; option++)
            print_option(option, group->settings);
    printf("\nexample:\n  handtrace %s\n", command->example);
}
