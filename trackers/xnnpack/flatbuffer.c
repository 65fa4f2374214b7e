#include "trackers/xnnpack/flatbuffer.h"

static bool holds(ht_flat_file *file, uint64_t start, uint64_t size) {
    bool is_inside = start <= file->size && size <= file->size - start;
    file->is_damaged |= !is_inside;
    return is_inside;
}

static uint32_t read_unsigned(ht_flat_file *file, uint64_t start, unsigned size) {
    uint32_t value = 0;
    if (holds(file, start, size))
        for (unsigned i = 0; i < size; i++)
            value |= (uint32_t)file->bytes[start + i] << 8 * i;
    return value;
}

static size_t follow(ht_flat_file *file, size_t start) {
    uint64_t target = (uint64_t)start + read_unsigned(file, start, 4);
    return holds(file, target, 4) ? target : 0;
}

/* A table starts with the distance back to its layout: two sizes, then each field's offset. */
static size_t find_field(ht_flat_table table, int field) {
    if (!table.start)
        return 0;
    uint64_t layout = table.start - (uint64_t)(int32_t)read_unsigned(table.file, table.start, 4);
    unsigned entry = 4 + 2 * (unsigned)field;
    if (entry + 2 > read_unsigned(table.file, layout, 2))
        return 0;
    size_t offset = read_unsigned(table.file, layout + entry, 2);
    return offset ? table.start + offset : 0;
}

ht_flat_table ht_flat_root(ht_flat_file *file) {
    return (ht_flat_table){file, follow(file, 0)};
}

int ht_flat_byte(ht_flat_table table, int field) {
    size_t start = find_field(table, field);
    return start ? (int)read_unsigned(table.file, start, 1) : 0;
}

int32_t ht_flat_int(ht_flat_table table, int field, int32_t if_absent) {
    size_t start = find_field(table, field);
    return start ? (int32_t)read_unsigned(table.file, start, 4) : if_absent;
}

ht_flat_table ht_flat_child(ht_flat_table table, int field) {
    size_t start = find_field(table, field);
    return (ht_flat_table){table.file, start ? follow(table.file, start) : 0};
}

static ht_flat_vector find_vector(ht_flat_table table, int field, unsigned item_size) {
    size_t start = ht_flat_child(table, field).start;
    uint64_t count = start ? read_unsigned(table.file, start, 4) : 0;
    if (!count || !holds(table.file, start + 4, count * item_size))
        return (ht_flat_vector){table.file, 0, 0};
    return (ht_flat_vector){table.file, start + 4, count};
}

ht_flat_vector ht_flat_bytes(ht_flat_table table, int field) {
    return find_vector(table, field, 1);
}

ht_flat_vector ht_flat_list(ht_flat_table table, int field) {
    return find_vector(table, field, 4);
}

static bool has_item(ht_flat_vector list, size_t index) {
    list.file->is_damaged |= index >= list.count;
    return index < list.count;
}

int32_t ht_flat_int_at(ht_flat_vector list, size_t index) {
    return has_item(list, index) ? (int32_t)read_unsigned(list.file, list.start + 4 * index, 4) : 0;
}

ht_flat_table ht_flat_table_at(ht_flat_vector list, size_t index) {
    return (ht_flat_table){list.file,
                           has_item(list, index) ? follow(list.file, list.start + 4 * index) : 0};
}
