// Command baselines times what the benchmarks compare Tacit with.
//
//	baselines unit                      U, in seconds
//	baselines kernels RING              stock Lattigo against the engine's kernels
//	baselines encrypt RING              ways to make one ciphertext
//	baselines hades sizes               two row counts to extrapolate from
//	baselines hades Q1|Q4|Q6 ROWS DIR   HADES on public data, by reduction (Q1 skips the simple one)
//	baselines nshedb DIR                NSHEDB's Q6 on one chunk of encrypted words
//	baselines kortekaas DIR             Kortekaas's Q6 on one chunk of encrypted bits
//
// RING is the JSON of a ringSpec, and DIR holds dbgen's lineitem.tbl and orders.tbl. Each line of
// output is JSON. Every result is checked by decrypting it, and a wrong one fails the command.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"

	"github.com/tuneinsight/lattigo/v6/schemes/bgv"

	"tacit.dev/engine/guard"
)

var errUsage = errors.New("usage: baselines unit | kernels RING | encrypt RING | hades sizes | hades Q1|Q4|Q6 ROWS DIR | nshedb DIR | kortekaas DIR")

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:], os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(args []string, output io.Writer) error {
	out := json.NewEncoder(output)
	is := func(command string, operands int) bool { return len(args) == 1+operands && args[0] == command }
	switch {
	case is("unit", 0):
		runtime.GOMAXPROCS(1)
		return printUnit(out)
	case is("kernels", 1):
		return onRing(args[1], out, printKernels)
	case is("encrypt", 1):
		return onRing(args[1], out, printEncryptions)
	case is("hades", 1) && args[1] == "sizes":
		return printHadesSizes(out)
	case is("hades", 3):
		runtime.GOMAXPROCS(1)
		return printHades(out, args[1], args[2], args[3])
	case is("nshedb", 1):
		return printNshedb(out, args[1])
	case is("kortekaas", 1):
		return printKortekaas(out, args[1])
	default:
		return errUsage
	}
}

// ringSpec is the parameters of a table. The caller gives them, so that they are stated only once.
type ringSpec struct {
	LogDegree     int      `json:"logDegree"`
	Primes        []uint64 `json:"primes"`
	SpecialPrimes []uint64 `json:"specialPrimes"`
	Modulus       uint64   `json:"modulus"`
}

// onRing runs a command with the engine on one core.
func onRing(text string, out *json.Encoder, command func(*json.Encoder, bgv.ParametersLiteral) error) error {
	var spec ringSpec
	if err := json.Unmarshal([]byte(text), &spec); err != nil {
		return fmt.Errorf("unreadable ring: %w", err)
	}
	guard.UseWorkers(1)
	return command(out, bgv.ParametersLiteral{LogN: spec.LogDegree, Q: spec.Primes, P: spec.SpecialPrimes, PlaintextModulus: spec.Modulus})
}
