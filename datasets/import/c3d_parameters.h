/* The numbers and the named parameters of a C3D file, as any of its three processors wrote them. */
#ifndef HT_DATASETS_IMPORT_C3D_PARAMETERS_H
#define HT_DATASETS_IMPORT_C3D_PARAMETERS_H

#include <glib.h>
#include <stdint.h>
#include <string.h>

typedef enum {
    HT_C3D_INTEL = 84,
    HT_C3D_DEC,
    HT_C3D_MIPS,
} ht_c3d_processor;

static inline uint16_t ht_c3d_word(const uint8_t *bytes, ht_c3d_processor processor) {
    return (uint16_t)(processor == HT_C3D_MIPS ? bytes[0] << 8 | bytes[1]
                                               : bytes[1] << 8 | bytes[0]);
}

/* DEC puts the high word first, and biases the exponent by two more than IEEE does. */
static inline double ht_c3d_real(const uint8_t *bytes, ht_c3d_processor processor) {
    uint32_t first = ht_c3d_word(bytes, processor), second = ht_c3d_word(bytes + 2, processor);
    uint32_t bits = processor == HT_C3D_INTEL ? second << 16 | first : first << 16 | second;
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return processor == HT_C3D_DEC ? value / 4.0 : value;
}

/* The parameter section, from its first byte. */
typedef struct {
    const uint8_t *bytes;
    size_t length;
    ht_c3d_processor processor;
} ht_c3d_section;

/* NaN if absent. Integers count as unsigned, and two of them as the halves of one, low first. */
double ht_c3d_number(const ht_c3d_section *section, const char *group, const char *name);

/* The texts of NAME, and then of NAME2, NAME3... in which a long list goes on. */
GPtrArray *ht_c3d_texts(const ht_c3d_section *section, const char *group, const char *name);

#endif
