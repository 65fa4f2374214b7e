/* Equal pictures alone prove nothing: a codec copies what stands still, and drawn footage has no
 * noise. A repeat is a short pause in change: up to a few pictures that differ far less from their
 * predecessors than the pictures on both sides do. */
#include "video/repeats.h"

#include <math.h>

enum {
    LONGEST_RUN = 4,
    SAMPLED_ROWS = 32,
    BAND_ROWS = 8 * HT_CHANGE_ROWS,
};

/* In levels, over HT_CHANGE_ROWS pixels. The least is more than a codec's refinements come to. */
static const float PAUSE_SHARE = 0.25f, LEAST_PREDICTED_CHANGE = 100;

struct ht_repeats {
    ht_pixel_reader *reader;
    int count;
    bool predicts_pictures;
    /* Of each picture, NaN until it has been compared: */
    float *sampled_changes;
    float *changes; /* exact where the picture may be a repeat, and never below the sampled */
    ht_image before, after;
};

ht_repeats *ht_repeats_new(const ht_stored_video *footage, ht_pixel_reader *reader) {
    ht_repeats *repeats = g_new(ht_repeats, 1);
    *repeats = (ht_repeats){reader, footage->count, footage->predicts_pictures,
                            g_new(float, footage->count), .changes = g_new(float, footage->count)};
    for (int i = 0; i < footage->count; i++)
        repeats->sampled_changes[i] = repeats->changes[i] = NAN;
    return repeats;
}

void ht_repeats_free(ht_repeats *repeats) {
    if (!repeats)
        return;
    ht_image_clear(&repeats->before);
    ht_image_clear(&repeats->after);
    g_free(repeats->sampled_changes);
    g_free(repeats->changes);
    g_free(repeats);
}

static float change_in(ht_repeats *repeats, const ht_stored_picture *before, ht_rows rows, int top,
                       int count) {
    ht_pixel_reader *reader = repeats->reader;
    ht_rect area = {0, top, reader->layout.width, count};
    ht_pixels_sample(reader, (ht_rows){before, rows.first, rows.step}, 0, area, &repeats->before);
    ht_pixels_sample(reader, rows, 0, area, &repeats->after);
    return reader->kernels->greatest_change(&repeats->before, &repeats->after);
}

/* Stops once it is `enough`. */
static float change_in_all(ht_repeats *repeats, const ht_stored_picture *before,
                           const ht_stored_picture *picture, float enough) {
    int height = repeats->reader->layout.height;
    float change = 0;
    for (int top = 0; top < height && change <= enough; top += BAND_ROWS)
        change = fmaxf(change, change_in(repeats, before, ht_all_rows(picture), top,
                                         MIN(BAND_ROWS, height - top)));
    return change;
}

static float least_change(const ht_repeats *repeats) {
    return repeats->predicts_pictures ? LEAST_PREDICTED_CHANGE : G_MINFLOAT;
}

/* A blinking light would otherwise make a pause of any slow movement. */
static float most_own_change(const ht_repeats *repeats) {
    return repeats->predicts_pictures ? 50 : 12;
}

/* The greatest change among the pictures that may stand before a run that holds this one. */
static float recent_change(const ht_repeats *repeats, int index) {
    float recent = 0;
    for (int i = MAX(index - LONGEST_RUN, 1); i < index; i++)
        recent = isnan(repeats->sampled_changes[i]) ? INFINITY
                                                    : fmaxf(recent, repeats->sampled_changes[i]);
    return recent;
}

/* A few rows nearly always show that a picture is new. Only if they do not are all compared. */
void ht_repeats_compare(ht_repeats *repeats, int index, const ht_stored_picture *before,
                        const ht_stored_picture *picture) {
    if (!isnan(repeats->changes[index]))
        return;
    int height = repeats->reader->layout.height;
    /* Where rows cost reading, copies are exact, and the noise of any one row tells. */
    bool is_exact = picture->fetch;
    ht_rows some = {picture, is_exact ? height / 2 : 0,
                    is_exact ? height : (height + SAMPLED_ROWS - 1) / SAMPLED_ROWS};
    float change = change_in(repeats, before, some, 0, ht_rows_count(some, height));
    float recent = recent_change(repeats, index), most = is_exact ? 0 : PAUSE_SHARE * recent;
    repeats->sampled_changes[index] = change;
    if (change <= most && recent >= least_change(repeats))
        change = fmaxf(change, change_in_all(repeats, before, picture, most));
    repeats->changes[index] = is_exact && change > 0 ? INFINITY : change;
}

static bool is_in_pause(const ht_repeats *repeats, int index) {
    const float *changes = repeats->changes, *sampled = repeats->sampled_changes;
    for (int first = index; first > 0 && first > index - LONGEST_RUN; first--) {
        float within = 0;
        for (int last = first; last < first + LONGEST_RUN && last + 1 < repeats->count; last++) {
            if (isnan(changes[last]))
                break;
            within = MAX(within, changes[last]);
            float needed = MAX(within / PAUSE_SHARE, least_change(repeats));
            if (last >= index && within <= most_own_change(repeats) &&
                sampled[first - 1] >= needed && sampled[last + 1] >= needed)
                return true;
        }
    }
    return false;
}

ht_repetition ht_repeats_judge(const ht_repeats *repeats, int index) {
    const float dip_share = 0.7f, *sampled = repeats->sampled_changes;
    if (is_in_pause(repeats, index))
        return HT_REPEATED;
    bool dips = repeats->predicts_pictures && index > 0 && index + 1 < repeats->count &&
                sampled[index] < dip_share * sampled[index - 1] &&
                sampled[index] < dip_share * sampled[index + 1];
    return dips ? HT_PERHAPS_REPEATED : HT_NEW_PICTURE;
}
