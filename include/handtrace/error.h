/* How every handtrace call fails: it returns false or NULL and fills an ht_error. */
#ifndef HANDTRACE_ERROR_H
#define HANDTRACE_ERROR_H

typedef enum {
    HT_ERROR_NONE,
    HT_ERROR_INPUT, /* a file or its content cannot be used, or a result cannot be written */
    HT_ERROR_USAGE, /* the request itself is wrong, whatever the files hold */
} ht_error_kind;

/* Owned by the caller, usually on the stack; holds no other memory. */
typedef struct {
    ht_error_kind kind;
    char message[1024]; /* UTF-8; names the file, the place and the remedy */
} ht_error;

#endif
