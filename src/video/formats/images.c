/* A folder of numbered images. Their names differ only in their numbers, and one of those numbers
 * rises from each image to the next: a jump in it is frames that the camera dropped. */
#include "core/order.h"
#include "datasets/videos.h"
#include "video/formats/formats.h"

#include <math.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

typedef struct {
    ht_stored_picture picture;
    ht_stored_picture *rows;
    ht_stored_video *file;
} picture_with_file;

static bool differ_only_in_numbers(const char *a, const char *b) {
    while (*a && *b) {
        size_t a_digits = strspn(a, DIGITS), b_digits = strspn(b, DIGITS);
        if (!a_digits != !b_digits || (!a_digits && g_ascii_tolower(*a) != g_ascii_tolower(*b)))
            return false;
        a += MAX(a_digits, 1);
        b += MAX(b_digits, 1);
    }
    return *a == *b;
}

static const char *digits_at(const char *name, int place) {
    for (name = strpbrk(name, DIGITS); name && place > 0; place--)
        name = strpbrk(name + strspn(name, DIGITS), DIGITS);
    return name;
}

/* The whole number at `place` among those in the name, or NaN. */
static double number_in(const char *name, int place) {
    const char *digits = digits_at(name, place);
    return digits ? (double)g_ascii_strtoull(digits, NULL, 10) : NAN;
}

/* The same with its fraction, for names that are seconds. */
static double decimal_in(const char *name, int place) {
    const char *digits = digits_at(name, place), *end = digits + strspn(digits, DIGITS);
    double places = *end == '.' ? (double)strspn(end + 1, DIGITS) : 0;
    return number_in(name, place) + (places > 0 ? number_in(end, 0) / pow(10, places) : 0);
}

static int compare_numbers(const void *first, const void *second) {
    const char *a = *(const char *const *)first, *b = *(const char *const *)second;
    for (int place = 0; !isnan(number_in(a, place)); place++)
        if (number_in(a, place) != number_in(b, place))
            return number_in(a, place) < number_in(b, place) ? -1 : 1;
    return strcmp(a, b);
}

static bool fail_mixed(const ht_stored_video *footage, const char *first, const char *second,
                       ht_error *error) {
    g_autofree char *one = g_utf8_make_valid(first, -1), *other = g_utf8_make_valid(second, -1);
    return ht_fail(error,
                   "%s: %s and %s are not of one numbered series; keep one clip in a folder, named "
                   "as in frame1.png, frame2.png",
                   footage->file->name, one, other);
}

static bool list_images(const ht_stored_video *footage, GPtrArray *names, ht_error *error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(GDir) folder = g_dir_open(footage->file->path, 0, &cause);
    if (!folder)
        return ht_fail(error, "%s; check your permissions", cause->message);
    for (const char *name; names->len <= HT_VIDEO_MAX_FRAMES && (name = g_dir_read_name(folder));)
        if (ht_name_is_frame(name))
            g_ptr_array_add(names, g_strdup(name));
    if (names->len == 0)
        return ht_fail(error,
                       "%s: is a folder with no numbered images (PNG, TIFF, JPEG, BMP, PGM or "
                       "PPM); name a video file, or the folder that holds the frames",
                       footage->file->name);
    for (guint i = 1; i < names->len; i++)
        if (!differ_only_in_numbers(names->pdata[0], names->pdata[i]))
            return fail_mixed(footage, names->pdata[0], names->pdata[i], error);
    g_ptr_array_sort(names, compare_numbers);
    return ht_video_check_count(footage->file->name, names->len, error);
}

/* What one of the names' numbers says, if it is the count of frames. */
typedef struct {
    double *slots;
    guint fall, leap; /* the first image at which it does not rise, or jumps too far; else 0 */
    guint uneven_steps;
} counting;

static counting count_by(const GPtrArray *names, int place) {
    /* Where names are times in milliseconds, steps of 2 and 3 are both one frame. */
    const double least_jump = 1.75, longest_jump = MAX(100, names->len);
    counting found = {.slots = g_new0(double, names->len)};
    double *slots = found.slots;
    for (guint i = 1; i < names->len && !found.fall; i++) {
        slots[i] = decimal_in(names->pdata[i], place) - decimal_in(names->pdata[i - 1], place);
        found.fall = slots[i] > 0 ? 0 : i;
    }
    g_autofree double *steps = g_memdup2(slots, names->len * sizeof *slots);
    qsort(steps + 1, names->len - 1, sizeof *steps, ht_compare_doubles);
    double usual = steps[names->len / 2];
    for (guint i = 1; i < names->len && !found.fall; i++) {
        found.uneven_steps += slots[i] != usual;
        found.leap = !found.leap && slots[i] > longest_jump * usual ? i : found.leap;
        slots[i] = slots[i - 1] + (slots[i] < least_jump * usual ? 1 : round(slots[i] / usual));
    }
    return found;
}

/* Of a counter and a time of day, the counter is the steadier. */
static bool count_frames(ht_stored_video *footage, const GPtrArray *names, ht_error *error) {
    counting best = count_by(names, 0);
    for (int place = 1; digits_at(names->pdata[0], place); place++) {
        counting other = count_by(names, place);
        bool is_better = best.fall || (!other.fall && other.uneven_steps <= best.uneven_steps);
        g_free(is_better ? best.slots : other.slots);
        best = is_better ? other : best;
    }
    footage->stamps = (ht_stamps){best.slots, .kind = HT_STAMPS_OF_COUNT};
    guint breach = best.fall ? best.fall : best.leap;
    return !breach || fail_mixed(footage, names->pdata[breach - 1], names->pdata[breach], error);
}

static ht_stored_video *open_image(const ht_stored_video *footage, int index, ht_error *error) {
    const GPtrArray *names = footage->reader;
    g_autofree char *path = g_build_filename(footage->file->path, names->pdata[index], NULL);
    g_autoptr(ht_stored_video) image = ht_stored_video_open(path, 1, error);
    if (!image || (image->count == 1 && !g_file_test(path, G_FILE_TEST_IS_DIR)))
        return g_steal_pointer(&image);
    ht_error_set(error, HT_ERROR_INPUT,
                 "%s: holds several pictures, so it is a clip of its own; name it, and not its "
                 "folder",
                 image->file->name);
    return NULL;
}

static bool are_alike(const ht_pixel_layout *a, const ht_pixel_layout *b) {
    return a->width == b->width && a->height == b->height && a->family == b->family &&
           a->format == b->format && a->little_endian == b->little_endian &&
           a->zero_is_white == b->zero_is_white &&
           memcmp(a->components, b->components, sizeof a->components) == 0;
}

static void fetch_from_file(const ht_stored_picture *picture, int plane, int top, int count) {
    const ht_stored_picture *rows = ((const picture_with_file *)picture)->rows;
    rows->fetch(rows, plane, top, count);
}

static void free_with_file(ht_stored_picture *picture) {
    picture_with_file *self = (picture_with_file *)picture;
    ht_stored_picture_free(self->rows);
    ht_stored_video_free(self->file);
    g_free(self);
}

static ht_stored_picture *read_image(ht_stored_video *footage, int index, ht_error *error) {
    g_autoptr(ht_stored_video) image = open_image(footage, index, error);
    if (image && !are_alike(&image->layout, &footage->layout)) {
        ht_video_fail_changed(image->file->name, index, error);
        return NULL;
    }
    ht_stored_picture *picture = image ? image->read(image, 0, error) : NULL;
    if (!picture)
        ht_error_prefix(error, "%s: frame %d", footage->file->name, index);
    if (!picture || !picture->fetch)
        return picture;
    picture_with_file *made = g_new(picture_with_file, 1);
    *made = (picture_with_file){*picture, picture, g_steal_pointer(&image)};
    made->picture.fetch = fetch_from_file;
    made->picture.free = free_with_file;
    return &made->picture;
}

bool ht_images_read(ht_stored_video *footage, G_GNUC_UNUSED int threads, ht_error *error) {
    GPtrArray *names = footage->reader = g_ptr_array_new_with_free_func(g_free);
    footage->free_reader = (GDestroyNotify)g_ptr_array_unref;
    if (!list_images(footage, names, error) || !count_frames(footage, names, error))
        return false;
    g_autoptr(ht_stored_video) first = open_image(footage, 0, error);
    if (!first)
        return false;
    footage->layout = first->layout;
    footage->turn = first->turn;
    footage->count = (int)names->len;
    /* A picture that is read in place keeps its file open, so not too many may be held. */
    footage->picture_bytes =
        first->rows ? MAX((size_t)first->places.picture_bytes, 1 << 20) : first->picture_bytes;
    footage->reads_in_parallel = true;
    footage->read = read_image;
    return true;
}
