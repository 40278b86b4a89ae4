// Package guard keeps faults inside the engine: an unrecovered panic in any goroutine would end
// the process that hosts it.
package guard

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

// Code names a member of the Java ErrorCode enum.
type Code string

// The failures that the engine reports.
const (
	BadCiphertext Code = "BAD_CIPHERTEXT"
	DamagedChunk  Code = "DAMAGED_CHUNK"
	BadKey        Code = "BAD_KEY"
	MissingKey    Code = "MISSING_KEY"
	Cancelled     Code = "CANCELLED"
	LimitExceeded Code = "LIMIT_EXCEEDED"
	Internal      Code = "INTERNAL"
)

type failure struct {
	code    Code
	message string
}

func (f *failure) Error() string { return f.message }

// Fail returns an error that carries code.
func Fail(code Code, format string, args ...any) error {
	return &failure{code, fmt.Sprintf(format, args...)}
}

// CodeOf returns the code that err carries, or Internal.
func CodeOf(err error) Code {
	if f, ok := errors.AsType[*failure](err); ok {
		return f.code
	}
	return Internal
}

// Call runs work and turns a panic into an error.
func Call(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = Fail(Internal, "the engine failed: %v", cause)
		}
	}()
	return work()
}

var workers atomic.Int64

// UseWorkers sets how many cores Each uses. Go gets one processor more: while it has none idle, it
// hands one to another thread during every kernel call.
func UseWorkers(count int) {
	workers.Store(int64(count))
	runtime.GOMAXPROCS(count + 1)
}

// Workers is how many cores Each uses.
func Workers() int {
	if count := workers.Load(); count > 0 {
		return int(count)
	}
	return runtime.GOMAXPROCS(0)
}

// Each calls work for 0 <= i < count on all cores and returns the first error. It is the only
// place where the engine starts goroutines.
func Each(count int, work func(i int) error) error {
	var next atomic.Int64
	var first atomic.Pointer[error]
	var running sync.WaitGroup
	for range min(count, Workers()) {
		running.Go(func() {
			for i := int(next.Add(1)) - 1; i < count && first.Load() == nil; i = int(next.Add(1)) - 1 {
				if err := Call(func() error { return work(i) }); err != nil {
					first.CompareAndSwap(nil, &err)
				}
			}
		})
	}
	running.Wait()
	if err := first.Load(); err != nil {
		return *err
	}
	return nil
}
