/* Tells a process that hangs from one that is slow, stopped or waiting for a disk. */
#ifndef HT_PIPELINE_TRACKING_WATCHDOG_H
#define HT_PIPELINE_TRACKING_WATCHDOG_H

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

/* Zero it whenever the process shows progress of its own accord. */
typedef struct {
    guint64 bytes_read;
    double idle_seconds;
} ht_watchdog;

/* Call it once for each `tick_seconds` that the caller has been awake. Gives the time for which the
 * process has read nothing though it could have. */
double ht_watchdog_look(ht_watchdog *watch, pid_t process, double tick_seconds);

#endif
