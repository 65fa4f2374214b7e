/* The folder that a simulated study goes into. */
#ifndef HT_SIMULATE_OUTPUT_H
#define HT_SIMULATE_OUTPUT_H

#include "simulate/kind.h"

/* Leaves `folder` holding only a study.ini that marks it as simulated, and names the `command` that
 * made it, followed by the lines `options`. Touches nothing, and fails, if it holds anything but an
 * earlier simulated study. */
bool ht_sim_output_claim(const char *folder, const char *command, const char *options,
                         ht_error *error);

/* Takes over `content`. */
bool ht_sim_output_write(const char *folder, const char *name, GString *content, ht_error *error);

/* Appends the rows of one trial, after the header for the first. Called on several threads. */
typedef void ht_sim_trial_rows(const void *context, size_t trial, GString *csv);

/* Writes a table of `count` trials as it is made, so that its size costs no memory. */
bool ht_sim_output_stream(const ht_sim_job *job, const char *name, size_t count,
                          ht_sim_trial_rows *append, const void *context, ht_error *error);

#endif
