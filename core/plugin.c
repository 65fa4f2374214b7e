#include "core/plugin.h"

#include "core/mishap.h"

#include <dlfcn.h>

const void *ht_plugin_load(const char *name, const char *purpose, const char *libraries,
                           ht_error *error) {
    /* A bare name is looked up in the program's run path, which cmake/Modules.cmake sets. */
    g_autofree char *file = g_strdup_printf("libhandtrace-%s.so", name);
    void *plugin = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    const void *table = plugin ? dlsym(plugin, "ht_plugin") : NULL;
    if (table)
        return table;
    ht_mishap_note(HT_MISHAP_LACK);
    ht_error_set(error, HT_ERROR_INPUT,
                 "%s needs plugins/%s, which cannot be loaded (%s); if you moved the program, move "
                 "that folder with it (once installed, the whole prefix), or else install %s and "
                 "build again",
                 purpose, file, dlerror(), libraries);
    return NULL;
}

/* The folders in which dlopen would look. Free it with g_free. */
static Dl_serinfo *run_path(void) {
    static const char within_this_object = 0;
    void *self = NULL;
    dladdr1(&within_this_object, &(Dl_info){0}, &self, RTLD_DL_LINKMAP);
    Dl_serinfo size;
    dlinfo(self, RTLD_DI_SERINFOSIZE, &size);
    Dl_serinfo *folders = g_malloc(MAX(size.dls_size, sizeof size));
    *folders = size;
    dlinfo(self, RTLD_DI_SERINFO, folders);
    return folders;
}

char *ht_plugin_find_program(const char *name, ht_error *error) {
    g_autofree Dl_serinfo *folders = run_path();
    const Dl_serpath *list = folders->dls_serpath;
    for (unsigned i = 0; i < folders->dls_cnt; i++) {
        g_autofree char *path = g_build_filename(list[i].dls_name, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    ht_error_set(error, HT_ERROR_INPUT,
                 "handtrace/plugins/%s is missing beside the library; if you moved the library, "
                 "move that folder with it, or else install handtrace again",
                 name);
    return NULL;
}
