/* The tree of commands, whose root is the program. */
#ifndef HT_CLI_COMMANDS_H
#define HT_CLI_COMMANDS_H

#include "cli/command.h"

extern const cli_command cli_program;

/* Of "grasp train", "train". */
const char *cli_last_word(const cli_command *command);

/* The verb of `parent` that `word` names, or NULL. */
const cli_command *cli_find_verb(const cli_command *parent, const char *word);

#endif
