#include "cli/job.h"

#include "cli/terminal.h"

#include <stdio.h>

bool cli_apply_command_line(void *context, ht_settings *settings, ht_error *error) {
    return cli_reapply(context, ht_settings_groups(settings, HT_STAGES_OF_STUDIES).list, error);
}

/* Tables count in seconds, so seconds get typed here too, and would pass unseen. */
static void note_fractions_of_ms(const cli_call *call, const ht_option_group *groups) {
    for (; groups->options; groups++)
        for (const ht_option *option = groups->options; option->name; option++) {
            if (g_strcmp0(option->value_name, "MS") != 0)
                continue;
            g_autofree char *text = ht_option_format(option, groups->settings);
            double value = text ? g_ascii_strtod(text, NULL) : 0;
            if (value > 0 && value < 1)
                ht_progress_note(call->progress,
                                 "--%s is in milliseconds, so %g is %g s; for %g s, give %g",
                                 option->name, value, value / 1000, value, value * 1000);
        }
}

static bool parse_layers(cli_call *call, ht_settings *settings, unsigned stages, bool of_study,
                         ht_problems *problems) {
    *settings = ht_settings_defaults();
    if (!cli_parse(call, ht_settings_groups(settings, stages).list))
        return false;
    settings->work = call->work;
    ht_error error;
    if ((of_study || settings->preset) &&
        !ht_settings_for_check(settings, of_study ? call->input : NULL, stages,
                               cli_apply_command_line, call, problems, &error)) {
        call->exit_code = cli_fail(&error);
        return false;
    }
    note_fractions_of_ms(call, ht_settings_groups(settings, stages).list);
    return true;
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
        cli_print_answer(answer);
        printf("Report%s: %s\n", settings->simulated ? " (simulated data)" : "", report);
    }
    return exit_code;
}
