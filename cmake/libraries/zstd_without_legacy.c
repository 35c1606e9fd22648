// What zstd calls for a frame in a format from before its version 1.0. Each refuses it as no frame at all.
#include <stddef.h>
#include <zstd.h>
#include <zstd_errors.h>

static char no_state;

static size_t refuse(void) { return -(size_t)ZSTD_error_prefix_unknown; }
static void* make_nothing(void) { return &no_state; }
static size_t free_nothing(void) { return 0; }

static void refuse_to_measure(const void* frame, size_t size, size_t* frame_size, unsigned long long* content_size) {
  *frame_size = refuse();
  *content_size = ZSTD_CONTENTSIZE_ERROR;
}

#define ALIAS(name, target) __typeof__(target) name __attribute__((alias(#target)));
#define WITHOUT(version)                                   \
  ALIAS(ZBUFF##version##_createDCtx, make_nothing)         \
  ALIAS(ZBUFF##version##_decompressInitDictionary, refuse) \
  ALIAS(ZBUFF##version##_decompressContinue, refuse)       \
  ALIAS(ZBUFF##version##_freeDCtx, free_nothing)           \
  ALIAS(ZSTD##version##_createDCtx, make_nothing)          \
  ALIAS(ZSTD##version##_decompress_usingDict, refuse)      \
  ALIAS(ZSTD##version##_getFrameParams, refuse)            \
  ALIAS(ZSTD##version##_freeDCtx, free_nothing)            \
  ALIAS(ZSTD##version##_findFrameSizeInfoLegacy, refuse_to_measure)

WITHOUT(v05)
WITHOUT(v06)
WITHOUT(v07)
