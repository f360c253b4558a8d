/* zspv's C API: compiles Zig to SPIR-V, describes modules, and runs compute shaders.
 *
 * - Any thread may call any function, on any object that has not been freed. Calls that use one device take turns.
 * - Nothing unwinds into the caller, and a bug in zspv is a status. Only running out of the process's own memory, or a
 *   fault in a driver, ends the process.
 * - Strings are UTF-8 and end in a zero. A pointer to no items may be null. Any other null argument is
 *   ZSPV_ERROR_ARGUMENT, or gives an empty answer, or is nothing to free.
 * - A call that fails to make an object sets its result to null.
 * - Objects may be freed in any order. A device closes once its buffers and kernels have gone too.
 */
#ifndef ZSPV_H
#define ZSPV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes only when a declaration here is removed or changes its meaning. Compare it with zspv_api_version(). */
#define ZSPV_API_VERSION 1

uint32_t zspv_api_version(void);
/* The release, as `zspv --version` gives it. */
const char *zspv_version(void);

typedef enum zspv_status {
    ZSPV_OK = 0,
    /* The source has errors, or the interpreter found a race or undefined behaviour. */
    ZSPV_ERROR_PROGRAM = 1,
    /* An argument is wrong, or does not fit the kernel. */
    ZSPV_ERROR_ARGUMENT = 2,
    ZSPV_ERROR_BUG = 3,
    /* There is no driver, or no such device. */
    ZSPV_ERROR_UNAVAILABLE = 4,
    /* The device lacks a feature, or the work is past one of its limits. */
    ZSPV_ERROR_UNSUPPORTED = 5,
    /* The work may still be running, so a Vulkan device takes no more. */
    ZSPV_ERROR_TIMED_OUT = 6,
    /* The driver or the validation layer reported a failure. */
    ZSPV_ERROR_DEVICE = 7
} zspv_status;

/* Why this thread's last failed call failed. The text lasts until its next one does. */
const char *zspv_last_error(void);

/* ---- Compiling ---- */

typedef struct zspv_compilation zspv_compilation;

/* Gives the contents of a file, or returns false if there is none. They must last until the next call, or the end of
 * zspv_compile. The path of an import is relative to the same place as that of its module's root.
 *
 * It is called on the thread of zspv_compile, but on another stack. It must not throw or longjmp. */
typedef bool (*zspv_read_fn)(void *context, const char *path, const void **bytes, size_t *size);

/* `arguments` are the root file and the options of `zspv build` that describe the program, such as "-Dsize=64".
 * A zspv.json counts only if "--project" names it. With a null `read`, files come from the disk, as Zig's std always does.
 *
 * There is a result to free also with ZSPV_ERROR_PROGRAM, and perhaps with ZSPV_ERROR_BUG. */
zspv_status zspv_compile(const char *const *arguments, size_t argument_count, zspv_read_fn read, void *context,
                         zspv_compilation **result);

/* What these give lasts as long as the compilation. After errors there are no words. */
const uint32_t *zspv_compilation_words(const zspv_compilation *compilation);
size_t zspv_compilation_word_count(const zspv_compilation *compilation);
/* The errors and warnings, for a person to read. */
const char *zspv_compilation_messages(const zspv_compilation *compilation);
/* The same, in the JSON of `--format json`. */
const char *zspv_compilation_diagnostics(const zspv_compilation *compilation);
/* Each file that was asked for, found or not, and then null. These are the ones to watch for a reload. */
const char *zspv_compilation_file(const zspv_compilation *compilation, size_t index);
void zspv_compilation_free(zspv_compilation *compilation);

/* Describes a module from any compiler, in the JSON of `zspv reflect --json`. Free that with zspv_string_free. */
zspv_status zspv_reflect(const uint32_t *words, size_t word_count, char **json);
void zspv_string_free(char *string);

/* ---- Running ---- */

typedef struct zspv_device zspv_device;
typedef struct zspv_buffer zspv_buffer;
typedef struct zspv_kernel zspv_kernel;

/* Opens a Vulkan device by its position or by part of its name, or with null the best one. "interpreter" needs no driver. */
zspv_status zspv_device_open(const char *selector, zspv_device **result);
const char *zspv_device_name(const zspv_device *device);
void zspv_device_free(zspv_device *device);

/* A storage or uniform buffer in the device's memory, which starts as zeros. The size is not 0. */
zspv_status zspv_buffer_create(zspv_device *device, size_t size, zspv_buffer **result);
zspv_status zspv_buffer_write(zspv_buffer *buffer, size_t offset, const void *bytes, size_t size);
zspv_status zspv_buffer_read(zspv_buffer *buffer, size_t offset, void *bytes, size_t size);
/* The device address of its first byte, which never changes. */
zspv_status zspv_buffer_address(zspv_buffer *buffer, uint64_t *address);
void zspv_buffer_free(zspv_buffer *buffer);

/* A specialization constant. A bool takes 4 bytes. */
typedef struct zspv_constant {
    uint32_t id;
    const void *value;
    size_t size;
} zspv_constant;

/* Prepares a compute shader that takes only buffers and push constants. A driver trusts the module: it must be valid,
 * and stay within its buffers. Nothing that is given need outlast the call. */
zspv_status zspv_kernel_create(zspv_device *device, const uint32_t *words, size_t word_count, const char *entry_point,
                               const zspv_constant *constants, size_t constant_count, zspv_kernel **result);
/* Along axis 0, 1 or 2, with the constants as they were given. */
uint32_t zspv_kernel_workgroup_size(const zspv_kernel *kernel, uint32_t axis);

/* Several at one binding make an array. One that the kernel does not use is ignored. */
typedef struct zspv_binding {
    uint32_t set;
    uint32_t binding;
    zspv_buffer *buffer;
} zspv_binding;

/* Runs so many workgroups, and waits for them. A timeout of 0 is none. */
zspv_status zspv_kernel_dispatch(zspv_kernel *kernel, const uint32_t groups[3], const zspv_binding *bindings,
                                 size_t binding_count, const void *push_constants, size_t push_size, uint32_t timeout_ms);
void zspv_kernel_free(zspv_kernel *kernel);

#ifdef __cplusplus
}
#endif

#endif
