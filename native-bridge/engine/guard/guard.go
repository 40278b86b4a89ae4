// Package guard keeps faults inside the engine: an unrecovered panic in any goroutine would end
// the process that hosts it.
package guard

import (
	"errors"
	"fmt"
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
