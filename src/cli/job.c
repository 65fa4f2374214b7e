#include "cli/job.h"

#include "cli/terminal.h"

#include <stdio.h>

bool cli_apply_command_line(void *context, ht_settings *settings, ht_error *error) {
    return cli_reapply(context, ht_settings_groups(settings, HT_STAGES_OF_STUDIES).list, error);
}

static bool parse_layers(cli_call *call, ht_settings *settings, unsigned stages, bool of_study,
                         ht_problems *problems) {
    *settings = ht_settings_defaults();
    if (!cli_parse(call, ht_settings_groups(settings, stages).list))
        return false;
    settings->work = call->work;
    ht_error error;
    if ((!of_study && !settings->preset) ||
        ht_settings_for_check(settings, of_study ? call->input : NULL, cli_apply_command_line, call,
                              problems, &error))
        return true;
    call->exit_code = cli_fail(&error);
    return false;
}

bool cli_parse_stages(cli_call *call, ht_settings *settings, unsigned stages) {
    return parse_layers(call, settings, stages, false, NULL);
}

bool cli_parse_study(cli_call *call, ht_settings *settings, unsigned stages) {
    return parse_layers(call, settings, stages, true, NULL);
}

bool cli_parse_checked_study(cli_call *call, ht_settings *settings, unsigned stages,
                             ht_problems *problems) {
    return parse_layers(call, settings, stages, true, problems);
}

int cli_run_job(const cli_call *call, ht_job job, const ht_settings *settings) {
    ht_error error;
    g_autofree char *answer = NULL;
    bool done = job(call->input, call->output, settings, call->progress, &answer, &error);
    int exit_code = done ? CLI_DONE : cli_fail(&error);
    if (answer) {
        g_autofree char *report = g_build_filename(call->output, HT_REPORT_NAME, NULL);
        cli_clear_progress();
        printf("%s\nReport%s: %s\n", g_strchomp(answer),
               settings->simulated ? " (simulated data)" : "", report);
    }
    return exit_code;
}
