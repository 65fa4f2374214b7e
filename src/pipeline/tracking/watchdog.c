#include "pipeline/tracking/watchdog.h"

#include <string.h>

static char *read_fact(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : NULL;
}

/* Whether one of its threads waits for a disk (D) or is stopped (T, t). */
static bool is_held_up(const char *process_folder) {
    g_autofree char *folder = g_build_filename(process_folder, "task", NULL);
    g_autoptr(GDir) threads = g_dir_open(folder, 0, NULL);
    for (const char *thread; threads && (thread = g_dir_read_name(threads));) {
        g_autofree char *name = g_build_filename(thread, "stat", NULL);
        g_autofree char *status = read_fact(folder, name);
        const char *name_end = status ? strrchr(status, ')') : NULL;
        if (name_end && name_end[1] && strchr("DTt", name_end[2]))
            return true;
    }
    return false;
}

double ht_watchdog_look(ht_watchdog *watch, pid_t process, double tick_seconds) {
    g_autofree char *folder = g_strdup_printf("/proc/%d", (int)process);
    g_autofree char *traffic = read_fact(folder, "io");
    const char label[] = "rchar:";
    guint64 bytes_read = traffic && g_str_has_prefix(traffic, label)
                             ? g_ascii_strtoull(traffic + strlen(label), NULL, 10)
                             : 0;
    if (bytes_read != watch->bytes_read)
        *watch = (ht_watchdog){bytes_read, 0};
    else if (!is_held_up(folder))
        watch->idle_seconds += tick_seconds;
    return watch->idle_seconds;
}
