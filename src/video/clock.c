/* The first of these that exists: the user's times or rate; the camera's own times; the file's
 * stamps, rescaled if a tag says that they are for slow playback; the rate that the file states. */
#include "video/clock.h"

#include "core/steps.h"
#include "datasets/timestamps.h"
#include "video/unround.h"

#include <math.h>

/* The mean of the steps near the median, so that neither gaps nor jitter move it. */
static double usual_step(const double *seconds, int count) {
    return ht_usual_step_of(seconds, (size_t)count, 0.7, 1.3).mean;
}

static void make_first_step_usual(double *seconds, int count, double most_steps) {
    double step = usual_step(seconds, count), excess = fmin(seconds[1] - step, most_steps * step);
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

static void apply_capture_tag(ht_clock *clock, double capture_rate, int count) {
    const double slowest_high_speed_rate = 100;
    if (capture_rate == 0)
        return;
    double slowing = usual_step(clock->seconds, count) * capture_rate;
    /* Ordinary clips bear the tag too, and fall short of it in poor light. */
    bool slow_motion = slowing > 1.5 && capture_rate >= slowest_high_speed_rate;
    bool time_lapse = slowing > 0 && slowing < 1 / 1.5;
    if (!slow_motion && !time_lapse)
        return;
    /* Phones stretch the first frame to line the picture up with the sound. */
    make_first_step_usual(clock->seconds, count, INFINITY);
    for (int i = 1; i < count; i++)
        clock->seconds[i] /= slowing;
    clock->source = "capture-rate tag";
}

static void take_stamps(ht_clock *clock, ht_stamps *stamps, int count) {
    double *seconds = clock->seconds = g_steal_pointer(&stamps->values);
    if (stamps->kind == HT_STAMPS_OF_CAPTURE) {
        clock->source = "camera's frame times";
        ht_unround_times(seconds, count, stamps->resolution_seconds, 0);
        return;
    }
    clock->source = "timestamps";
    if (stamps->padding_steps > 0)
        make_first_step_usual(seconds, count, stamps->padding_steps);
    if (stamps->resolution_seconds > 0 &&
        ht_unround_times(seconds, count,
                         stamp_resolution(seconds, count, stamps->resolution_seconds),
                         stamps->nominal_rate))
        clock->source = "timestamps, rounding removed";
    apply_capture_tag(clock, stamps->tagged_capture_rate, count);
}

static bool find_own(ht_clock *clock, ht_stored_video *footage, ht_error *error) {
    ht_stamps *stamps = &footage->stamps;
    const char *name = footage->file->name;
    if (!stamps->values || footage->count < 2 || stamps->kind == HT_STAMPS_OF_COUNT) {
        clock->frames_per_second = stamps->nominal_rate;
        clock->source =
            stamps->nominal_is_capture_rate ? "camera's recording rate" : "nominal rate";
        return clock->frames_per_second > 0 ||
               ht_fail(error,
                       "%s: does not say its frame rate; give it with --fps, or the frames' times "
                       "with --timestamps",
                       name);
    }
    take_stamps(clock, stamps, footage->count);
    for (int i = 1; i < footage->count; i++)
        if (!(clock->seconds[i] > clock->seconds[i - 1]))
            return ht_fail(error,
                           "%s: the file's clock does not advance at frame %d; give the capture "
                           "rate with --fps",
                           name, i);
    clock->frames_per_second = 1 / usual_step(clock->seconds, footage->count);
    if (stamps->tagged_capture_rate > 1.5 * clock->frames_per_second && !footage->remark)
        footage->remark = g_strdup_printf(
            "it is tagged as captured at %g frames a second, but its times, which are used, say "
            "%.3g; if it plays in slow motion, give --fps %g",
            stamps->tagged_capture_rate, clock->frames_per_second, stamps->tagged_capture_rate);
    return true;
}

static bool read_side_file(ht_clock *clock, const ht_stored_video *footage, const char *path,
                           ht_error *error) {
    double resolution_seconds = 0;
    g_autoptr(GArray) times = ht_timestamps_read(path, &resolution_seconds, error);
    if (!times)
        return false;
    int count = (int)times->len;
    if (count < footage->count || (count > footage->count && footage->ending == HT_FILE_WHOLE))
        return ht_fail(error,
                       "%s: has %d times, but %s stores %d frames, so they cannot be matched; give "
                       "one time for each frame that is in the video",
                       path, count, footage->file->name, footage->count);
    clock->seconds = (double *)g_array_free(g_steal_pointer(&times), FALSE);
    clock->source = "--timestamps";
    ht_unround_times(clock->seconds, count, resolution_seconds, 0);
    clock->frames_per_second = 1 / usual_step(clock->seconds, count);
    return true;
}

static void take_given_rate(ht_clock *clock, ht_stored_video *footage, double rate,
                            bool by_fields) {
    const double tolerance = 0.02;
    ht_error none_stated;
    if (by_fields && find_own(clock, footage, &none_stated) &&
        fabs(rate / (2 * clock->frames_per_second) - 1) < tolerance)
        rate /= 2;
    g_free(clock->seconds);
    *clock = (ht_clock){NULL, rate, "--fps"};
    if (footage->stamps.kind != HT_STAMPS_OF_COUNT)
        return;
    clock->seconds = g_steal_pointer(&footage->stamps.values);
    for (int i = 0; i < footage->count; i++)
        clock->seconds[i] /= rate;
}

bool ht_clock_find(ht_clock *clock, ht_stored_video *footage, const ht_video_settings *settings,
                   bool by_fields, ht_error *error) {
    *clock = (ht_clock){0};
    if (settings->timestamps && settings->fps > 0)
        return ht_fail_usage(error, "give either --fps or --timestamps, not both");
    if (settings->timestamps)
        return read_side_file(clock, footage, settings->timestamps, error);
    if (!(settings->fps > 0))
        return find_own(clock, footage, error);
    take_given_rate(clock, footage, settings->fps, by_fields);
    return true;
}
