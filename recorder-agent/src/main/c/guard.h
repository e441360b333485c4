// A copy of an array's elements between two fences, which take the writes that miss the array.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct Guard {
    size_t bytes;
    size_t fence_after;
    int users; // one thread may hold an array twice, and must then get the same copy
    uint8_t type;
    uint8_t pattern;
    bool has_original;
    _Alignas(16) uint8_t memory[];
} Guard;

// How far writes reached outside the array, in bytes.
typedef struct {
    size_t before;
    size_t after;
} Damage;

// Returns NULL if there is no memory. With `shared`, others may write to `real` while the copy is out.
Guard *guard_new(const void *real, size_t bytes, bool shared);

void *guard_elements(Guard *guard);

// Measures the damage to the fences, and mends them.
Damage guard_inspect(Guard *guard);

// Copies the elements back: for a shared array only the bytes that changed, so that others' writes stay.
void guard_write_back(Guard *guard, void *real);

// Drops one user, and frees the guard with the last.
void guard_release(Guard *guard);

// Has each guard offered to `end` in place of that free, with its whole size. It returns whether it has taken it over.
typedef bool GuardEnd(Guard *guard, size_t size);
void guards_end_with(GuardEnd *end);

// Whether a fence of at least eight bytes has nothing but its pattern.
static inline bool is_all(const uint8_t *fence, size_t length, uint8_t pattern) {
    // A loop that the compiler vectorises is quicker here than memcmp of the fence with itself.
    uint64_t word = pattern * UINT64_C(0x0101010101010101), difference = 0, found;
#pragma GCC unroll 8
    for (size_t at = 0; at + sizeof found <= length; at += sizeof found) {
        memcpy(&found, fence + at, sizeof found);
        difference |= found ^ word;
    }
    memcpy(&found, fence + length - sizeof found, sizeof found);
    return (difference | (found ^ word)) == 0;
}
