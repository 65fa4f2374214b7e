#include "cli/manual.h"

#include "cli/commands.h"
#include "cli/help.h"

#include <stdio.h>
#include <string.h>

static const char DESCRIPTION[] =
    ".PP\nA study is a folder with a table of its trials,\n.IR trials.csv ,\n"
    "and either videos or\n.IR samples.csv .\n"
    "Any option can stand in the study's\n.IR study.ini ;\nthe command line wins.\n"
    "Results go to files, or to standard output where\n.B \\-o\nis optional and absent.\n"
    "Messages and progress go to standard error.\n";

static const char ENDING[] =
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nAll is done.\n"
    ".TP\n.B 1\nSome input failed. Whatever could still be done is written.\n"
    ".TP\n.B 2\nWrong usage. Nothing is written.\n"
    ".SH SEE ALSO\n"
    "The pages in\n.I share/doc/handtrace\n"
    "under the installation's prefix describe the files, the methods and their limits.\n";

/* Prints `text` so that roff takes none of it for a request, and so that it can be copied. */
static void print_plain(const char *text) {
    if (*text == '.')
        fputs("\\&", stdout);
    for (; *text; text++) {
        const char *escape = *text == '\\'   ? "\\e"
                             : *text == '-'  ? "\\-"
                             : *text == '\'' ? "\\(aq"
                                             : NULL;
        if (escape)
            fputs(escape, stdout);
        else
            putchar(*text);
    }
}

static void print_between(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    print_plain(text);
    fputs(after, stdout);
}

static void print_option(const ht_option *option, const char *text) {
    print_between(".TP\n\\fB\\-\\-", option->name, "\\fR");
    if (option->value_name)
        print_between(" \\fI", option->value_name, "\\fR");
    print_between("\n", text, "\n");
    if (!cli_choice_at(option, 0))
        return;
    puts(".RS\n.PD 0");
    const ht_choice *choice;
    for (size_t i = 0; (choice = cli_choice_at(option, i)); i++) {
        print_between(".HP 4\n\\fB", choice->name, "\\fR: ");
        print_between("", choice->help, "\n");
    }
    puts(".PD\n.RE");
}

/* Prints an option the first time that it is met with this meaning, and gives NULL. After that it
 * gives the name of the command under which it stands. */
static const char *print_option_once(const cli_call *call, const ht_option *option,
                                     const void *settings) {
    GHashTable *homes = call->context;
    g_autofree char *text = cli_option_text(option, settings);
    g_autofree char *meaning = g_strjoin(" ", option->name, text, NULL);
    const char *home = g_hash_table_lookup(homes, meaning);
    if (!home) {
        g_hash_table_insert(homes, g_steal_pointer(&meaning), (char *)call->command->choice.name);
        print_option(option, text);
    }
    return home;
}

static void print_options(const cli_call *call, const ht_option_group *groups) {
    g_autoptr(GPtrArray) repeated = g_ptr_array_new(), homes = g_ptr_array_new();
    for (; groups->options != ht_work_options; groups++)
        for (const ht_option *option = groups->options; option->name; option++) {
            const char *home = print_option_once(call, option, groups->settings);
            if (home) {
                g_ptr_array_add(repeated, (char *)option->name);
                g_ptr_array_add(homes, (char *)home);
            }
        }
    for (guint first = 0; first < homes->len; first++) {
        const char *home = homes->pdata[first];
        if (!home)
            continue;
        print_between(".PP\nAs for \\fB", home, "\\fR:\n");
        for (guint i = first; i < homes->len; i++)
            if (homes->pdata[i] == home) {
                print_between(i > first ? ",\n\\fB\\-\\-" : "\\fB\\-\\-", repeated->pdata[i],
                              "\\fR");
                homes->pdata[i] = NULL;
            }
        puts(".");
    }
}

static void print_section(const cli_call *call, const ht_option_group *groups) {
    g_autofree char *usage = cli_usage(call->command);
    print_between(".SS \"", usage, "");
    for (char **word = call->arguments; *word; word++)
        print_between(" ", *word, "");
    print_between("\"\n", call->command->details, "\n");
    print_options(call, groups);
    print_between(".PP\nExample:\n.RS\nhandtrace ", call->command->example, "\n.RE\n");
}

static void print_command(const cli_command *command, const char *kind, GHashTable *homes) {
    char *arguments[] = {kind ? (char *)"--kind" : NULL, (char *)kind, NULL};
    cli_start(&(cli_call){command, arguments, .describe = print_section, .context = homes});
}

static void print_commands(void) {
    g_autoptr(GHashTable) homes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const cli_command *const *command = cli_program.verbs; *command; command++) {
        for (const cli_command *const *verb = (*command)->verbs; verb && *verb; verb++)
            print_command(*verb, NULL, homes);
        for (size_t i = 0; (*command)->kind && (*command)->kind(i); i++)
            print_command(*command, (*command)->kind(i)->name, homes);
        if (!(*command)->verbs && !(*command)->kind)
            print_command(*command, NULL, homes);
    }
}

static void print_common_options(void) {
    /* With no number of threads, which would be that of the machine that builds the page. */
    ht_work_settings work = ht_work_defaults();
    work.threads = 0;
    puts(".SH OPTIONS\nEvery command takes these, and by default uses all the cores allowed.");
    for (const ht_option *option = ht_work_options; option->name; option++) {
        g_autofree char *text = cli_option_text(option, &work);
        print_option(option, text);
    }
    puts(".TP\n.BR \\-h \", \" \\-\\-help\nshow the command's options and an example");
}

void cli_print_manual(void) {
    puts(".TH HANDTRACE 1 \"\" \"handtrace " HT_VERSION "\"\n.nh\n.ad l");
    print_between(".SH NAME\nhandtrace \\- ", cli_program.choice.help, "\n");
    puts(".SH SYNOPSIS\n.B handtrace\n.I COMMAND\n.RI [ options ]\n.br\n"
         ".B handtrace \\-\\-version");
    print_between(".SH DESCRIPTION\n", cli_program.details, "\n");
    printf("%s.PP\n.PD 0\n", DESCRIPTION);
    for (const cli_command *const *command = cli_program.verbs; *command; command++) {
        print_between(".TP 13\n.B ", (*command)->choice.name, "\n");
        print_between("", (*command)->choice.help, "\n");
    }
    puts(".PD");
    print_common_options();
    puts(".SH COMMANDS");
    print_commands();
    fputs(ENDING, stdout);
}
