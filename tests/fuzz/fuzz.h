/* A fuzz target is a pair of files here: fuzz_NAME.c, which defines fuzz_file, and seeds_NAME.py,
 * which writes valid inputs into the folder that it is given. `./dev fuzz NAME` runs the target
 * under libFuzzer; test_fuzz.py replays its seeds and fixed mutations of them. */
#ifndef HT_TESTS_FUZZ_H
#define HT_TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>

/* Reads one input, and aborts if the result breaks a promise. The file has no ending, and is alone
 * in a scratch folder that is removed afterwards, with whatever the target has put there. */
void fuzz_file(const char *path);

/* Gives the input a second name in its folder, for a reader that goes by names. The caller frees
 * that path. */
char *fuzz_link(const char *path, const char *name);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

#endif
