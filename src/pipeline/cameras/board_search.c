#include "pipeline/cameras/board_search.h"

#include "core/parallel.h"
#include "datasets/cell.h"
#include "datasets/videos.h"
#include "video/video.h"

enum {
    MOST_STILLS = 200, /* a folder with more is a clip */
    LENS_FRAMES = 100,
    STRIP_ROWS = 32,
    MOST_AT_ONCE = 32,
    DIAGNOSED_PICTURES = 3,
};
static const double HOLD_STEP_SECONDS = 0.2;

typedef struct {
    const char *path; /* of a still, which is read by the thread that searches it */
    ht_grey picture;
    ht_board_view view;
    int found;
    ht_error error;
} task;

typedef struct {
    const ht_board_search *search;
    ht_board_footage *footage;
    size_t total;
    task *tasks;
    int waiting, miscounted;
    ht_grey samples[DIAGNOSED_PICTURES]; /* to find out what is wrong, if no board is found */
} scan;

static void scan_clear(scan *self) {
    for (int i = 0; i < self->waiting; i++) {
        g_free(self->tasks[i].picture.pixels);
        g_free(self->tasks[i].view.marks);
    }
    g_free(self->tasks);
    for (int i = 0; i < DIAGNOSED_PICTURES; i++)
        g_free(self->samples[i].pixels);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(scan, scan_clear)

static ht_frame_source *open_at(const char *path, double fps, int threads, ht_error *error) {
    ht_video_settings settings = ht_video_defaults();
    settings.fps = fps;
    return ht_video_open(path, &settings, threads, error);
}

bool ht_picture_size(const char *path, int size[2], ht_error *error) {
    g_autoptr(ht_frame_source) source = open_at(path, 1, 1, error);
    if (!source)
        return false;
    size[0] = source->info.width;
    size[1] = source->info.height;
    return true;
}

static ht_grey grey_of(const ht_frame *frame, const ht_clip_info *info) {
    int width = info->width, height = info->height;
    ht_grey grey = {g_malloc((size_t)width * height), width, height};
    g_auto(ht_image) strip = {0};
    for (int top = 0; top < height; top += STRIP_ROWS) {
        frame->read_region(frame, (ht_rect){0, top, width, MIN(STRIP_ROWS, height - top)}, 1,
                           &strip);
        for (int row = 0; row < strip.height; row++) {
            const float *from = ht_image_row(&strip, 0, row);
            uint8_t *to = grey.pixels + (size_t)(top + row) * width;
            for (int x = 0; x < width; x++) {
                /* Rounds. Unlike lrintf and a clamp of 32 bits, this has vector instructions. */
                int16_t level = (int16_t)(int)(from[x] + 0.5F);
                to[x] = (uint8_t)CLAMP(level, 0, UINT8_MAX);
            }
        }
    }
    return grey;
}

static bool read_still(task *work) {
    g_autoptr(ht_frame_source) source = open_at(work->path, 1, 1, &work->error);
    g_autoptr(ht_frame) frame = NULL;
    if (!source || !source->next(source, &frame, &work->error))
        return false;
    if (!frame || source->info.frame_count > 1)
        return ht_fail(&work->error, "%s: is not one picture; give one video, or pictures only",
                       work->path);
    work->picture = grey_of(frame, &source->info);
    return true;
}

static void search_one(void *context, size_t index, int worker G_GNUC_UNUSED) {
    scan *self = context;
    task *work = &self->tasks[index];
    if (!work->path || read_still(work))
        work->found = ht_board_find(self->search->board, &work->picture, &work->view);
}

static bool collect(scan *self, task *work, ht_error *error) {
    ht_board_footage *footage = self->footage;
    const ht_grey *picture = &work->picture;
    if (!picture->pixels) {
        *error = work->error;
        return false;
    }
    if (footage->width && (picture->width != footage->width || picture->height != footage->height))
        return ht_fail(error,
                       "%s: is %dx%d, but the pictures before it are %dx%d; use one camera's "
                       "pictures, all the same way up",
                       work->path, picture->width, picture->height, footage->width,
                       footage->height);
    footage->width = picture->width;
    footage->height = picture->height;
    self->miscounted += work->found == HT_BOARD_MISCOUNTED;
    if (work->found > 0)
        g_array_append_val(footage->views, work->view);
    work->view.marks = NULL;
    for (size_t i = 0; i < DIAGNOSED_PICTURES; i++)
        if ((size_t)footage->searched == self->total * (i + 1) / (DIAGNOSED_PICTURES + 1) &&
            picture->pixels) {
            self->samples[i] = *picture;
            work->picture.pixels = NULL;
        }
    g_clear_pointer(&work->picture.pixels, g_free);
    footage->searched++;
    return true;
}

static bool flush(scan *self, ht_error *error) {
    ht_parallel_for((size_t)self->waiting, self->search->threads, search_one, self);
    for (int i = 0; i < self->waiting; i++)
        if (!collect(self, &self->tasks[i], error))
            return false;
    self->waiting = 0;
    ht_progress_step(self->search->progress, "searching for the board",
                     (size_t)self->footage->searched, self->total);
    return true;
}

static bool add(scan *self, task work, ht_error *error) {
    self->tasks[self->waiting++] = work;
    return self->waiting < MIN(4 * self->search->threads, MOST_AT_ONCE) || flush(self, error);
}

static bool scan_clip(scan *self, const char *path, ht_error *error) {
    const ht_board_search *search = self->search;
    g_autoptr(ht_frame_source) source =
        open_at(path, search->for_holds ? NAN : 1, search->threads, error);
    if (!source && search->fps > 0)
        source = open_at(path, search->fps, search->threads, error);
    if (!source)
        return false;
    const ht_clip_info *info = &source->info;
    int64_t step = search->for_holds ? llround(HOLD_STEP_SECONDS * info->frames_per_second)
                                     : (info->frame_count + LENS_FRAMES - 1) / LENS_FRAMES;
    step = MAX(step, 1);
    self->footage->is_clip = true;
    self->total = (size_t)((info->frame_count + step - 1) / step);
    for (int64_t index = 0; index < info->frame_count; index += step) {
        g_autoptr(ht_frame) frame = NULL;
        if (step > info->longest_seek + 1 && !source->seek(source, index, error))
            return false;
        do {
            g_clear_pointer(&frame, ht_frame_free);
            if (!source->next(source, &frame, error))
                return false;
        } while (frame && frame->index < index);
        if (frame &&
            !add(self, (task){.picture = grey_of(frame, info), .view.seconds = frame->time_seconds},
                 error))
            return false;
    }
    return true;
}

/* Empty for a clip. */
static GPtrArray *list_stills(const char *const *paths) {
    GPtrArray *stills = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = paths[1] ? NULL : g_dir_open(paths[0], 0, NULL);
    for (const char *name;
         folder && stills->len <= MOST_STILLS && (name = g_dir_read_name(folder));)
        if (ht_name_is_frame(name))
            g_ptr_array_add(stills, g_build_filename(paths[0], name, NULL));
    if (stills->len > MOST_STILLS)
        g_ptr_array_set_size(stills, 0);
    for (size_t i = 0; paths[1] && paths[i]; i++)
        g_ptr_array_add(stills, g_strdup(paths[i]));
    g_ptr_array_sort(stills, ht_compare_cells);
    return stills;
}

/* The usual slips: inner corners counted for squares, one row too many or few, or sides swapped. */
static bool find_other_count(const scan *self, ht_board *other) {
    const ht_board *given = self->search->board;
    int swap = given->rows - given->columns;
    const int changes[][2] = {{swap, -swap}, {1, 1}, {-1, -1}, {1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    for (int sample = 0; sample < DIAGNOSED_PICTURES; sample++)
        for (size_t i = given->marker > 0 ? 0 : 1; i < G_N_ELEMENTS(changes); i++) {
            *other = *given;
            other->columns += changes[i][0];
            other->rows += changes[i][1];
            ht_board_view view = {0};
            if (self->samples[sample].pixels)
                ht_board_find(other, &self->samples[sample], &view);
            g_free(view.marks);
            if (view.count > 0)
                return true;
        }
    return false;
}

static bool check_found(const scan *self, ht_error *error) {
    const ht_board_footage *footage = self->footage;
    const ht_board *board = self->search->board;
    int found = (int)footage->views->len;
    bool is_miscounted = self->miscounted > found;
    ht_board other;
    if ((is_miscounted || (found < 5 && found * 2 < footage->searched)) &&
        find_other_count(self, &other))
        return ht_fail(error,
                       "%s: the board has %dx%d squares, not %dx%d; count squares, not inner "
                       "corners, and give --squares %dx%d",
                       footage->name, other.columns, other.rows, board->columns, board->rows,
                       other.columns, other.rows);
    if (is_miscounted)
        return ht_fail(error,
                       "%s: the board's squares are not %dx%d; count them, and give --squares",
                       footage->name, board->columns, board->rows);
    return found > 0 ||
           ht_fail(error,
                   "%s: none of %d pictures shows a board of %dx%d squares; check --squares, "
                   "--board and --dictionary, keep a chessboard whole in the picture, and "
                   "hold the board closer if it is small there",
                   footage->name, footage->searched, board->columns, board->rows);
}

ht_board_footage *ht_board_search_run(const ht_board_search *search, const char *const *paths,
                                      ht_error *error) {
    g_autofree char *name = g_strconcat(paths[0], paths[1] ? " and the rest" : "", NULL);
    g_autoptr(ht_board_footage) footage = ht_board_footage_new(name);
    g_autoptr(GPtrArray) stills = list_stills(paths);
    g_auto(scan) self = {search, footage, stills->len, .tasks = g_new(task, MOST_AT_ONCE)};
    if (stills->len == 0 && !scan_clip(&self, paths[0], error))
        return NULL;
    for (guint i = 0; i < stills->len; i++)
        if (!add(&self, (task){.path = stills->pdata[i]}, error))
            return NULL;
    return flush(&self, error) && check_found(&self, error) ? g_steal_pointer(&footage) : NULL;
}
