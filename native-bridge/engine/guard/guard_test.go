package guard

import (
	"errors"
	"strings"
	"sync"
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

func TestShareTakesOnlyFreeCores(t *testing.T) {
	defer UseWorkers(Workers())
	UseWorkers(3)
	for tasks, want := range map[int64]int64{1: 3, 2: 2, 3: 1, 5: 1} {
		occupied.Store(tasks)
		var inside, sum atomic.Int64
		var together sync.WaitGroup
		together.Add(int(want))
		err := Share(100, func(i int) error {
			defer inside.Add(-1)
			if sum.Add(int64(i)); inside.Add(1) > want {
				return errors.New("too many cores")
			}
			// The first few end only once they all run.
			if i < int(want) {
				together.Done()
				together.Wait()
			}
			return nil
		})
		if left := occupied.Swap(0); err != nil || sum.Load() != 4950 || left != tasks {
			t.Errorf("beside %d tasks: sum %d, %d cores left occupied, error %v", tasks, sum.Load(), left, err)
		}
	}
}
