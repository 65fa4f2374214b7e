/* Between the camera set-up and the table of pictures lie tagged blocks: a length, a type, data.
 * One holds a time for each picture, as seconds in 32.32 fixed point. The set-up's own rate is what
 * was asked for, and an external trigger overrides it. */
#include "video/ffmpeg/cine.h"

#include <libavutil/intreadwrite.h>

enum {
    SETUP_POINTER_AT = 28, /* in the file; the pointer to the table of pictures follows */
    SETUP_LENGTH_AT = 142, /* in the set-up */
    BLOCK_HEADER_BYTES = 8,
    TIME_BLOCK = 1002,
    TIME_FLAG_BITS = 3, /* the lowest two bits are event and synchronisation flags */
};

static double *read_time_block(const ht_container *container, int64_t offset, int count) {
    g_autofree uint64_t *times = g_new(uint64_t, count);
    if (!ht_container_peek(container, offset, times, (size_t)count * sizeof *times))
        return NULL;
    double *seconds = g_new(double, count);
    uint64_t start = GUINT64_FROM_LE(times[0]) | TIME_FLAG_BITS;
    for (int i = 0; i < count; i++)
        seconds[i] =
            (double)(int64_t)((GUINT64_FROM_LE(times[i]) | TIME_FLAG_BITS) - start) / 0x1p32;
    return seconds;
}

double *ht_cine_read_times(const ht_container *container, int count) {
    uint8_t field[8];
    if (!ht_container_peek(container, SETUP_POINTER_AT, field, 8))
        return NULL;
    int64_t setup = AV_RL32(field), end = AV_RL32(field + 4);
    if (!ht_container_peek(container, setup + SETUP_LENGTH_AT, field, 2))
        return NULL;
    int64_t block = setup + AV_RL16(field);
    while (block < end && ht_container_peek(container, block, field, BLOCK_HEADER_BYTES)) {
        int64_t data_bytes = (int64_t)AV_RL32(field) - BLOCK_HEADER_BYTES;
        if (data_bytes < 0)
            break;
        if (AV_RL16(field + 4) == TIME_BLOCK && data_bytes >= count * (int64_t)sizeof(uint64_t))
            return read_time_block(container, block + BLOCK_HEADER_BYTES, count);
        block += BLOCK_HEADER_BYTES + data_bytes;
    }
    return NULL;
}
