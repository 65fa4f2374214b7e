/* Answers on standard output; messages and progress on standard error. */
#ifndef HT_CLI_TERMINAL_H
#define HT_CLI_TERMINAL_H

#include <handtrace/progress.h>

void cli_say(const char *message);

/* Prints `text` from column `indent`, where the cursor already stands, breaking at spaces. */
void cli_print_wrapped(const char *text, int indent, int width);

/* Only a terminal's lines are broken. Takes the line ends off the end of `text`. */
void cli_print_answer(char *text);

/* Shows long work with the time left: in place on a terminal, now and then in a log. */
extern const ht_progress cli_progress;

/* Takes an unfinished progress line off the terminal. */
void cli_clear_progress(void);

#endif
