package main

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tuneinsight/lattigo/v6/ring"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"

	"tacit.dev/baselines/stock"
	"tacit.dev/baselines/tacit"
	"tacit.dev/baselines/timing"
)

// chainedProducts is as many as the noise allows with no rescale on the smallest ring.
const chainedProducts = 4

// kernels each start a stock trial and the engine's, on the same parameters.
var kernels = []struct {
	name  string
	start func(bgv.ParametersLiteral) ([]timing.Trial, error)
}{
	{"NTT", func(literal bgv.ParametersLiteral) ([]timing.Trial, error) {
		return tacit.TransformTrials(literal, ring.Ring.NTT, ring.Ring.INTT)
	}},
	{"inverse NTT", func(literal bgv.ParametersLiteral) ([]timing.Trial, error) {
		return tacit.TransformTrials(literal, ring.Ring.INTT, ring.Ring.NTT)
	}},
	{"MulRelin", func(literal bgv.ParametersLiteral) ([]timing.Trial, error) {
		theirs, stockErr := onStock(func(key *stock.Key) timing.Trial { return stock.ProductTrial(key, chainedProducts) })(literal)
		ours, err := onEngine(func(e *tacit.Engine) (timing.Trial, error) { return e.ProductTrial(chainedProducts) })(literal)
		return []timing.Trial{theirs, ours}, errors.Join(stockErr, err)
	}},
}

func printKernels(out *json.Encoder, literal bgv.ParametersLiteral) error {
	for _, kernel := range kernels {
		trials, err := kernel.start(literal)
		if err != nil {
			return fmt.Errorf("%s: %w", kernel.name, err)
		}
		seconds, err := timing.Medians(trials...)
		if err != nil {
			return fmt.Errorf("%s: %w", kernel.name, err)
		}
		if err := out.Encode(map[string]any{"name": kernel.name, "stockSeconds": seconds[0], "tacitSeconds": seconds[1]}); err != nil {
			return err
		}
	}
	return nil
}

func printUnit(out *json.Encoder) error {
	key, err := stock.NewKey(stock.UnitRing)
	if err != nil {
		return err
	}
	seconds, err := timing.Medians(stock.ProductTrial(key, 1))
	if err != nil {
		return err
	}
	return out.Encode(seconds[0])
}
