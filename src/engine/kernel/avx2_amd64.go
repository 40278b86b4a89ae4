package kernel

// #cgo CFLAGS: -O2
// #cgo noescape tacit_forward
// #cgo nocallback tacit_forward
// #cgo noescape tacit_inverse
// #cgo nocallback tacit_inverse
// #cgo noescape tacit_mul_add
// #cgo nocallback tacit_mul_add
// #cgo noescape tacit_tensor_add
// #cgo nocallback tacit_tensor_add
// #cgo noescape tacit_combine
// #cgo nocallback tacit_combine
// #cgo noescape tacit_mul_add_both
// #cgo nocallback tacit_mul_add_both
// #cgo noescape tacit_wrap_above
// #cgo nocallback tacit_wrap_above
// #include "avx2_amd64.h"
import "C"

import "golang.org/x/sys/cpu"

func supported() bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA }

// words checks the length that C will rely on.
func words(values []uint64, n int) *C.uint64_t {
	_ = values[n-1]
	return (*C.uint64_t)(&values[0])
}

func forward(in, out []uint64, roots []float64, q float64) bool {
	n := len(roots)
	return C.tacit_forward(words(in, n), words(out, n), C.size_t(n), (*C.double)(&roots[0]), C.double(q)) != 0
}

func inverse(in, out []uint64, roots []float64, nInverse, q float64) bool {
	n := len(roots)
	return C.tacit_inverse(words(in, n), words(out, n), C.size_t(n), (*C.double)(&roots[0]), C.double(nInverse), C.double(q)) != 0
}

func mulAdd(a, b, sum []uint64, n int, q float64) {
	C.tacit_mul_add(words(a, n), words(b, n), words(sum, n), C.size_t(n), C.double(q))
}

func tensorAdd(a, b [2][]uint64, sum [3][]uint64, n int, q float64) {
	C.tacit_tensor_add(words(a[0], n), words(a[1], n), words(b[0], n), words(b[1], n),
		words(sum[0], n), words(sum[1], n), words(sum[2], n), C.size_t(n), C.double(q))
}

func combine(a []uint64, alpha float64, b []uint64, beta float64, out []uint64, n int, q float64) {
	C.tacit_combine(words(a, n), C.double(alpha), words(b, n), C.double(beta), words(out, n), C.size_t(n), C.double(q))
}

func mulAddBoth(a []uint64, b, sum [2][]uint64, n int, q float64) {
	C.tacit_mul_add_both(words(a, n), words(b[0], n), words(b[1], n), words(sum[0], n), words(sum[1], n), C.size_t(n), C.double(q))
}

func wrapAbove(in []uint64, largest, wrap uint64, out []uint64, n int) {
	C.tacit_wrap_above(words(in, n), C.uint64_t(largest), C.uint64_t(wrap), words(out, n), C.size_t(n))
}
