/* ISA-L unpacks about three times as fast as zlib, but has no reader of files. */
#include "datasets/byte_source.h"

#include <errno.h>
#include <isa-l/igzip_lib.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum {
    INPUT_BYTES = 1 << 17
};

struct ht_byte_source {
    FILE *file;
    bool is_gzip;
    struct inflate_state state; /* `next_in` has what was read ahead, of a plain file too */
    uint8_t input[INPUT_BYTES];
};

bool ht_fail_unreadable(ht_error *error) {
    return ht_fail(error, "cannot be read (%s); name a CSV file", g_strerror(errno));
}

/* Keeps half a buffer ahead, since ISA-L 2.30 must get a member's header in one piece. */
static void read_ahead(ht_byte_source *source) {
    struct inflate_state *state = &source->state;
    if (state->avail_in >= INPUT_BYTES / 2)
        return;
    state->next_in = memmove(source->input, state->next_in, state->avail_in);
    state->avail_in +=
        fread(source->input + state->avail_in, 1, INPUT_BYTES - state->avail_in, source->file);
}

static bool starts_member(const struct inflate_state *state) {
    return state->avail_in >= 2 && memcmp(state->next_in, "\x1f\x8b", 2) == 0;
}

ht_byte_source *ht_byte_source_open(const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return NULL;
    ht_byte_source *source = g_new(ht_byte_source, 1);
    source->file = file;
    isal_inflate_init(&source->state);
    source->state.crc_flag = ISAL_GZIP;
    source->state.next_in = source->input;
    source->state.avail_in = fread(source->input, 1, 2, file);
    source->is_gzip = starts_member(&source->state);
    return source;
}

void ht_byte_source_free(ht_byte_source *source) {
    if (source)
        (void)fclose(source->file);
    g_free(source);
}

/* Gzipped files may have been joined. As gzip does, it passes over other bytes at the end. */
static bool unpack(ht_byte_source *source) {
    struct inflate_state *state = &source->state;
    while (state->avail_out > 0) {
        read_ahead(source);
        if (state->block_state == ISAL_BLOCK_FINISH) {
            if (!starts_member(state))
                return true;
            isal_inflate_reset(state);
            state->crc_flag = ISAL_GZIP;
        }
        uint32_t input = state->avail_in, room = state->avail_out;
        if (isal_inflate(state) != ISAL_DECOMP_OK ||
            (state->avail_in == input && state->avail_out == room &&
             state->block_state != ISAL_BLOCK_FINISH))
            return false;
    }
    return true;
}

bool ht_byte_source_read(ht_byte_source *source, char *bytes, size_t wanted, size_t *count,
                         ht_error *error) {
    struct inflate_state *state = &source->state;
    bool is_whole = true;
    if (source->is_gzip) {
        state->next_out = (uint8_t *)bytes;
        state->avail_out = (uint32_t)wanted;
        is_whole = unpack(source);
        *count = wanted - state->avail_out;
    } else {
        size_t ahead = MIN(state->avail_in, wanted);
        memcpy(bytes, state->next_in, ahead);
        state->next_in += ahead;
        state->avail_in -= ahead;
        *count = ahead + fread(bytes + ahead, 1, wanted - ahead, source->file);
    }
    if (ferror(source->file))
        return ht_fail_unreadable(error);
    return is_whole || ht_fail(error, "the gzip data is damaged or cut off; copy the file again");
}

double ht_byte_source_share(const ht_byte_source *source) {
    struct stat status;
    if (fstat(fileno(source->file), &status) != 0 || !S_ISREG(status.st_mode))
        return NAN;
    return (double)(ftello(source->file) - source->state.avail_in) / (double)status.st_size;
}
