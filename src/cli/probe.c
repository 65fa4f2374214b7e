#include "cli/command.h"
#include "video/video.h"

#include <inttypes.h>

typedef struct {
    bool json;
} probe_settings;

static const ht_option probe_options[] = {
    {"json", NULL, "print one JSON object", HT_OPTION_FLAG,
     .offset = offsetof(probe_settings, json)},
    {0},
};

/* Counts by decoding, since only that shows that every frame is sound. */
static bool count_frames(ht_frame_source *source, int64_t *count, ht_error *error) {
    for (*count = 0;; ++*count) {
        g_autoptr(ht_frame) frame = NULL;
        if (!source->next(source, &frame, error))
            return false;
        if (!frame)
            return true;
    }
}

static void describe(GString *text, const ht_clip_info *info, int64_t frames, bool as_json) {
    char rate[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(rate, sizeof rate, "%.8g", info->frames_per_second);
    g_string_printf(text,
                    as_json ? "{\"frames\": %" PRId64 ", \"width\": %d, \"height\": %d, "
                              "\"fps\": %s, \"clock\": \"%s\"}\n"
                            : "frames: %" PRId64 "\nwidth: %d\nheight: %d\nfps: %s\nclock: %s\n",
                    frames, info->width, info->height, rate, info->clock);
}

static int run(cli_call *call) {
    probe_settings probe = {0};
    ht_video_settings video = ht_video_defaults();
    if (!cli_parse(call,
                   (ht_option_group[]){{probe_options, &probe}, {ht_video_options, &video}, {0}}))
        return call->exit_code;
    ht_error error, damage;
    g_autoptr(ht_frame_source) source =
        ht_video_open(call->input, &video, call->work.threads, &error);
    if (!source)
        return cli_fail(&error);
    int64_t frames;
    bool whole = count_frames(source, &frames, &damage);
    g_autoptr(GString) text = g_string_new(NULL);
    describe(text, &source->info, frames, probe.json);
    if (!cli_write_result(call, text, &error))
        return cli_fail(&error);
    return whole ? CLI_DONE : cli_fail(&damage);
}

const cli_command cli_probe = {
    {"probe", "show a video's true frame count, size and capture rate"},
    .input = "VIDEO",
    .details = "Decodes every frame. Gives the size as displayed, the rate at which the frames "
               "were captured, and where their times came from. Of a damaged file it counts the "
               "frames before the damage, and exits with 1.",
    .example = "probe reach.mp4 --json",
    .run = run,
};
