#include "simulate/simulate.h"

#include "cli/command.h"
#include "simulate/hazards.h"

static int run(cli_call *call) {
    /* A list is no single choice, so the option's own help cannot show the hazards. */
    g_autoptr(GString) details = g_string_new(call->command->details);
    for (size_t i = 0; ht_sim_hazard_choice(i); i++)
        g_string_append_printf(details, "%s %s (%s)",
                               i ? "," : " The hazards are:", ht_sim_hazard_choice(i)->name,
                               ht_sim_hazard_choice(i)->help);
    cli_command described = *call->command;
    described.details = g_string_append_c(details, '.')->str;
    cli_call own = *call;
    own.command = &described;

    ht_simulate_settings settings = ht_simulate_defaults();
    if (!cli_parse(&own, (ht_option_group[]){{ht_simulate_options, &settings}, {0}}))
        return own.exit_code;
    ht_error error;
    if (!ht_simulate(own.output, &settings, &own.work, own.progress, &error))
        return cli_fail(&error);
    return CLI_DONE;
}

const cli_command cli_simulate = {
    {"simulate", "make a pointing study with known truth"},
    .output = "STUDY",
    .details = "Renders high-speed clips of people pointing at a screen, with the true position of "
               "the fingertip in every frame. Greater parallax lengthens the reaction time and the "
               "final correction. STUDY must be new, empty or an earlier simulated study, which is "
               "replaced.",
    .example = "simulate -o study --effect 0.5 --hazards clutter,occluder",
    .run = run,
};
