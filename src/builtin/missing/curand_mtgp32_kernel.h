/* clang includes this unasked. cuRAND is a package of its own, which a source without it does not need. */
