#include "simulate/simulate.h"

#include "cli/command.h"

#include <string.h>

static const ht_option kind_options[] = {
    {"kind", "NAME", "what to simulate; each kind has its own options and --help", HT_OPTION_TEXT,
     .choice = ht_sim_kind_choice},
    {0},
};

/* The kind decides which options there are, so it is read before them. */
static bool read_kind(char **words, const char **name, ht_error *error) {
    const ht_option_group groups[] = {{kind_options, (void *)name}, {0}};
    for (; *words; words++) {
        const char *value = g_str_has_prefix(*words, "--kind=") ? strchr(*words, '=') + 1
                            : strcmp(*words, "--kind") == 0     ? words[1]
                                                                : NULL;
        if (value && !ht_options_set(groups, "kind", value, error))
            return false;
    }
    return true;
}

static bool has_option(const ht_sim_kind *kind, const char *name) {
    return ht_options_find((ht_option_group[]){{kind->options, NULL}, {0}}, name, NULL);
}

static bool refuse_other_kinds_options(char **words, const ht_sim_kind *kind, ht_error *error) {
    for (; *words; words++) {
        if (!g_str_has_prefix(*words, "--"))
            continue;
        g_autofree char *name = g_strndup(*words + 2, strcspn(*words + 2, "="));
        for (size_t i = 0; ht_sim_kind_choice(i) && !has_option(kind, name); i++)
            if (has_option((const ht_sim_kind *)ht_sim_kind_choice(i), name))
                return ht_fail_usage(error, "--%s is an option of --kind %s, not of --kind %s",
                                     name, ht_sim_kind_choice(i)->name, kind->choice.name);
    }
    return true;
}

static int run(cli_call *call) {
    ht_error error;
    const char *name = ht_sim_kind_choice(0)->name;
    if (!read_kind(call->arguments, &name, &error))
        return cli_fail(&error);
    const ht_sim_kind *kind = (const ht_sim_kind *)ht_choice_find(ht_sim_kind_choice, name);
    if (!refuse_other_kinds_options(call->arguments, kind, &error))
        return cli_fail(&error);

    g_autofree char *description = kind->describe();
    g_autofree char *details = g_strjoin(" ", description, call->command->details, NULL);
    cli_command described = *call->command;
    described.details = details;
    described.example = kind->example;
    cli_call own = *call;
    own.command = &described;

    g_autofree void *settings = g_memdup2(kind->defaults, kind->settings_size);
    if (!cli_parse(&own, (ht_option_group[]){
                             {kind_options, (void *)&name}, {kind->options, settings}, {0}}))
        return own.exit_code;
    ht_sim_job job = {own.output, settings, &own.work, own.progress};
    return ht_simulate(kind, &job, &error) ? CLI_DONE : cli_fail(&error);
}

const cli_command cli_simulate = {
    {"simulate", "make a simulated study with known truth"},
    .output = "STUDY",
    .details = "STUDY must be new, empty or an earlier simulated study, which is replaced.",
    .run = run,
    .kind = ht_sim_kind_choice,
};
