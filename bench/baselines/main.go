// Command baselines times what the benchmarks compare Tacit with, as CPU time on one core.
//
//	baselines unit             prints the seconds of U
//	baselines encrypt RING     prints a line for each method: seconds, integers and name
//
// RING is the JSON of a ringSpec. Every result is checked by decrypting it.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
)

func main() {
	runtime.GOMAXPROCS(1)
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 1 && args[0] == "unit":
		return printUnit()
	case len(args) == 2 && args[0] == "encrypt":
		var spec ringSpec
		if err := json.Unmarshal([]byte(args[1]), &spec); err != nil {
			return fmt.Errorf("unreadable ring: %w", err)
		}
		return printEncryptions(spec)
	default:
		return errors.New("usage: baselines unit | encrypt RING")
	}
}

func printUnit() error {
	work, err := unit()
	if err != nil {
		return err
	}
	seconds, err := work.medianSeconds()
	if err == nil {
		fmt.Println(seconds)
	}
	return err
}

func printEncryptions(spec ringSpec) error {
	for _, method := range methods {
		work, err := method.start(spec)
		if err != nil {
			return fmt.Errorf("%s: %w", method.name, err)
		}
		seconds, err := work.medianSeconds()
		if err != nil {
			return fmt.Errorf("%s: %w", method.name, err)
		}
		fmt.Printf("%g\t%d\t%s\n", seconds, work.integers, method.name)
	}
	return nil
}
