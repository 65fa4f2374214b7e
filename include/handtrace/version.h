#ifndef HANDTRACE_VERSION_H
#define HANDTRACE_VERSION_H

#ifdef __cplusplus
extern "C" {
#endif

/* Of the library that is loaded, as "MAJOR.MINOR.PATCH". The text lasts for ever. */
const char *ht_version(void);

#ifdef __cplusplus
}
#endif

#endif
