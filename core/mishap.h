/* Whether the machine, and not the input, has got in this process's way. A decoder cannot tell a
 * failed read from a file's end or from damage, so such trouble is noted where it occurs, on any of
 * its threads. Only a process that tracks one clip at a time may take the notes; elsewhere they
 * have no effect. A plugin has its own copy of this, and must be handed the program's
 * ht_mishap_note. */
#ifndef HT_CORE_MISHAP_H
#define HT_CORE_MISHAP_H

typedef enum {
    HT_MISHAP_NONE = 0,
    HT_MISHAP_LACK = 1, /* of memory, a library, a model or a permission */
    HT_MISHAP_READ = 2, /* a disk did not give what it holds */
} ht_mishap;

/* Safe on any thread. */
void ht_mishap_note(ht_mishap mishap);

/* The worst since the last call. */
ht_mishap ht_mishap_take(void);

#endif
