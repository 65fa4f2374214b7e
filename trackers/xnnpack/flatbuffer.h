/* Reads a FlatBuffers file that may be damaged. A read that would leave the file gives nothing and
 * sets `is_damaged`, so a caller may read on and check once. */
#ifndef HT_TRACKERS_XNNPACK_FLATBUFFER_H
#define HT_TRACKERS_XNNPACK_FLATBUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *bytes;
    size_t size;
    bool is_damaged;
} ht_flat_file;

typedef struct {
    ht_flat_file *file;
    size_t start; /* 0 for an absent table, all of whose fields are absent */
} ht_flat_table;

typedef struct {
    ht_flat_file *file;
    size_t start, count; /* all the items lie within the file */
} ht_flat_vector;

ht_flat_table ht_flat_root(ht_flat_file *file);

/* Fields go by their place in the schema's table, from 0. */
int ht_flat_byte(ht_flat_table table, int field);
int32_t ht_flat_int(ht_flat_table table, int field, int32_t if_absent);
ht_flat_table ht_flat_child(ht_flat_table table, int field);
ht_flat_vector ht_flat_bytes(ht_flat_table table, int field);
/* Of 32-bit numbers, or of tables. */
ht_flat_vector ht_flat_list(ht_flat_table table, int field);

int32_t ht_flat_int_at(ht_flat_vector list, size_t index);
ht_flat_table ht_flat_table_at(ht_flat_vector list, size_t index);

#endif
