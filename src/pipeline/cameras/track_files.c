#include "pipeline/cameras/track_files.h"

#include "core/parallel.h"
#include "datasets/header.h"
#include "datasets/samples.h"
#include "datasets/videos.h"

typedef struct {
    const char *path;
    ht_samples *samples;
    ht_error error;
} track_file;

static void read_file(void *context, size_t index, G_GNUC_UNUSED int worker) {
    track_file *file = (track_file *)context + index;
    if (ht_name_is_video(file->path))
        ht_error_set(&file->error, HT_ERROR_INPUT,
                     "%s: is a video; give its track, from 'handtrace track VIDEO -o TRACK.csv'",
                     file->path);
    else
        file->samples = ht_samples_read_joints(file->path, NULL, &file->error);
}

static bool check_file(const track_file *file, ht_error *error) {
    if (!file->samples) {
        *error = file->error;
        return false;
    }
    const GPtrArray *recordings = file->samples->recordings;
    if (recordings->len != 1)
        return ht_fail(error, "%s: holds %u trials; give the track of one recording", file->path,
                       recordings->len);
    const ht_recording *recording = recordings->pdata[0];
    if (recording->problem)
        return ht_fail(error, "%s", recording->problem);
    if (file->samples->axes == 3)
        return ht_fail(error, "%s: has a z already; give tracks in pixels, as track writes them",
                       file->path);
    return true;
}

/* Plain x and y stand for whichever single point is wanted. */
static int find_joint(const track_file *file, const char *name, guint wanted) {
    const ht_skeleton *skeleton = file->samples->skeleton;
    if (wanted == 1 && skeleton->count == 1 && !*skeleton->joints->name)
        return 0;
    return ht_skeleton_find(skeleton, name);
}

/* Where the files have none in common, the one that plain x and y are taken to be. */
static void add_common_joints(const track_file *files, int count, GPtrArray *names) {
    const char *only = NULL;
    for (int file = 0; file < count; file++) {
        const ht_skeleton *skeleton = files[file].samples->skeleton;
        for (int joint = 0; joint < skeleton->count; joint++) {
            const char *name = skeleton->joints[joint].name;
            int have = 0;
            for (int other = 0; other < count; other++)
                have += ht_skeleton_find(files[other].samples->skeleton, name) >= 0;
            if (have == count && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
                g_ptr_array_add(names, (char *)name);
            if (*name && skeleton->count == 1)
                only = name;
        }
    }
    if (names->len == 0)
        g_ptr_array_add(names, (char *)(only ? only : "index_tip"));
}

static void add_listed_joints(const char *list, GPtrArray *names) {
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    for (char **word = words; *word; word++) {
        g_autofree char *key = ht_column_key(g_strstrip(*word));
        if (!g_ptr_array_find(names, g_intern_string(key), NULL))
            g_ptr_array_add(names, (char *)g_intern_string(key));
    }
}

static bool add_view(ht_track_files *self, const track_file *file, const GPtrArray *names,
                     ht_error *error) {
    ht_recording *recording = file->samples->recordings->pdata[0];
    const ht_skeleton *skeleton = file->samples->skeleton;
    size_t rows = recording->series->count;
    double *pixels = g_new(double, 2 * rows * names->len);
    double *times = g_steal_pointer(&recording->series->time_seconds);
    g_ptr_array_add(self->owned, pixels);
    g_ptr_array_add(self->owned, times);
    for (guint point = 0; point < names->len; point++) {
        int joint = find_joint(file, names->pdata[point], names->len);
        if (joint < 0) {
            g_autofree char *has = ht_skeleton_names(skeleton);
            return ht_fail(error,
                           "%s: has no point '%s', but %s; track the same points in every view, or "
                           "choose with --joint",
                           file->path, (const char *)names->pdata[point], *has ? has : "x and y");
        }
        for (size_t row = 0; row < rows; row++)
            memcpy(&pixels[2 * (row * names->len + point)],
                   recording->joints[row * skeleton->count + joint].position, 2 * sizeof *pixels);
    }
    self->views[self->count++] =
        (ht_camera_view){file->path, NULL, rows, (int)names->len, times, pixels, NAN};
    return true;
}

static bool add_views(ht_track_files *self, const track_file *files, int count, const char *joints,
                      ht_error *error) {
    for (int file = 0; file < count; file++)
        if (!check_file(&files[file], error))
            return false;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    if (joints && *joints && !g_str_equal(joints, "all"))
        add_listed_joints(joints, names);
    else
        add_common_joints(files, count, names);
    for (int file = 0; file < count; file++)
        if (!add_view(self, &files[file], names, error))
            return false;
    if (names->len == 1)
        names->pdata[0] = (char *)"";
    self->names = (const char **)g_ptr_array_steal(names, NULL);
    return true;
}

ht_track_files *ht_track_files_read(const char *const *paths, int count, const char *joints,
                                    int threads, ht_error *error) {
    g_autofree track_file *files = g_new0(track_file, count);
    for (int file = 0; file < count; file++)
        files[file].path = paths[file];
    ht_parallel_for(count, threads, read_file, files);
    g_autoptr(ht_track_files) self = g_new0(ht_track_files, 1);
    self->owned = g_ptr_array_new_with_free_func(g_free);
    bool is_read = add_views(self, files, count, joints, error);
    for (int file = 0; file < count; file++)
        ht_samples_free(files[file].samples);
    return is_read ? g_steal_pointer(&self) : NULL;
}

void ht_track_files_free(ht_track_files *files) {
    g_ptr_array_unref(files->owned);
    g_free(files->names);
    g_free(files);
}
