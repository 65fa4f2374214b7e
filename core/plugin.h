/* Parts that need large libraries are plugins, so that only the commands that use them take the
 * time to load them. A plugin exports one table of functions, named `ht_plugin`. */
#ifndef HT_CORE_PLUGIN_H
#define HT_CORE_PLUGIN_H

#include "core/error.h"

/* Gives the table of plugins/libhandtrace-NAME.so, which stays loaded, so a second call is cheap.
 * `purpose` and `libraries` are for the message. */
const void *ht_plugin_load(const char *name, const char *purpose, const char *libraries,
                           ht_error *error);

/* The path of a program that lies among the plugins. Free it with g_free. */
char *ht_plugin_find_program(const char *name, ht_error *error);

#endif
