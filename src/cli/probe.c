#include "cli/command.h"
#include "video/video.h"

typedef struct {
    bool json;
} probe_settings;

static const ht_option probe_options[] = {
    {"json", NULL, "print one JSON object", HT_OPTION_FLAG,
     .offset = offsetof(probe_settings, json)},
    {0},
};

typedef struct {
    int64_t decoded, dropped, repeated;
    double seconds; /* from the first frame to the last */
} tally;

/* Counts by decoding, since only that shows that every frame is sound. */
static bool count_frames(ht_frame_source *source, tally *counts, ht_error *error) {
    bool is_whole;
    for (ht_frame *frame; (is_whole = source->next(source, &frame, error)) && frame;) {
        counts->dropped += ht_dropped_frames(frame->time_seconds - counts->seconds,
                                             source->info.frames_per_second);
        counts->seconds = frame->time_seconds;
        counts->decoded++;
        ht_frame_free(frame);
    }
    for (int64_t index = 0; index < counts->decoded; index++)
        counts->repeated += source->repetition(source, index) == HT_REPEATED;
    return is_whole;
}

static void add_fact(GString *text, bool as_json, const char *name, const char *value) {
    g_string_append_printf(text, as_json ? "%s\"%s\": %s" : "%s%s: %s",
                           !text->len ? ""
                           : as_json  ? ", "
                                      : "\n",
                           name, value);
}

static void add_number(GString *text, bool as_json, const char *name, double value) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    add_fact(text, as_json, name, g_ascii_formatd(digits, sizeof digits, "%.8g", value));
}

static void describe(GString *text, const ht_clip_info *info, tally counts, bool as_json) {
    g_autofree char *clock = g_strdup_printf(as_json ? "\"%s\"" : "%s", info->clock);
    add_number(text, as_json, "frames", (double)counts.decoded);
    add_number(text, as_json, "width", info->width);
    add_number(text, as_json, "height", info->height);
    add_number(text, as_json, "fps", info->frames_per_second);
    add_fact(text, as_json, "clock", clock);
    add_number(text, as_json, "seconds", counts.seconds);
    if (info->declared_frames > 0)
        add_number(text, as_json, "declared_frames", (double)info->declared_frames);
    else
        add_fact(text, as_json, "declared_frames", as_json ? "null" : "none");
    add_number(text, as_json, "dropped_frames", (double)counts.dropped);
    add_number(text, as_json, "repeated_frames", (double)counts.repeated);
    add_fact(text, as_json, "by_fields", info->by_fields ? "true" : "false");
    add_number(text, as_json, "contrast_gain", info->contrast_gain);
    g_string_append(g_string_prepend(text, as_json ? "{" : ""), as_json ? "}\n" : "\n");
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
    ht_video_tell_remark(source, call->progress);
    tally frames = {0};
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
    .details =
        "Decodes every frame. Gives the size as displayed, the rate at which the frames "
        "were captured, where their times came from, and how many were declared, dropped "
        "and repeated. Of a damaged file it counts the frames before the damage, and exits with 1.",
    .example = "probe reach.mp4 --json",
    .run = run,
};
