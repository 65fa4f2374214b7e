/* What the review needs of Jansson, beyond pipeline/output/json.h. */
#ifndef HT_REVIEW_JSON_H
#define HT_REVIEW_JSON_H

#include "pipeline/output/json.h"

#include <math.h>

/* NaN unless the member is a number. */
static inline double ht_json_number(const json_t *object, const char *key) {
    const json_t *member = json_object_get(object, key);
    return json_is_number(member) ? json_number_value(member) : NAN;
}

/* Empty unless the member is text. */
static inline const char *ht_json_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline json_t *ht_json_numbers(const double *numbers, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, ht_number_record(numbers[i]));
    return array;
}

/* The caller frees the text. */
static inline char *ht_json_format(const json_t *json) {
    return json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(15));
}

#endif
