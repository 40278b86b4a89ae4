// Package timing measures work whose result is then checked.
package timing

import (
	"time"

	"golang.org/x/sys/unix"
)

// Spent is the CPU time of the whole process, and the time on the wall.
type Spent struct {
	CPUSeconds  float64 `json:"cpuSeconds"`
	WallSeconds float64 `json:"wallSeconds"`
}

// Plus is the time of both.
func (s Spent) Plus(other Spent) Spent {
	return Spent{s.CPUSeconds + other.CPUSeconds, s.WallSeconds + other.WallSeconds}
}

// Measure runs work once.
func Measure(work func()) Spent {
	start, cpuStart := time.Now(), cpuTime()
	work()
	return Spent{(cpuTime() - cpuStart).Seconds(), time.Since(start).Seconds()}
}

func cpuTime() time.Duration {
	var now unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now); err != nil {
		panic(err)
	}
	return time.Duration(now.Nano())
}
