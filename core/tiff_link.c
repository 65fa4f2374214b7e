#include "core/tiff_link.h"

#include <unistd.h>

static bool read_number(int descriptor, uint64_t at, int bytes, bool is_big_endian,
                        uint64_t *number) {
    uint8_t digits[sizeof *number];
    if (at > INT64_MAX || pread(descriptor, digits, (size_t)bytes, (off_t)at) != bytes)
        return false;
    *number = 0;
    for (int i = 0; i < bytes; i++)
        *number = *number << 8 | digits[is_big_endian ? i : bytes - 1 - i];
    return true;
}

bool ht_tiff_page_is_last(int descriptor, uint64_t directory) {
    uint64_t order = 0, version = 0, entries = 0, next = 0;
    bool is_big_endian = read_number(descriptor, 0, 1, true, &order) && order == 'M';
    if (!read_number(descriptor, 2, 2, is_big_endian, &version) || (version != 42 && version != 43))
        return false;
    int link_bytes = version == 42 ? 4 : 8, count_bytes = version == 42 ? 2 : 8;
    return (directory ||
            read_number(descriptor, (uint64_t)link_bytes, link_bytes, is_big_endian, &directory)) &&
           read_number(descriptor, directory, count_bytes, is_big_endian, &entries) &&
           read_number(descriptor, directory + count_bytes + entries * (4 + 2 * link_bytes),
                       link_bytes, is_big_endian, &next) &&
           next == 0;
}
