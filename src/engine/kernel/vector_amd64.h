#include <stddef.h>
#include <stdint.h>

// One implementation of every kernel, for one width of vector.
typedef struct {
  int (*forward)(const uint64_t *, uint64_t *, size_t, const double *, double);
  int (*inverse)(const uint64_t *, uint64_t *, size_t, const double *, double, double);
  void (*tensor_add)(const uint64_t *, const uint64_t *, const uint64_t *, const uint64_t *, uint64_t *, uint64_t *, uint64_t *, size_t,
                     double);
  void (*combine)(const uint64_t *, double, const uint64_t *, double, uint64_t *, size_t, double);
  void (*mul_add_both)(const uint64_t *, const uint64_t *, const uint64_t *, uint64_t *, uint64_t *, size_t, double);
  void (*wrap_above)(const uint64_t *, uint64_t, uint64_t, uint64_t *, size_t);
} tacit_kernels;

extern const tacit_kernels tacit_avx2, tacit_avx512;
