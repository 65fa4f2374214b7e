/* The first of these that exists: the user's rate; the camera's own times; the file's stamps,
 * rescaled if a tag says that they are for slow playback; the rate that the stream states. */
#include "video/ffmpeg/clock.h"

#include "core/order.h"
#include "video/ffmpeg/cine.h"
#include "video/ffmpeg/unround.h"

#include <math.h>

static double declared_rate(const ht_container *container) {
    const AVStream *stream = container->stream;
    if (ht_container_is(container, "cine"))
        return 1 / av_q2d(stream->time_base);
    AVRational rate = stream->r_frame_rate.num > 0 ? stream->r_frame_rate : stream->avg_frame_rate;
    if (rate.num <= 0 || rate.den <= 0)
        return 0;
    return av_q2d(rate);
}

/* The mean of the steps near the median, so that neither gaps nor jitter move it. */
static double usual_step(const double *seconds, int count) {
    size_t step_count = (size_t)count - 1;
    g_autofree double *steps = g_new(double, step_count);
    for (size_t i = 0; i < step_count; i++)
        steps[i] = seconds[i + 1] - seconds[i];
    double median = ht_quantile(steps, step_count, 0.5), sum = 0;
    int near = 0;
    for (size_t i = 0; i < step_count; i++) {
        if (fabs(steps[i] - median) < 0.3 * median) {
            sum += steps[i];
            near++;
        }
    }
    return near > 0 ? sum / near : median;
}

static void make_first_step_usual(double *seconds, int count) {
    double excess = seconds[1] - usual_step(seconds, count);
    for (int i = 1; i < count; i++)
        seconds[i] -= excess;
}

/* What the stamps were rounded to: their time base, or milliseconds if they passed through those
 * on their way to a finer one. */
static double stamp_resolution(const double *seconds, int count, double tick) {
    const double millisecond = 1e-3;
    if (tick > millisecond / 4)
        return tick;
    for (int i = 1; i < count; i++)
        if (fabs(remainder(seconds[i], millisecond)) > tick)
            return tick;
    return millisecond;
}

static void read_stamps(ht_clock *clock, const ht_container *container, const ht_catalog *catalog) {
    int count = catalog->frame_count;
    double tick = av_q2d(container->stream->time_base);
    clock->seconds = g_new(double, count);
    for (int i = 0; i < count; i++)
        clock->seconds[i] = (double)((uint64_t)catalog->stamps[i] - catalog->stamps[0]) * tick;
    clock->source = "timestamps";
    if (ht_container_is(container, "avi")) {
        /* These stamps count frames, so they are never rounded. But an encoder that holds frames
         * back leaves empty ones after the first. */
        const AVCodecDescriptor *codec =
            avcodec_descriptor_get(container->stream->codecpar->codec_id);
        if (codec && codec->props & AV_CODEC_PROP_REORDER)
            make_first_step_usual(clock->seconds, count);
    } else if (ht_unround_times(clock->seconds, count,
                                stamp_resolution(clock->seconds, count, tick),
                                declared_rate(container))) {
        clock->source = "timestamps, rounding removed";
    }
}

static void apply_capture_tag(ht_clock *clock, const ht_container *container, int count) {
    const double slowest_high_speed_rate = 100;
    const AVDictionaryEntry *tag =
        av_dict_get(container->demuxer->metadata, "com.android.capture.fps", NULL, 0);
    double capture_rate = tag ? g_ascii_strtod(tag->value, NULL) : 0;
    if (!(capture_rate > 0 && isfinite(capture_rate)))
        return;
    double slowing = usual_step(clock->seconds, count) * capture_rate;
    /* Ordinary clips bear the tag too, and fall short of it in poor light. */
    bool slow_motion = slowing > 1.5 && capture_rate >= slowest_high_speed_rate;
    bool time_lapse = slowing > 0 && slowing < 1 / 1.5;
    if (!slow_motion && !time_lapse)
        return;
    /* Phones stretch the first frame to line the picture up with the sound. */
    make_first_step_usual(clock->seconds, count);
    for (int i = 1; i < count; i++)
        clock->seconds[i] /= slowing;
    clock->source = "capture-rate tag";
}

static bool check_rising(const ht_clock *clock, const char *name, int count, ht_error *error) {
    for (int i = 1; i < count; i++)
        if (!(clock->seconds[i] > clock->seconds[i - 1]))
            return ht_fail(error,
                           "%s: the file's clock does not advance at frame %d; give the capture "
                           "rate with --fps",
                           name, i);
    return true;
}

static bool find_times(ht_clock *clock, const ht_container *container, const ht_catalog *catalog) {
    const double cine_resolution_seconds = 1e-6;
    int count = catalog->frame_count;
    if (count < 2)
        return false;
    if (ht_container_is(container, "cine")) {
        clock->seconds = ht_cine_read_times(container, count);
        clock->source = "camera's frame times";
        if (clock->seconds)
            ht_unround_times(clock->seconds, count, cine_resolution_seconds, 0);
    } else if (catalog->stamps) {
        read_stamps(clock, container, catalog);
        apply_capture_tag(clock, container, count);
    }
    return clock->seconds;
}

bool ht_clock_find(ht_clock *clock, const ht_container *container, const ht_catalog *catalog,
                   double given_rate, double stream_rate, ht_error *error) {
    *clock = (ht_clock){NULL, given_rate, "--fps"};
    if (given_rate > 0)
        return true;
    if (find_times(clock, container, catalog)) {
        clock->frames_per_second = 1 / usual_step(clock->seconds, catalog->frame_count);
        return check_rising(clock, container->name, catalog->frame_count, error);
    }
    /* For a file without stamps, FFmpeg's declared rate is its own default of 25. */
    clock->frames_per_second =
        stream_rate > 0 || !catalog->has_any_stamp ? stream_rate : declared_rate(container);
    clock->source = "nominal rate";
    return clock->frames_per_second > 0 ||
           ht_fail(error, "%s: the file does not say its frame rate; give it with --fps",
                   container->name);
}
