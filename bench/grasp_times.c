/* Prints the onset and grasp that the motion gives for each trial in a table of samples:
 * participant, trial, onset, grasp, and the reason for a refusal, with tabs between. */
#include "pipeline/grasp/reaching_hand.h"

#include <math.h>
#include <stdio.h>

int main(int count, char **arguments) {
    ht_error error = {.message = "usage: grasp_times SAMPLES"};
    g_autoptr(ht_samples) samples =
        count == 2 ? ht_samples_read_joints(arguments[1], NULL, &error) : NULL;
    if (!samples) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    ht_front_end_settings settings = ht_front_end_defaults();
    for (guint i = 0; i < samples->recordings->len; i++) {
        const ht_recording *recording = samples->recordings->pdata[i];
        ht_grasp_events events = {NAN, NAN};
        bool found =
            ht_reaching_hand_events(recording, samples->skeleton, &settings, &events, &error);
        printf("%s\t%s\t%f\t%f\t%s\n", recording->participant, recording->trial,
               events.onset_seconds, events.grasp_seconds, found ? "" : error.message);
    }
    return 0;
}
