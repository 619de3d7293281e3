/* A copy to or from a device variable, against that variable. */
#pragma once

#include "compare/mismatch.h"
#include "model/call.h"

typedef struct {
    const char *text;  /* "'dt' is 'double', and the variable is 'float'"; NULL if the copy fits */
    Mismatch mismatch; /* of two types that are meant as one, if that is the fault */
    bool only_narrows; /* the variable gets the low bytes of a wider integer, as by an assignment */
    Problem problem;   /* why it could not be judged */
} CopyFault;

/* `variable` is the device's type. The names are those of the sides. */
CopyFault copy_find_fault(const Copy *copy, const Type *variable, const char *host_name, const char *device_name);
