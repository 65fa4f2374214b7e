/* The section is a chain of entries: the name's length, the group's number (negative in the entry
 * that names the group), the name, and the distance to the next entry. A parameter goes on with its
 * type, its dimensions and its data. */
#include "datasets/import/c3d_parameters.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum {
    FIRST_ENTRY = 4,
    ANY_GROUP = 0,
    TYPE_TEXT = 0xff, /* the other types are their sizes */
    MAX_CONTINUATIONS = 255,
};

typedef struct {
    const uint8_t *data;
    size_t size, count; /* a text's size is its first dimension */
    bool is_text;
} parameter;

static int signed_byte(uint8_t byte) {
    return byte < 128 ? byte : byte - 256;
}

/* Where the entry goes on after its link, or 0. `*group` is ANY_GROUP to look for a group's own
 * entry, and then receives its number. */
static size_t find_entry(const ht_c3d_section *section, int *group, const char *name) {
    const uint8_t *bytes = section->bytes;
    for (size_t at = FIRST_ENTRY; at + 2 < section->length;) {
        size_t letters = (size_t)abs(signed_byte(bytes[at])), link = at + 2 + letters;
        int owner = signed_byte(bytes[at + 1]);
        if (letters == 0 || link + 2 > section->length)
            break;
        if ((*group == ANY_GROUP ? owner < 0 : owner == *group) && letters == strlen(name) &&
            g_ascii_strncasecmp((const char *)bytes + at + 2, name, letters) == 0) {
            *group = abs(owner);
            return link + 2;
        }
        size_t distance = ht_c3d_word(bytes + link, section->processor);
        if (distance == 0)
            break;
        at = link + distance;
    }
    return 0;
}

static bool find_parameter(const ht_c3d_section *section, const char *group, const char *name,
                           parameter *found) {
    int number = ANY_GROUP;
    size_t at = find_entry(section, &number, group) ? find_entry(section, &number, name) : 0;
    if (!at || at + 2 > section->length)
        return false;
    const uint8_t *entry = section->bytes + at;
    size_t dimensions = entry[1], start = at + 2 + dimensions;
    if (dimensions > 7 || start > section->length)
        return false;
    bool is_text = entry[0] == TYPE_TEXT;
    size_t size = !is_text ? entry[0] : dimensions ? entry[2] : 1;
    *found = (parameter){section->bytes + start, size, 1, is_text};
    for (size_t i = is_text; i < dimensions; i++)
        found->count *= entry[2 + i];
    return size > 0 && found->count <= (section->length - start) / size;
}

double ht_c3d_number(const ht_c3d_section *section, const char *group, const char *name) {
    parameter found;
    if (!find_parameter(section, group, name, &found) || found.is_text || found.count == 0)
        return NAN;
    if (found.size == 4)
        return ht_c3d_real(found.data, section->processor);
    if (found.size != 2)
        return found.data[0];
    double high = found.count == 2 ? ht_c3d_word(found.data + 2, section->processor) : 0;
    return ht_c3d_word(found.data, section->processor) + 65536 * high;
}

GPtrArray *ht_c3d_texts(const ht_c3d_section *section, const char *group, const char *name) {
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    for (int part = 1; part <= MAX_CONTINUATIONS && texts->len <= UINT16_MAX; part++) {
        g_autofree char *key = part == 1 ? g_strdup(name) : g_strdup_printf("%s%d", name, part);
        parameter found;
        if (!find_parameter(section, group, key, &found) || !found.is_text)
            break;
        for (size_t i = 0; i < found.count; i++) {
            char *text = g_strndup((const char *)found.data + i * found.size, found.size);
            g_ptr_array_add(texts, g_strstrip(text));
        }
    }
    return texts;
}
