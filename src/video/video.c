#include "video/video.h"

#include "video/combing.h"
#include "video/formats/formats.h"
#include "video/source.h"

#include <math.h>

enum {
    AS_TAGGED = HT_BOTTOM_FIELD_FIRST + 1
};

static const ht_choice *scan_at(size_t index) {
    static const ht_choice scans[] = {
        [HT_WHOLE_FRAMES] = {"off", "whole frames"},
        [HT_TOP_FIELD_FIRST] = {"top", "field by field, the top one first"},
        [HT_BOTTOM_FIELD_FIRST] = {"bottom", "field by field, the bottom one first"},
        [AS_TAGGED] = {"auto", "as the file is tagged, unless what moves in it shows otherwise"},
    };
    return index < G_N_ELEMENTS(scans) ? &scans[index] : NULL;
}

ht_video_settings ht_video_defaults(void) {
    return (ht_video_settings){.fps = NAN, .fields = scan_at(AS_TAGGED)->name};
}

const ht_option ht_video_options[] = {
    {"fps", "N", "frames captured per second, in place of the file's own clock", HT_OPTION_NUMBER,
     offsetof(ht_video_settings, fps), .minimum = 0.001, .maximum = 1e8},
    {"timestamps", "FILE", "a file with each frame's capture time, in place of the video's clock",
     HT_OPTION_TEXT, .offset = offsetof(ht_video_settings, timestamps)},
    {"fields", "HOW", "how to read interlaced video", HT_OPTION_TEXT,
     offsetof(ht_video_settings, fields), .choice = scan_at},
    {0},
};

static ht_scan choose_scan(ht_stored_video *footage, const char *asked) {
    const int least_rows = 8;
    ht_pixel_family family = footage->layout.family;
    if (footage->layout.height < least_rows || family == HT_PIXELS_BAYER ||
        family == HT_PIXELS_MOSAIC)
        return HT_WHOLE_FRAMES;
    for (size_t scan = 0; scan < AS_TAGGED; scan++)
        if (g_strcmp0(asked, scan_at(scan)->name) == 0)
            return (ht_scan)scan;
    ht_scan shown = footage->scan == HT_WHOLE_FRAMES ? footage->scan : ht_combing_check(footage);
    if (shown != footage->scan && !footage->remark)
        footage->remark = g_strdup_printf("what moves in it contradicts its tag for interlacing, "
                                          "so it is read as with --fields %s",
                                          scan_at(shown)->name);
    return shown;
}

ht_frame_source *ht_video_open(const char *path, const ht_video_settings *settings, int threads,
                               ht_error *error) {
    ht_stored_video *footage = ht_stored_video_open(path, threads, error);
    return footage ? ht_source_new(footage, choose_scan(footage, settings->fields), settings,
                                   threads, error)
                   : NULL;
}

void ht_video_tell_remark(const ht_frame_source *source, const ht_progress *progress) {
    if (source->info.remark)
        ht_progress_note(progress, "%s: %s", source->name, source->info.remark);
}

ht_encoder *ht_encoder_new(const char *path, const ht_encoder_settings *settings, ht_error *error) {
    const ht_ffmpeg_plugin *ffmpeg = ht_ffmpeg_load(error);
    return ffmpeg ? ffmpeg->new_encoder(path, settings, error) : NULL;
}
