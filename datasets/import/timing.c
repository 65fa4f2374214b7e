/* Where a rate is known, time is the frame's number over the rate, and a column of times only
 * checks that. A file with nothing but times is held in memory until its rate has been found. */
#include "datasets/import/timing.h"

#include <math.h>
#include <string.h>

static const double MAX_FRAME = 1e12;
/* A stated rate is rounded too: 59.94 is 60000/1001. */
static const double RATE_ROUNDING = 1e-5;

typedef struct {
    ht_source *source;
    ht_timed_frame write;
    void *context;
    double given_rate, offset_seconds;
    bool keeps_times;
    ht_stamp first, last;
    size_t rows, repeats;
    double absent_frames;
    GArray *held_stamps, *held_values; /* NULL unless the file is held */
} timing;

static bool check_order(timing *clock, const ht_stamp *stamp, ht_error *error) {
    bool goes_by_frames = !isnan(stamp->frame) && !clock->keeps_times;
    if (goes_by_frames && (stamp->frame != floor(stamp->frame) || fabs(stamp->frame) > MAX_FRAME))
        return ht_fail(error, "line %zu: %g is no frame number; export the file again", stamp->line,
                       stamp->frame);
    if (!goes_by_frames && !(fabs(stamp->seconds) < MAX_FRAME))
        return ht_fail(error, "line %zu has no usable time; export the file again", stamp->line);
    if (clock->rows == 0)
        return true;
    if (goes_by_frames && stamp->frame <= clock->last.frame)
        return ht_fail(error,
                       "line %zu: frame %.0f follows frame %.0f; sort the rows by frame, and keep "
                       "one recording in a file",
                       stamp->line, stamp->frame, clock->last.frame);
    if ((!goes_by_frames || clock->held_stamps) && stamp->seconds < clock->last.seconds)
        return ht_fail(error,
                       "line %zu: time runs backward; sort the rows by time, and keep one "
                       "recording in a file",
                       stamp->line);
    clock->absent_frames += goes_by_frames ? stamp->frame - clock->last.frame - 1 : 0;
    return true;
}

static bool time_by_rate(timing *clock, const ht_stamp *stamp, double *seconds, ht_error *error) {
    const ht_source *source = clock->source;
    bool is_given = !isnan(clock->given_rate);
    double rate = is_given ? clock->given_rate : source->frames_per_second;
    double elapsed = (stamp->frame - source->format->first_frame) / rate;
    *seconds = elapsed;
    if (is_given || isnan(stamp->seconds))
        return true;
    double slack = ht_stamp_slack_seconds(stamp);
    /* A cropped recording may start at any time. */
    if (clock->rows == 1 && fabs(stamp->seconds - elapsed) > 0.6 * fmin(slack, 1 / rate))
        clock->offset_seconds = stamp->seconds - elapsed;
    *seconds += clock->offset_seconds;
    if (fabs(stamp->seconds - *seconds) <= 1.5 * slack + 1e-6 + RATE_ROUNDING * fabs(elapsed))
        return true;
    return ht_fail(error,
                   "line %zu has the time %.9g s, but at the stated %g frames a second it would be "
                   "%.9g s; give --keep-times if the times are right, or else --fps the true rate",
                   stamp->line, stamp->seconds, rate, *seconds);
}

static size_t frame_bytes(const ht_source *source) {
    return source->points->len * sizeof *source->values;
}

static bool take(void *taker, const ht_stamp *stamp, ht_error *error) {
    timing *clock = taker;
    if (!check_order(clock, stamp, error))
        return false;
    clock->last = *stamp;
    if (clock->rows++ == 0)
        clock->first = *stamp;
    double seconds = stamp->seconds;
    if (!clock->held_stamps)
        return (clock->keeps_times || time_by_rate(clock, stamp, &seconds, error)) &&
               clock->write(clock->context, stamp->frame, seconds, error);
    if (clock->rows * (frame_bytes(clock->source) + sizeof *stamp) > HT_IMPORT_MAX_HELD_BYTES)
        return ht_fail(error,
                       "states no rate, and finding it would take more than the limit of 400 "
                       "MB; give --keep-times, or split the file");
    g_array_append_vals(clock->held_stamps, stamp, 1);
    g_array_append_vals(clock->held_values, clock->source->values, 1);
    return true;
}

static bool write_held(timing *clock, GPtrArray *notes, ht_error *error) {
    ht_source *source = clock->source;
    const ht_stamp *stamps = (const void *)clock->held_stamps->data;
    g_autofree double *ticks = g_new0(double, clock->rows);
    double found = source->frames_per_second = ht_clock_find_rate(stamps, clock->rows, ticks);
    double rate = isnan(clock->given_rate) ? found : clock->given_rate;
    if (isnan(found) && clock->rows > 1 && !isnan(rate))
        return ht_fail(error, "its times follow no steady rate that --fps could replace; leave out "
                              "--fps, or export the frame numbers too");
    if (isnan(found) && clock->rows > 1)
        g_ptr_array_add(notes,
                        g_strdup("its times follow no steady rate, and are kept as they are"));
    for (size_t i = 0; i < clock->rows; i++) {
        double seconds =
            isnan(found) ? stamps[i].seconds : (stamps[0].seconds * found + ticks[i]) / rate;
        clock->repeats += i > 0 && !isnan(found) && ticks[i] == ticks[i - 1];
        if (i > 0 && !isnan(found) && isnan(stamps[i].frame))
            clock->absent_frames += fmax(0, ticks[i] - ticks[i - 1] - 1);
        memcpy(source->values, clock->held_values->data + i * frame_bytes(source),
               frame_bytes(source));
        if (!clock->write(clock->context, stamps[i].frame, seconds, error))
            return false;
    }
    return true;
}

static void add_notes(const timing *clock, GPtrArray *notes) {
    const ht_source *source = clock->source;
    double own_rate = source->frames_per_second,
           seconds = clock->last.seconds - clock->first.seconds;
    /* Times that contradict the stated rate are what the user needs to hear of. */
    if (seconds > 0 && !isnan(clock->last.frame) &&
        !(fabs((clock->last.frame - clock->first.frame) / own_rate - seconds) <=
          2 * ht_stamp_slack_seconds(&clock->last)))
        own_rate = (clock->last.frame - clock->first.frame) / seconds;
    if (fabs(clock->given_rate / own_rate - 1) > 0.002)
        g_ptr_array_add(notes, g_strdup_printf("--fps %g replaces its own %.5g frames a second",
                                               clock->given_rate, own_rate));
    if (!isnan(source->declared_frames) && source->declared_frames != (double)clock->rows)
        g_ptr_array_add(notes,
                        g_strdup_printf("has %zu frames, though its header says %.0f; was it "
                                        "cut?",
                                        clock->rows, source->declared_frames));
    if (clock->absent_frames > 0)
        g_ptr_array_add(notes,
                        g_strdup_printf("frames that have no row, and stay gaps in time: %.0f",
                                        clock->absent_frames));
    if (clock->repeats > 0)
        g_ptr_array_add(notes, g_strdup_printf("rows that repeat the time before, and are kept so: "
                                               "%zu",
                                               clock->repeats));
}

bool ht_timing_read(ht_source *source, ht_timed_frame write, void *context, GPtrArray *notes,
                    ht_error *error) {
    timing clock = {source, write, context, source->settings->frames_per_second,
                    .keeps_times = source->settings->keeps_times && source->has_times};
    if (clock.keeps_times)
        clock.given_rate = NAN;
    bool has_frames = source->frame_column != HT_NO_COLUMN;
    bool has_rate = !isnan(source->frames_per_second) || !isnan(clock.given_rate);
    g_autoptr(GArray) stamps = g_array_new(FALSE, FALSE, sizeof(ht_stamp));
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, (guint)frame_bytes(source));
    if (source->has_times && !clock.keeps_times && !(has_frames && has_rate)) {
        clock.held_stamps = stamps;
        clock.held_values = values;
    }
    source->take = take;
    source->taker = &clock;
    if (!source->format->read(source, error))
        return false;
    if (clock.rows == 0)
        return ht_fail(error, "has no frames below its header; export it again");
    if (clock.held_stamps && !write_held(&clock, notes, error))
        return false;
    add_notes(&clock, notes);
    return true;
}
