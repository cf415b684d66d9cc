/* Where the hosts of a lab share their dumps and reports, and for how long. */
#pragma once

/* Either a folder or a bucket. */
typedef struct {
    char *folder;
    char *url; /* of the bucket, with any prefix */
    char *region, *key, *secret;
} Storage;

typedef struct {
    double seconds, bytes; /* dumps that are older, or beyond this size in all, are deleted */
    double reserve;        /* the free space below which no job starts */
} Retention;
