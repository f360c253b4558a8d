/* Uses every function of zspv.h. With the argument "vulkan" it also runs on a driver. It prints nothing but failures. */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "zspv.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define CHECK(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))
#define OK(call) CHECK((call) == ZSPV_OK)
#define FAILS(call, status, words) CHECK((call) == (status) && strstr(zspv_last_error(), (words)))

enum { LENGTH = 100, THREADS = 4 };

static const uint32_t TWO_GROUPS[3] = {2, 1, 1};

static const char KERNELS[] =
    "\xef\xbb\xbf"
    "const gpu = @import(\"shader\");\r\n"
    "const numbers = gpu.buffer(u32, \"numbers\", .{ .binding = 0 });\r\n"
    "const total = gpu.storage(extern struct { first: u32, second: u32 }, \"total\", .{ .set = 1, .binding = 3 });\r\n"
    "const push = gpu.pushConstants(extern struct { term: u32 }, \"push\");\r\n"
    "const factor = gpu.specConstant(u32, \"factor\", .{ .id = 7, .default = 1 });\r\n"
    "export fn step() callconv(gpu.compute(@import(\"options\").width, 1, 1)) void {\r\n"
    "    const index = gpu.global_invocation_id[0];\r\n"
    "    if (index < numbers.len) numbers[index] = numbers[index] * factor.get() + push.term + @import(\"m\xc3\xa8re/bias.zig\").bias;\r\n"
    "}\r\n"
    "export fn race() callconv(gpu.compute(2, 1, 1)) void { total.second = gpu.global_invocation_id[0]; }\r\n";

static void fail(int line, const char *condition) {
    fprintf(stderr, "api.c:%d: %s\nthe last error: %s\n", line, condition, zspv_last_error());
    exit(1);
}

/* The context is the text of the imported file, or null if there is none. */
static bool read_file(void *context, const char *path, const void **bytes, size_t *size) {
    const char *text = NULL;
    if (!strcmp(path, "shaders/main.zig")) text = KERNELS;
    if (!strcmp(path, "shaders/m\xc3\xa8re/bias.zig")) text = context;
    *bytes = text;
    *size = text ? strlen(text) : 0;
    return text != NULL;
}

static zspv_status compile(const char *bias, zspv_compilation **result) {
    const char *arguments[] = {"shaders/main.zig", "-Dwidth=64", "--warnings=off"};
    return zspv_compile(arguments, COUNT(arguments), read_file, (void *)bias, result);
}

static zspv_kernel *load(zspv_device *device, const char *entry_point, unsigned bias, uint32_t factor) {
    char source[64];
    zspv_compilation *compilation;
    zspv_kernel *kernel;
    zspv_constant constant = {7, &factor, sizeof factor};
    snprintf(source, sizeof source, "pub const bias = %u;", bias);
    OK(compile(source, &compilation));
    OK(zspv_kernel_create(device, zspv_compilation_words(compilation), zspv_compilation_word_count(compilation),
                          entry_point, &constant, 1, &kernel));
    zspv_compilation_free(compilation);
    return kernel;
}

static void compiles_and_reflects(void) {
    zspv_compilation *compilation;
    char *json;
    OK(compile("pub const bias = 1;", &compilation));
    const uint32_t *words = zspv_compilation_words(compilation);
    CHECK(words[0] == 0x07230203 && !*zspv_compilation_messages(compilation));
    OK(zspv_reflect(words, zspv_compilation_word_count(compilation), &json));
    CHECK(strstr(json, "\"version\": 1") && strstr(json, "\"name\": \"total\""));
    zspv_string_free(json);
    FAILS(zspv_reflect(words, 3, &json), ZSPV_ERROR_ARGUMENT, "not a module");
    CHECK(!json);
    zspv_compilation_free(compilation);
}

static void reports_errors(void) {
    zspv_compilation *compilation;
    FAILS(compile("\npub const bias = nothing;", &compilation), ZSPV_ERROR_PROGRAM, "bias.zig:2:18: error: ");
    CHECK(!zspv_compilation_words(compilation) && !zspv_compilation_word_count(compilation));
    CHECK(strstr(zspv_compilation_messages(compilation), "pub const bias = nothing;"));
    CHECK(strstr(zspv_compilation_diagnostics(compilation), "\"line\":2,\"column\":18"));
    zspv_compilation_free(compilation);

    FAILS(compile(NULL, &compilation), ZSPV_ERROR_PROGRAM, "no such file");
    CHECK(strstr(zspv_compilation_file(compilation, 1), "bias.zig") && !zspv_compilation_file(compilation, 2));
    zspv_compilation_free(compilation);

    const char *arguments[] = {"examples/triangle.zig", "--watch", NULL};
    OK(zspv_compile(arguments, 1, NULL, NULL, &compilation));
    zspv_compilation_free(compilation);
    FAILS(zspv_compile(arguments, 2, NULL, NULL, &compilation), ZSPV_ERROR_ARGUMENT, "'--watch' is not an option");
    FAILS(zspv_compile(arguments, 3, NULL, NULL, &compilation), ZSPV_ERROR_ARGUMENT, "is null");
    CHECK(!compilation && !zspv_compilation_words(NULL) && !*zspv_compilation_messages(NULL));
    FAILS(zspv_compile(arguments, 1, NULL, NULL, NULL), ZSPV_ERROR_ARGUMENT, "'result' is null");
    zspv_compilation_free(NULL);
}

/* Reloads a kernel between two dispatches on one buffer. Several threads do this at once, on one device. */
static void *reloads(void *device) {
    uint32_t numbers[LENGTH] = {0}, start[2] = {10, 20}, term = 5;
    zspv_binding binding = {0, 0, NULL};
    OK(zspv_buffer_create(device, sizeof numbers, &binding.buffer));
    OK(zspv_buffer_write(binding.buffer, sizeof numbers - sizeof start, start, sizeof start));
    for (unsigned bias = 1; bias <= 2; bias++) {
        zspv_kernel *kernel = load(device, "step", bias, 3);
        CHECK(zspv_kernel_workgroup_size(kernel, 0) == 64 && zspv_kernel_workgroup_size(kernel, 3) == 0);
        OK(zspv_kernel_dispatch(kernel, TWO_GROUPS, &binding, 1, &term, sizeof term, 0));
        zspv_kernel_free(kernel);
    }
    OK(zspv_buffer_read(binding.buffer, 0, numbers, sizeof numbers));
    CHECK(numbers[0] == (0 * 3 + 5 + 1) * 3 + 5 + 2 && numbers[LENGTH - 1] == (20 * 3 + 5 + 1) * 3 + 5 + 2);
    OK(zspv_buffer_read(binding.buffer, sizeof numbers - sizeof start, numbers, sizeof *numbers));
    CHECK(numbers[0] == (10 * 3 + 5 + 1) * 3 + 5 + 2);
    zspv_buffer_free(binding.buffer);
    CHECK(!*zspv_last_error());
    return NULL;
}

static void refuses_what_does_not_fit(zspv_device *device) {
    zspv_kernel *step = load(device, "step", 0, 1), *race = load(device, "race", 0, 1);
    zspv_buffer *word, *foreign, *none;
    zspv_device *other;
    uint32_t term = 0;
    OK(zspv_device_open("interpreter", &other));
    OK(zspv_buffer_create(other, 4, &foreign));
    OK(zspv_buffer_create(device, 4, &word));
    zspv_binding bindings[] = {{0, 0, word}, {1, 3, word}, {0, 0, foreign}};

    FAILS(zspv_buffer_create(device, 0, &none), ZSPV_ERROR_ARGUMENT, "empty");
    FAILS(zspv_buffer_create(device, SIZE_MAX, &none), ZSPV_ERROR_UNSUPPORTED, "bytes");
    FAILS(zspv_buffer_write(word, 1, &term, 4), ZSPV_ERROR_ARGUMENT, "outside a buffer of 4");
    FAILS(zspv_buffer_read(word, SIZE_MAX, &term, 4), ZSPV_ERROR_ARGUMENT, "outside");
    FAILS(zspv_kernel_dispatch(step, TWO_GROUPS, NULL, 0, &term, 4, 0), ZSPV_ERROR_ARGUMENT, "'numbers' at set 0");
    FAILS(zspv_kernel_dispatch(step, TWO_GROUPS, bindings, 1, NULL, 0, 0), ZSPV_ERROR_ARGUMENT, "push constants need 4");
    FAILS(zspv_kernel_dispatch(race, TWO_GROUPS, bindings, 2, NULL, 0, 0), ZSPV_ERROR_ARGUMENT, "needs 8 bytes");
    FAILS(zspv_kernel_dispatch(step, TWO_GROUPS, bindings + 2, 1, &term, 4, 0), ZSPV_ERROR_ARGUMENT, "another device");
    FAILS(zspv_kernel_dispatch(NULL, TWO_GROUPS, NULL, 0, NULL, 0, 0), ZSPV_ERROR_ARGUMENT, "'kernel' is null");

    /* What a device made outlives it. */
    zspv_device_free(other);
    zspv_device_free(device);
    OK(zspv_kernel_dispatch(step, TWO_GROUPS, bindings, 2, &term, 4, 60000));
    zspv_buffer_free(foreign);
    zspv_buffer_free(word);
    zspv_kernel_free(race);
    zspv_kernel_free(step);
}

static void runs_on(const char *selector) {
    zspv_device *device;
    pthread_t threads[THREADS];
    OK(zspv_device_open(selector, &device));
    CHECK(*zspv_device_name(device));
    for (size_t index = 0; index < THREADS; index++) CHECK(!pthread_create(&threads[index], NULL, reloads, device));
    for (size_t index = 0; index < THREADS; index++) CHECK(!pthread_join(threads[index], NULL));
    refuses_what_does_not_fit(device);
}

static void the_interpreter_finds_a_race(void) {
    zspv_device *device;
    zspv_binding binding = {1, 3, NULL};
    uint64_t address;
    OK(zspv_device_open("interpreter", &device));
    OK(zspv_buffer_create(device, 8, &binding.buffer));
    zspv_kernel *kernel = load(device, "race", 0, 1);
    FAILS(zspv_kernel_dispatch(kernel, TWO_GROUPS, &binding, 1, NULL, 0, 0), ZSPV_ERROR_PROGRAM, "race");
    FAILS(zspv_buffer_address(binding.buffer, &address), ZSPV_ERROR_UNSUPPORTED, "bufferDeviceAddress");
    zspv_kernel_free(kernel);
    zspv_buffer_free(binding.buffer);
    zspv_device_free(device);
}

int main(int count, char **arguments) {
    zspv_device *device;
    CHECK(zspv_api_version() == ZSPV_API_VERSION && !strcmp(zspv_version(), RELEASE));
    compiles_and_reflects();
    reports_errors();
    runs_on("interpreter");
    the_interpreter_finds_a_race();
    if (count > 1 && !strcmp(arguments[1], "vulkan")) {
        FAILS(zspv_device_open("no such device", &device), ZSPV_ERROR_UNAVAILABLE, "no device matches");
        runs_on(NULL);
    }
    return 0;
}
