package kernel

// #cgo CFLAGS: -O2
// #cgo noescape tacit_forward
// #cgo nocallback tacit_forward
// #cgo noescape tacit_inverse
// #cgo nocallback tacit_inverse
// #cgo noescape tacit_automorphism
// #cgo nocallback tacit_automorphism
// #cgo noescape tacit_sum
// #cgo nocallback tacit_sum
// #cgo noescape tacit_below
// #cgo nocallback tacit_below
// #cgo noescape tacit_cut
// #cgo nocallback tacit_cut
// #cgo noescape tacit_unpack
// #cgo nocallback tacit_unpack
// #cgo noescape tacit_pack
// #cgo nocallback tacit_pack
//
// #include "vector_amd64.h"
//
// typedef const tacit_kernels *set;
// typedef const uint64_t *from;
// typedef uint64_t *to;
//
// // Go cannot call through a C function pointer.
// static void tacit_forward(set k, tacit_ring ring, from in, double source, double largest, to out) { k->forward(ring, in, source, largest, out); }
// static void tacit_inverse(set k, tacit_ring ring, from in, double scale, to out) { k->inverse(ring, in, scale, out); }
// static void tacit_automorphism(set k, const uint16_t *reversed, size_t n, from in, uint64_t element, to out) { k->automorphism(reversed, n, in, element, out); }
// static void tacit_sum(set k, int kind, tacit_pass pass) { k->sums[kind](&pass); }
// static int tacit_below(set k, from in, size_t n, uint64_t bound) { return k->below(in, n, bound); }
// static int tacit_cut(set k, to values, size_t n, unsigned width, uint64_t bound) { return k->cut(values, n, width, bound); }
// static int tacit_unpack(set k, const uint8_t *in, size_t n, unsigned width, uint64_t bound, to out) { return k->unpack(in, n, width, bound, out); }
// static void tacit_pack(set k, from in, size_t n, unsigned width, uint8_t *out) { k->pack(in, n, width, out); }
import "C"

import (
	"math/rand/v2"
	"runtime"

	"golang.org/x/sys/cpu"
)

var active *C.tacit_kernels

// activate picks the widest kernels that the processor has and the limit allows, and names them.
func activate(limit string) string {
	switch {
	case limit == stock || !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || !cpu.X86.HasBMI2:
		return stock
	case limit == "avx2" || !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ:
		active = &C.tacit_avx2
		return "avx2"
	default:
		active = &C.tacit_avx512
		return "avx512"
	}
}

// words checks the length that C will rely on.
func words(values []uint64, n int) *C.uint64_t {
	if values == nil {
		return nil
	}
	_ = values[n-1]
	return (*C.uint64_t)(&values[0])
}

// yield gives way every few milliseconds of kernel calls. Go's monitor takes the processor from a
// goroutine that it finds in C after 10 ms without one, and then polls thousands of times a second.
func yield() {
	if rand.IntN(48) == 0 {
		runtime.Gosched()
	}
}

func ringOf(roots []float64, q uint64) C.tacit_ring {
	return C.tacit_ring{roots: (*C.double)(&roots[0]), n: C.size_t(len(roots)), q: C.double(q)}
}

func vectorForward(p *Prime, in []uint64, source, largest uint64, out []uint64) {
	yield()
	C.tacit_forward(active, ringOf(p.roots, p.Modulus), words(in[:p.N], p.N), C.double(source), C.double(largest), words(out[:p.N], p.N))
}

func vectorInverse(p *Prime, in []uint64, scale float64, out []uint64) {
	C.tacit_inverse(active, ringOf(p.inverseRoots, p.Modulus), words(in[:p.N], p.N), C.double(scale), words(out[:p.N], p.N))
}

func vectorAutomorphism(p *Prime, in []uint64, element uint64, out []uint64) {
	C.tacit_automorphism(active, (*C.uint16_t)(&p.reversed[0]), C.size_t(p.N), words(in, p.N), C.uint64_t(element), words(out, p.N))
}

// vectorSum makes a pass for every few terms. Each later one starts from the outputs.
func vectorSum(p *Prime, s sum) {
	n := len(s.out[0])
	pass := C.tacit_pass{n: C.size_t(n), q: C.double(p.Modulus), constant: C.double(s.constant)}
	for k, out := range s.out {
		pass.out[k] = words(out[:n], n)
	}
	for k, base := range s.base {
		pass.base[k] = words(base, n)
	}
	for first := 0; first == 0 || first < len(s.terms); first += C.TERMS {
		terms := s.terms[first:min(first+C.TERMS, len(s.terms))]
		for t, term := range terms {
			pass.weights[t] = C.double(term.weight)
			for k, vector := range term.vectors[:s.kind.vectors()] {
				pass.in[4*t+k] = words(vector[:n], n)
			}
		}
		pass.terms = C.size_t(len(terms))
		yield()
		C.tacit_sum(active, C.int(s.kind), pass)
		pass.base = pass.out
	}
}

func vectorBelow(values []uint64, bound uint64) bool {
	return C.tacit_below(active, words(values, len(values)), C.size_t(len(values)), C.uint64_t(bound)) != 0
}

func vectorCut(values []uint64, width int, bound uint64) bool {
	return C.tacit_cut(active, words(values, len(values)), C.size_t(len(values)), C.uint(width), C.uint64_t(bound)) != 0
}

func vectorUnpack(data []byte, width int, bound uint64, out []uint64) bool {
	_ = data[len(out)*width/8+overreach-1]
	return C.tacit_unpack(active, (*C.uint8_t)(&data[0]), C.size_t(len(out)), C.uint(width), C.uint64_t(bound), words(out, len(out))) != 0
}

func vectorPack(values []uint64, width int, out []byte) {
	_ = out[len(values)*width/8+overreach-1]
	C.tacit_pack(active, words(values, len(values)), C.size_t(len(values)), C.uint(width), (*C.uint8_t)(&out[0]))
}
