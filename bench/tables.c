/* Prints the least CPU time, in seconds, of reading a table of samples and of formatting it again.
 */
#include "datasets/samples.h"
#include "datasets/writer.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

static double now_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static void format_recording(const ht_recording *recording, GString *csv) {
    const ht_series *series = recording->series;
    for (size_t i = 0; i < series->count; i++) {
        ht_csv_text(csv, recording->participant);
        ht_csv_text(csv, recording->trial);
        ht_csv_number(csv, series->time_seconds[i]);
        for (int axis = 0; axis < series->axes; axis++)
            ht_csv_number(csv, series->position[axis][i]);
        ht_csv_end_row(csv);
    }
}

int main(int argc, char **argv) {
    double read_seconds = INFINITY, write_seconds = INFINITY;
    for (int repeat = 0; argc == 2 && repeat < 3; repeat++) {
        ht_error error;
        double start = now_seconds();
        g_autoptr(ht_samples) samples = ht_samples_read(argv[1], NULL, &error);
        if (!samples) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
        double read = now_seconds();
        g_autoptr(GString) csv = g_string_new(NULL);
        for (guint i = 0; i < samples->recordings->len; i++)
            format_recording(samples->recordings->pdata[i], csv);
        read_seconds = fmin(read_seconds, read - start);
        write_seconds = fmin(write_seconds, now_seconds() - read);
    }
    printf("%g %g\n", read_seconds, write_seconds);
    return argc != 2;
}
