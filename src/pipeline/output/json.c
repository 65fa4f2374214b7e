#include "pipeline/output/json.h"

#include <math.h>

json_t *ht_text_record(const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

json_t *ht_number_record(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *ht_settings_record(const ht_option_group *groups) {
    json_t *record = json_object();
    for (const ht_option_group *group = groups; group->options; group++)
        for (const ht_option *option = group->options; option->name; option++) {
            g_autofree char *text = ht_option_format(option, group->settings);
            bool is_plain = text && option->kind != HT_OPTION_TEXT &&
                            option->kind != HT_OPTION_CUSTOM && option->count <= 1;
            json_t *value = is_plain ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
            json_object_set_new(record, option->name, value ? value : ht_text_record(text));
        }
    return record;
}
