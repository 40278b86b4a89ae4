package scheme

import (
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// heapStep is what Go maps at a time, so all of that stretch around an object is its heap.
const heapStep = 4 << 20

var lastAdvised atomic.Uintptr

// preferHugePages asks for them around a new limb. Circuits stream through gigabytes of limbs, and
// on small pages much of their time goes to page faults and to walking page tables.
func preferHugePages(limb *uint64) {
	start := uintptr(unsafe.Pointer(limb)) &^ (heapStep - 1)
	if lastAdvised.Swap(start) != start {
		// A system without them refuses, and nothing else changes.
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, heapStep, unix.MADV_HUGEPAGE)
	}
}
