#ifndef HT_CLI_MANUAL_H
#define HT_CLI_MANUAL_H

/* Prints handtrace(1) in roff, from the tables that --help reads. */
void cli_print_manual(void);

#endif
