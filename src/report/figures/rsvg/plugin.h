/* This folder is a plugin (core/plugin.h): all that touches librsvg. */
#ifndef HT_REPORT_FIGURES_RSVG_PLUGIN_H
#define HT_REPORT_FIGURES_RSVG_PLUGIN_H

#include "core/error.h"

/* Each gives a file's content, which the caller frees. The SVG's root must state its size. */
typedef struct {
    GString *(*pdf)(const GString *svg, ht_error *error);
    GString *(*png)(const GString *svg, ht_error *error); /* at 300 dpi */
} ht_rsvg_plugin;

#endif
