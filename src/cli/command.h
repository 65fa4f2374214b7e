/* What every command is made of. A command's file parses, calls the library, and prints. */
#ifndef HT_CLI_COMMAND_H
#define HT_CLI_COMMAND_H

#include "core/options.h"
#include "core/progress.h"
#include "core/rows.h"
#include "core/work.h"

enum {
    CLI_DONE = 0,
    CLI_INPUT_FAILED = 1,
    CLI_WRONG_USAGE = 2,
};

typedef struct cli_call cli_call;
typedef struct cli_command cli_command;
typedef const ht_choice *cli_choices(size_t index);

/* `groups` hold the command's defaults, and the last of them is that of ht_work_options. */
typedef void cli_describer(const cli_call *call, const ht_option_group *groups);

struct cli_command {
    ht_choice choice;    /* the name, and the line in the list of commands */
    const char *input;   /* such as "MODEL [SAMPLES]" or "FILE...", which says how many; or NULL */
    const char *output;  /* what -o names, such as "FILE"; NULL if it takes none */
    bool prints;         /* without -o, the result goes to standard output */
    const char *details; /* for --help */
    const char *example; /* for --help; without the program's name */
    int (*run)(cli_call *call);
    cli_choices *kind; /* if --kind decides which options there are */
    /* In place of all the above but `choice` and `details`: commands with names such as
     * "grasp train", in a list that ends in NULL. */
    const cli_command *const *verbs;
};

struct cli_call {
    const cli_command *command;
    char **arguments; /* those after the command's name */
    const ht_progress *progress;
    cli_describer *describe; /* if set, cli_parse only calls this, and the command does no work */
    void *context;           /* for `describe` */
    /* Filled by cli_parse: */
    const char *input, *output; /* `input` is the first of `inputs` */
    GPtrArray *inputs;          /* ends in NULL, which its length leaves out */
    GPtrArray *options;         /* those given, each as --name=value; ends likewise */
    ht_work_settings work;
    int exit_code;
};

/* Runs `call->command`, and gives its exit code. */
int cli_start(const cli_call *call);

/* Reads the arguments into `groups` and `call`. False means that the command is over, because help
 * was asked for or the usage was wrong: return `call->exit_code`. */
bool cli_parse(cli_call *call, const ht_option_group *groups);

/* Reads the options again after study.ini has been loaded, so that the command line wins. */
bool cli_reapply(const cli_call *call, const ht_option_group *groups, ht_error *error);

/* Fails if -o names the file `path`, which is read. Either may be NULL. */
bool cli_check_output(const cli_call *call, const char *path, ht_error *error);

/* Prints the message and gives the exit code that goes with it. */
int cli_fail(const ht_error *error);
int cli_fail_usage(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Writes a result to the -o file, or to standard output when there is none. */
bool cli_write_result(const cli_call *call, const GString *content, ht_error *error);
bool cli_write_rows(const cli_call *call, const ht_rows *rows, ht_error *error);

extern const cli_command cli_run, cli_probe, cli_track, cli_landmarks, cli_smooth, cli_features,
    cli_classify, cli_predict, cli_import, cli_calibrate, cli_simulate, cli_triangulate, cli_grasp,
    cli_target, cli_grasp_evaluate, cli_menu, cli_init, cli_submit, cli_review, cli_fitts,
    cli_endurance;

#endif
