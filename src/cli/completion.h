#ifndef HT_CLI_COMPLETION_H
#define HT_CLI_COMPLETION_H

/* For packaging/completion.bash. `words` is the command line after the program's name, split as
 * bash does, up to the word under the cursor. Prints what that word may become, one a line, and
 * gives 0; or gives 1 where a file's name belongs. */
int cli_complete(char **words);

#endif
