/* glibc has this header for each of its own targets, and none for Windows. */
