#include "cli/command.h"

#include "cli/help.h"
#include "cli/terminal.h"
#include "core/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

int cli_start(const cli_call *call) {
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GPtrArray) options = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    cli_call own = *call;
    own.inputs = inputs;
    own.options = options;
    return own.command->run(&own);
}

/* The command's groups followed by the common one. The caller frees the array. */
static ht_option_group *with_work_options(cli_call *call, const ht_option_group *groups) {
    size_t count = 0;
    while (groups[count].options)
        count++;
    ht_option_group *all = g_new0(ht_option_group, count + 2);
    memcpy(all, groups, count * sizeof *groups);
    all[count] = (ht_option_group){ht_work_options, &call->work};
    return all;
}

/* --help and --output are in no table. */
static bool fail_unknown(const cli_call *call, const ht_option_group *groups, const char *name,
                         ht_error *error) {
    if (strcmp(name, "output") == 0)
        return ht_fail_usage(error, "%s takes no -o", call->command->choice.name);
    const char *further[] = {"help", call->command->output ? "output" : NULL, NULL};
    return ht_options_fail_unknown(groups, further, name, error);
}

/* As with any option the last one counts, but here one may hope that both do. */
static void note_repeat(const cli_call *call, const ht_option *option) {
    if (g_strcmp0(option->value_name, "LIST") != 0 && g_strcmp0(option->value_name, "COL") != 0)
        return;
    g_autofree char *start = g_strconcat("--", option->name, "=", NULL);
    for (guint i = 0; i < call->options->len; i++)
        if (g_str_has_prefix(call->options->pdata[i], start)) {
            ht_progress_note(
                call->progress, "--%s is given again, and only the last counts%s", option->name,
                g_str_equal(option->value_name, "LIST") ? "; for several, write A,B" : "");
            return;
        }
}

/* Takes "--name", "--name=value" or "--name value", and leaves `*cursor` on the last word used. */
static bool take_option(cli_call *call, const ht_option_group *groups, char ***cursor,
                        ht_error *error) {
    const char *word = strcmp(**cursor, "-o") == 0 ? "output" : **cursor + strspn(**cursor, "-");
    const char *value = strchr(word, '=');
    g_autofree char *name = value ? g_strndup(word, (size_t)(value++ - word)) : g_strdup(word);
    const ht_option *option = ht_options_find(groups, name, NULL);
    if (!option && !(call->command->output && strcmp(name, "output") == 0))
        return fail_unknown(call, groups, name, error);
    if (!value && option && option->kind == HT_OPTION_FLAG)
        value = "true";
    if (!value) {
        if (!(*cursor)[1] || g_str_has_prefix((*cursor)[1], "--") ||
            g_str_equal((*cursor)[1], "-o"))
            return ht_fail_usage(error, "%s needs a value", **cursor);
        value = *++*cursor;
    }
    if (!option) {
        call->output = call->command->prints && strcmp(value, "-") == 0 ? NULL : value;
        return *value || ht_fail_usage(error, "the name after -o is empty");
    }
    note_repeat(call, option);
    g_ptr_array_add(call->options, g_strconcat("--", name, "=", value, NULL));
    return ht_options_set(groups, name, value, error);
}

/* `word` is one of the call's arguments, and one too many. */
static bool fail_surplus(const cli_call *call, const ht_option_group *groups, const char *word,
                         ht_error *error) {
    size_t place = 0;
    while (call->arguments[place] != word)
        place++;
    const char *before = place > 0 ? call->arguments[place - 1] : "";
    const char *two_before = place > 1 ? call->arguments[place - 2] : "";
    if (g_str_has_prefix(word, "–") || g_str_has_prefix(word, "—"))
        return ht_fail_usage(error, "'%s' starts with a long dash; type two hyphens", word);
    const ht_option *option =
        g_str_has_prefix(two_before, "--") ? ht_options_find(groups, two_before + 2, NULL) : NULL;
    if (option && option->kind != HT_OPTION_FLAG && (!call->command->output || call->output))
        return ht_fail_usage(error,
                             "did not expect '%s'; if it belongs to %s, write %s '%s %s', or %s,%s "
                             "for a list",
                             word, two_before, two_before, before, word, before, word);
    /* Not for a file that exists, which is more likely a second input. */
    if (call->command->output && !call->output && !g_file_test(word, G_FILE_TEST_IS_REGULAR))
        return ht_fail_usage(error, "did not expect '%s'; to write there, put -o before it", word);
    return ht_fail_usage(error, "did not expect '%s'", word);
}

static bool check_input_count(const cli_call *call, const ht_option_group *groups,
                              ht_error *error) {
    const cli_command *command = call->command;
    g_auto(GStrv) names = g_strsplit(command->input ? command->input : "", " ", -1);
    guint count = g_strv_length(names), given = call->inputs->len;
    if (given < count && *names[given] != '[')
        return ht_fail_usage(error, "name the %.*s to read", (int)strcspn(names[given], "."),
                             names[given]);
    if (given > count && !(count && g_str_has_suffix(command->input, "...")))
        return fail_surplus(call, groups, call->inputs->pdata[count], error);
    return true;
}

bool cli_check_output(const cli_call *call, const char *path, ht_error *error) {
    return ht_file_check_output(call->output, path, error);
}

static bool take_arguments(cli_call *call, const ht_option_group *groups, ht_error *error) {
    const cli_command *command = call->command;
    g_ptr_array_set_size(call->inputs, 0);
    g_ptr_array_set_size(call->options, 0);
    bool options_ended = false;
    for (char **cursor = call->arguments; *cursor; cursor++)
        if (!options_ended && strcmp(*cursor, "--") == 0)
            options_ended = true;
        else if (options_ended || **cursor != '-' || !(*cursor)[1])
            g_ptr_array_add(call->inputs, *cursor);
        else if (!take_option(call, groups, &cursor, error))
            return false;
    if (!check_input_count(call, groups, error))
        return false;
    call->input = call->inputs->pdata[0];
    if (command->output && !command->prints && !call->output)
        return ht_fail_usage(error, "say where to write, with -o %s", command->output);
    for (guint i = 0; i < call->inputs->len; i++)
        if (!cli_check_output(call, call->inputs->pdata[i], error))
            return false;
    return true;
}

bool cli_parse(cli_call *call, const ht_option_group *groups) {
    call->work = ht_work_defaults();
    g_autofree ht_option_group *all = with_work_options(call, groups);
    for (char **word = call->arguments; *word && strcmp(*word, "--") != 0; word++)
        if (!call->describe && cli_asks_for_help(*word))
            call->describe = cli_print_help;
    if (call->describe) {
        call->describe(call, all);
        call->exit_code = CLI_DONE;
        return false;
    }
    ht_error error;
    if (take_arguments(call, all, &error))
        return true;
    call->exit_code = cli_fail(&error);
    cli_print_usage(call->command, stderr);
    return false;
}

bool cli_reapply(const cli_call *call, const ht_option_group *groups, ht_error *error) {
    for (guint i = 0; i < call->options->len; i++) {
        g_auto(GStrv) parts = g_strsplit((char *)call->options->pdata[i] + strlen("--"), "=", 2);
        if (!ht_options_set(groups, parts[0], parts[1], error))
            return false;
    }
    return true;
}

int cli_fail_usage(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    cli_say(message);
    return CLI_WRONG_USAGE;
}

int cli_fail(const ht_error *error) {
    cli_say(error->message);
    return error->kind == HT_ERROR_USAGE ? CLI_WRONG_USAGE : CLI_INPUT_FAILED;
}

static bool fail_printing(ht_error *error) {
    return ht_fail(error, "standard output cannot be written (%s); name a file with -o",
                   g_strerror(errno));
}

bool cli_write_rows(const cli_call *call, const ht_rows *rows, ht_error *error) {
    return call->output ? ht_file_write_rows(call->output, rows, error)
                        : ht_rows_print(rows, stdout) || fail_printing(error);
}

bool cli_write_result(const cli_call *call, const GString *content, ht_error *error) {
    if (call->output)
        return ht_file_write(call->output, content, error);
    if (fwrite(content->str, 1, content->len, stdout) == content->len && fflush(stdout) == 0)
        return true;
    return fail_printing(error);
}
