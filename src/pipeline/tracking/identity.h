/* Which video a path leads to, by the content of all its files. */
#ifndef HT_PIPELINE_TRACKING_IDENTITY_H
#define HT_PIPELINE_TRACKING_IDENTITY_H

#include "core/digest.h"
#include "core/error.h"

typedef struct {
    ht_digest stamp;   /* of where its files lie, and when they were last touched in any way */
    ht_digest content; /* none if it cannot be read */
    bool is_news;      /* the store should learn that this stamp means this content */
} ht_identity;

/* Reads the files through, unless the `store` knows their stamp. Serves for a plain file too. */
ht_identity ht_identity_find(const char *path, const char *store);

bool ht_identity_keep(ht_identity *identity, const char *store, ht_error *error);

/* Whether nothing has touched the files since. */
bool ht_identity_holds(const ht_identity *identity, const char *path);

#endif
