/* run_study STUDY OUT LABEL: the main job, from clips or samples to a report. */
#include <handtrace/run.h>
#include <stdio.h>

static void print_note(void *stream, const char *message) {
    fprintf(stream, "%s\n", message);
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("usage: run_study STUDY OUT LABEL\n", stderr);
        return 2;
    }
    ht_run_option options[] = {{"label", argv[3]}};
    ht_progress progress = {.note = print_note, .context = stderr};
    ht_error error;
    if (!ht_run(argv[1], argv[2], options, sizeof options / sizeof *options, &progress, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return error.kind == HT_ERROR_USAGE ? 2 : 1;
    }
    printf("%s/report.html\n", argv[2]);
    return 0;
}
