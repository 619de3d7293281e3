#pragma once
#define WINAPI_PARTITION_APP 1
#define WINAPI_PARTITION_DESKTOP 1
#define WINAPI_FAMILY_PARTITION(partitions) (partitions)
