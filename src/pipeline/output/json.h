/* Values as run.json has them. */
#ifndef HT_PIPELINE_OUTPUT_JSON_H
#define HT_PIPELINE_OUTPUT_JSON_H

#include "core/options.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* The text may be NULL, or any bytes. */
json_t *ht_text_record(const char *text);
json_t *ht_number_record(double number);
json_t *ht_settings_record(const ht_option_group *groups);

#endif
