#include "cli/terminal.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double QUIET_SECONDS = 0.5, TERMINAL_INTERVAL_SECONDS = 0.1, LOG_INTERVAL_SECONDS = 5;

static struct {
    char stage[64];
    size_t done_at_start;
    double start_seconds, next_line_seconds;
    bool line_is_open;
} meter;

void cli_clear_progress(void) {
    if (meter.line_is_open)
        fputs("\r\033[K", stderr);
    meter.line_is_open = false;
}

void cli_say(const char *message) {
    cli_clear_progress();
    fprintf(stderr, "handtrace: %s\n", message);
}

void cli_print_wrapped(const char *text, int indent, int width) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    int column = indent;
    for (char **word = words; *word; word++) {
        int length = (int)g_utf8_strlen(*word, -1);
        if (column > indent && column + 1 + length > width)
            column = printf("\n%*s", indent, "") - 1;
        printf("%s%s", column > indent ? " " : "", *word);
        column += length + (column > indent);
    }
    putchar('\n');
}

void cli_print_answer(char *text) {
    cli_clear_progress();
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) {
        puts(g_strchomp(text));
        return;
    }
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_utf8_strlen(*line, -1) <= size.ws_col)
            puts(*line);
        else
            cli_print_wrapped(*line, 0, size.ws_col);
}

static void print_time_left(double seconds) {
    if (seconds < 90)
        fprintf(stderr, ", %.0f s left", MAX(seconds, 1));
    else if (seconds < 90 * 60)
        fprintf(stderr, ", %.0f min left", seconds / 60);
    else
        fprintf(stderr, ", %.1f h left", seconds / 3600);
}

static void show_step(G_GNUC_UNUSED void *context, const char *stage, size_t done, size_t total) {
    double now = (double)g_get_monotonic_time() / G_USEC_PER_SEC;
    if (strncmp(stage, meter.stage, sizeof meter.stage - 1) != 0 || done < meter.done_at_start) {
        g_strlcpy(meter.stage, stage, sizeof meter.stage);
        meter.done_at_start = done;
        meter.start_seconds = now;
        /* At once where the line is erased again, since the next step may be long in coming. */
        meter.next_line_seconds = now + (isatty(STDERR_FILENO) ? 0 : QUIET_SECONDS);
    }
    if (total && done >= total) {
        cli_clear_progress();
        return;
    }
    if (now < meter.next_line_seconds)
        return;

    cli_clear_progress();
    if (total == 100)
        fprintf(stderr, "%s: %zu%%", stage, done);
    else
        fprintf(stderr, total ? "%s: %zu of %zu" : "%s: %zu", stage, done, total);

    if (total && done > meter.done_at_start)
        print_time_left((now - meter.start_seconds) * (double)(total - done) /
                        (double)(done - meter.done_at_start));
    meter.line_is_open = isatty(STDERR_FILENO);
    if (!meter.line_is_open)
        fputc('\n', stderr);
    meter.next_line_seconds =
        now + (meter.line_is_open ? TERMINAL_INTERVAL_SECONDS : LOG_INTERVAL_SECONDS);
}

static void show_note(G_GNUC_UNUSED void *context, const char *message) {
    cli_say(message);
}

const ht_progress cli_progress = {.step = show_step, .note = show_note};
