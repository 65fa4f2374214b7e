#ifndef HT_CLI_HELP_H
#define HT_CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>

void cli_print_usage(const cli_command *command, FILE *stream);

/* Shows the values now in `groups` as the defaults. */
void cli_print_help(const cli_command *command, const ht_option_group *groups);

#endif
