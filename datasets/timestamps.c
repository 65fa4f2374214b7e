#include "datasets/timestamps.h"

#include "core/steps.h"
#include "datasets/cell.h"
#include "datasets/instant.h"
#include "datasets/reader.h"

#include <math.h>

enum {
    MAX_TIMES = 50000000,
    MAX_FIRST_STEP_FRAMES = 10,
};

/* Above this step, times without a unit are more likely milliseconds than seconds. */
static const double MAX_PLAUSIBLE_STEP_SECONDS = 0.201;

typedef struct {
    ht_reader *reader;
    int column;
    double unit_seconds; /* 0 when the file does not say */
    int last_place, last_nonzero_place;
    bool starts_with_bare_zero; /* which is also how pandas heads a column without a name */
} time_column;

/* "Time (µs)" and "timeUs" have two words each. Case folding turns the micro sign into mu. */
static GStrv words_of(const char *name) {
    g_autoptr(GString) spaced = g_string_new(NULL);
    for (const char *letter = name; *letter; letter++) {
        if (letter > name && g_ascii_isupper(*letter) && g_ascii_islower(letter[-1]) &&
            g_ascii_islower(letter[1]))
            g_string_append_c(spaced, ' ');
        g_string_append_c(spaced, g_ascii_ispunct(*letter) ? ' ' : *letter);
    }
    g_autofree char *key = ht_column_key(g_strstrip(spaced->str));
    return g_strsplit(key, "_", -1);
}

static bool has_word(GStrv words, const char *pattern) {
    g_autofree char *whole_word = g_strdup_printf("^(%s)$", pattern);
    g_autofree char *lines = g_strjoinv("\n", words);
    return g_regex_match_simple(whole_word, lines, G_REGEX_MULTILINE, 0);
}

static double unit_of(GStrv words) {
    static const struct {
        const char *pattern;
        double seconds;
    } units[] = {
        {"ms|msecs?|millis?|millisec(ond)?s?", 1e-3},
        {"[uμ]s|[uμ]secs?|micros?|microsec(ond)?s?", 1e-6},
        {"ns|nsecs?|nanos?|nanosec(ond)?s?", 1e-9},
        {"s|sec(ond)?s?", 1},
        {"min(ute)?s?", 60},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (has_word(words, units[i].pattern))
            return units[i].seconds;
    return 0;
}

/* 2 for t, with or without a unit; 1 for another name of a time; else 0. */
static int time_likeness(const char *name) {
    g_auto(GStrv) words = words_of(name);
    bool has_unit = unit_of(words) > 0;
    if (!words[0] || has_word(words, "exposure|shutter|duration|delta|diff|interval|latency"))
        return 0;
    if (g_str_equal(words[0], "t") && (!words[1] || has_unit))
        return 2;
    return has_word(words, "t|ts|.*times?|.*stamps?|timecodes?|.*seconds|elapsed|clock") ||
           (has_unit && !words[1]);
}

/* Leaves HT_NO_COLUMN where no name says time. */
static bool choose_by_name(time_column *times, ht_error *error) {
    const ht_header *header = times->reader->header;
    int best = 0, rival = HT_NO_COLUMN;
    for (int column = 0; column < header->count; column++) {
        int likeness = time_likeness(header->names[column]);
        if (likeness > best) {
            best = likeness;
            times->column = column;
            rival = HT_NO_COLUMN;
        } else if (best > 0 && likeness == best) {
            rival = column;
        }
    }
    if (rival != HT_NO_COLUMN)
        return ht_fail(error,
                       "%s: both '%s' and '%s' could be the frames' times; call only the right one "
                       "t, t_ms, t_us or t_ns",
                       header->path, header->names[times->column], header->names[rival]);
    if (best > 0) {
        g_auto(GStrv) words = words_of(header->names[times->column]);
        times->unit_seconds = unit_of(words);
    }
    return true;
}

/* The only date and time of the first row, or else its only number. */
static bool choose_by_content(time_column *times, ht_error *error) {
    const ht_reader *reader = times->reader;
    int counts[2] = {0}, columns[2] = {0};
    for (int column = 0; column < reader->header->count; column++) {
        ht_instant instant;
        if (ht_instant_parse(reader->row.cells[column], &instant)) {
            counts[instant.is_clock]++;
            columns[instant.is_clock] = column;
        }
    }
    times->column = columns[counts[true] > 0];
    return counts[counts[true] > 0] <= 1 ||
           ht_fail_at(error, reader->header, reader->row.line,
                      " has several values, and no header says which is the time; save it "
                      "as CSV, with that column called t, t_ms, t_us or t_ns");
}

static bool read_title(time_column *times, const char *title, ht_error *error) {
    g_auto(GStrv) words = words_of(title);
    if (!has_word(words, "timecode|timestamp") || !has_word(words, "format") ||
        !has_word(words, "v[0-9]")) {
        times->unit_seconds = time_likeness(title) ? unit_of(words) : 0;
        return true;
    }
    times->unit_seconds = 1e-3;
    return has_word(words, "v2") ||
           ht_fail(error, "%s: does not list each frame's time in order; write it in format v2",
                   times->reader->header->path);
}

/* A missing first time must not pass for a title. */
static bool is_time_or_missing(const char *text) {
    ht_instant instant;
    return *text && (ht_instant_parse(text, &instant) || ht_cell_is_missing(text));
}

/* A name over one column is taken as a title, since a line of remarks looks just the same. */
static bool open_times(const char *path, time_column *times, ht_error *error) {
    static const char *const expected[] = {"t", "time", "timestamp", "seconds", "frame", NULL};
    times->reader = ht_reader_open(path, expected, error);
    if (times->reader && times->reader->header->count > 1 && !choose_by_name(times, error))
        return false;
    if (times->column != HT_NO_COLUMN)
        return ht_reader_next(times->reader, error);
    ht_reader_free(times->reader);
    g_autoptr(GString) title = g_string_new(NULL);
    times->reader = ht_reader_open_unnamed(path, is_time_or_missing, title, error);
    if (!times->reader || !read_title(times, title->str, error) || !choose_by_content(times, error))
        return false;
    times->starts_with_bare_zero =
        title->len == 0 && g_str_equal(times->reader->row.cells[times->column], "0");
    return true;
}

static bool read_instant(time_column *times, ht_instant *instant, ht_error *error) {
    ht_reader *reader = times->reader;
    const char *text = reader->row.cells[times->column];
    if (!ht_instant_parse(text, instant))
        return ht_fail_at(error, reader->header, reader->row.line,
                          ": '%.40s' is not a time; give each frame a plain number, or a "
                          "date and time such as 2024-03-01T14:05:09.125",
                          text);
    double for_its_mark = 0;
    ht_reader_number(reader, times->column, &for_its_mark);
    times->last_place = MIN(times->last_place, instant->last_place);
    times->last_nonzero_place = MIN(times->last_nonzero_place, instant->last_nonzero_place);
    return true;
}

static double unit_or_second(const time_column *times) {
    return times->unit_seconds > 0 ? times->unit_seconds : 1;
}

/* Fills `values` from the reader's present row on. */
static bool read_values(time_column *times, GArray *values, ht_error *error) {
    ht_reader *reader = times->reader;
    const char *path = reader->header->path;
    ht_instant first = {0}, instant;
    for (double previous = -1; reader->row.cells;) {
        if (!read_instant(times, &instant, error))
            return false;
        if (values->len == 0)
            first = instant;
        if (first.is_clock)
            times->unit_seconds = 1;
        double value = ht_instant_since(&instant, &first) * unit_or_second(times);
        if (value <= previous || value > 1e30 || instant.is_clock != first.is_clock)
            return ht_fail_at(error, reader->header, reader->row.line,
                              ": '%.40s' does not follow the time before it; give each "
                              "frame its own time, in order and with enough decimals",
                              reader->row.cells[times->column]);
        if (values->len == MAX_TIMES)
            return ht_fail(error, "%s: has more than the limit of %d times; split the recording",
                           path, MAX_TIMES);
        g_array_append_val(values, value);
        previous = value;
        if (!ht_reader_next(reader, error))
            return false;
    }
    if (values->len < 2)
        return ht_fail(error, "%s: has fewer than two times; give one for each frame", path);
    return ht_reader_check_marks(reader, error);
}

static bool check_plausible(const char *path, const time_column *times, double first_step,
                            double step, ht_error *error) {
    if (times->starts_with_bare_zero && first_step > MAX_FIRST_STEP_FRAMES * step)
        return ht_fail(error,
                       "%s: the 0 at its top lies far before the other times; if it is a heading, "
                       "change it to t, and if not, put t above it",
                       path);
    return times->unit_seconds > 0 || step <= MAX_PLAUSIBLE_STEP_SECONDS ||
           ht_fail(error,
                   "%s: its times are %g apart, which in seconds would be only %.2g frames a "
                   "second; state the unit by heading them t_ms, t_us, t_ns or t_s",
                   path, step, 1 / step);
}

GArray *ht_timestamps_read(const char *path, double *resolution_seconds, ht_error *error) {
    time_column times = {
        .column = HT_NO_COLUMN, .last_place = G_MAXINT, .last_nonzero_place = G_MAXINT};
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    bool is_read = open_times(path, &times, error) && read_values(&times, values, error);
    ht_reader_free(times.reader);
    if (!is_read)
        return NULL;
    double step = ht_median_step(&g_array_index(values, double, 0), values->len);
    double unit = unit_or_second(&times);
    if (!check_plausible(path, &times, g_array_index(values, double, 1), step, error))
        return NULL;
    double unpadded_place = fmin(times.last_nonzero_place, floor(log10(step / unit / 2)));
    *resolution_seconds = unit * pow(10, fmax(times.last_place, unpadded_place));
    return g_steal_pointer(&values);
}
