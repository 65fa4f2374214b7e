/* --help, and the parts of it that the manual page and completion share. */
#ifndef HT_CLI_HELP_H
#define HT_CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>

bool cli_asks_for_help(const char *word);

/* Such as "run STUDY -o OUT". The caller frees it. */
char *cli_usage(const cli_command *command);

/* The option's help, with the value in `settings` as its default. The caller frees it. */
char *cli_option_text(const ht_option *option, const void *settings);

/* One of the names that the option takes, alone or in a list; NULL past the last. */
const ht_choice *cli_choice_at(const ht_option *option, size_t index);

void cli_print_usage(const cli_command *command, FILE *stream);

/* Lists the verbs of `parent`. */
void cli_print_overview(const cli_command *parent, FILE *stream);

cli_describer cli_print_help;

#endif
