package guard

import (
	"strings"
	"sync/atomic"
	"testing"
)

func TestPanicInGoroutineBecomesError(t *testing.T) {
	err := Each(100, func(i int) error {
		if i == 37 {
			var missing *failure
			return Fail(missing.code, "unreachable")
		}
		return nil
	})
	if err == nil || CodeOf(err) != Internal || !strings.Contains(err.Error(), "nil pointer") {
		t.Fatalf("got %v", err)
	}
}

func TestEachVisitsEveryIndexOnce(t *testing.T) {
	var sum atomic.Int64
	if err := Each(1000, func(i int) error { sum.Add(int64(i)); return nil }); err != nil || sum.Load() != 499500 {
		t.Fatalf("sum %d, error %v", sum.Load(), err)
	}
}
