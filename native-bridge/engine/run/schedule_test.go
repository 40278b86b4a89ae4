package run

import "testing"

func TestPanicInATaskStopsEveryWorker(t *testing.T) {
	nothing := func() {}
	tasks := []task{
		{run: func() error { panic("broken") }, done: nothing, next: []int{1}},
		{run: func() error { t.Error("a dependent task ran"); return nil }, done: nothing, waiting: 1},
	}
	if err := schedule(tasks); err == nil {
		t.Fatal("the panic was lost")
	}
}
