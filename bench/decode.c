/* decode VIDEO THREADS: seconds to open and read a clip, and to read a window or step back a frame.
 */
#include "video/video.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    WINDOW_PX = 192,
    BACKWARD_STEPS = 10,
};

static double now_seconds(void) {
    return (double)g_get_monotonic_time() / 1e6;
}

static void require(bool succeeded, const ht_error *error) {
    if (!succeeded) {
        fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
}

/* Adds the time that windows of 1 and 3 planes take to `window_seconds`. */
static void read_all(ht_frame_source *source, double window_seconds[2]) {
    ht_rect window = {(source->info.width - WINDOW_PX) / 2, (source->info.height - WINDOW_PX) / 2,
                      WINDOW_PX, WINDOW_PX};
    g_auto(ht_image) image = {0};
    ht_error error;
    for (int64_t index = 0; index < source->info.frame_count; index++) {
        g_autoptr(ht_frame) frame = NULL;
        require(source->next(source, &frame, &error), &error);
        for (int colour = 0; colour < 2; colour++) {
            double start = now_seconds();
            frame->read_region(frame, window, colour ? 3 : 1, &image);
            window_seconds[colour] += now_seconds() - start;
        }
    }
}

static void step_backward(ht_frame_source *source) {
    ht_error error;
    for (int step = 0; step < BACKWARD_STEPS; step++) {
        g_autoptr(ht_frame) frame = NULL;
        require(source->seek(source, MAX(source->info.frame_count / 3 - step, 0), &error) &&
                    source->next(source, &frame, &error),
                &error);
    }
}

int main(int count, char **arguments) {
    if (count != 3) {
        fputs("usage: decode VIDEO THREADS\n", stderr);
        return 2;
    }
    ht_video_settings settings = ht_video_defaults();
    ht_error error;
    /* The first opening loads FFmpeg, which a program does only once. */
    ht_frame_source_free(ht_video_open(arguments[1], &settings, 1, &error));
    double start = now_seconds(), window_seconds[2] = {0};
    g_autoptr(ht_frame_source) source =
        ht_video_open(arguments[1], &settings, (int)strtol(arguments[2], NULL, 10), &error);
    require(source, &error);
    double opened = now_seconds();
    read_all(source, window_seconds);
    double finished = now_seconds(), frames = (double)source->info.frame_count;
    step_backward(source);
    printf("{\"frames\": %.0f, \"open\": %g, \"clip\": %g, \"grey_window\": %g, "
           "\"colour_window\": %g, \"step_back\": %g}\n",
           frames, opened - start, finished - start - window_seconds[1], window_seconds[0] / frames,
           window_seconds[1] / frames, (now_seconds() - finished) / BACKWARD_STEPS);
    return 0;
}
