/* Messages and progress on standard error. */
#ifndef HT_CLI_TERMINAL_H
#define HT_CLI_TERMINAL_H

#include <handtrace/progress.h>

void cli_say(const char *message);

/* Shows long work with the time left: in place on a terminal, now and then in a log. */
extern const ht_progress cli_progress;

/* Takes an unfinished progress line off the terminal. */
void cli_clear_progress(void);

#endif
