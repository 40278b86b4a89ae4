package main

import (
	"encoding/json"
	"fmt"

	"github.com/tuneinsight/lattigo/v6/schemes/bgv"

	"tacit.dev/baselines/caching"
	"tacit.dev/baselines/stock"
	"tacit.dev/baselines/tacit"
	"tacit.dev/baselines/timing"
)

// starter sets up a trial under a key of its own.
type starter func(bgv.ParametersLiteral) (timing.Trial, error)

// method makes one ciphertext at the top level. Only Tacit's times include writing its bytes.
type method struct {
	key, name string
	start     starter
}

// The methods of a group take turns. The groups stay apart, since one's garbage would be collected
// on another's clock.
var groups = [][]method{
	{{"stock", "Stock Lattigo, secret key", onStock(stock.EncryptionTrial)}},
	{{"rache", "Rache (insecure)", onCache(caching.NewRache)}},
	{{"asenc", "ASEnc (insecure)", onCache(caching.NewASEnc)}},
	{{"fsenc", "FSEnc, refill not counted", onCache(caching.NewFSEnc)}},
	{
		{"plane-plain", "Tacit plane, empty pool", onEngine((*tacit.Engine).PlaneTrial)},
		{"plane-pooled", "Tacit plane, warm pool", onEngine(tacit.Pooled((*tacit.Engine).PlaneTrial))},
	},
	{{"plane-sustained", "Tacit planes in bulk, refill counted", onEngine((*tacit.Engine).SustainedTrial)}},
	{
		{"vector-plain", "Tacit query vector, empty pool", onEngine((*tacit.Engine).VectorTrial)},
		{"vector-pooled", "Tacit query vector, warm pool", onEngine(tacit.Pooled((*tacit.Engine).VectorTrial))},
	},
	{
		{"value-plain", "Tacit single value, empty pool", onEngine((*tacit.Engine).ValueTrial)},
		{"value-pooled", "Tacit single value, warm pool", onEngine(tacit.Pooled((*tacit.Engine).ValueTrial))},
	},
}

func onStock(start func(*stock.Key) timing.Trial) starter {
	return func(literal bgv.ParametersLiteral) (timing.Trial, error) {
		key, err := stock.NewKey(literal)
		if err != nil {
			return timing.Trial{}, err
		}
		return start(key), nil
	}
}

func onCache(newScheme func(*stock.Key, int) caching.Scheme) starter {
	return onStock(func(key *stock.Key) timing.Trial { return caching.Trial(key, newScheme) })
}

func onEngine(start func(*tacit.Engine) (timing.Trial, error)) starter {
	return func(literal bgv.ParametersLiteral) (timing.Trial, error) {
		engine, err := tacit.NewEngine(literal)
		if err != nil {
			return timing.Trial{}, err
		}
		return start(engine)
	}
}

func printEncryptions(out *json.Encoder, literal bgv.ParametersLiteral) error {
	for _, group := range groups {
		if err := printGroup(out, literal, group); err != nil {
			return fmt.Errorf("%s: %w", group[0].name, err)
		}
	}
	return nil
}

func printGroup(out *json.Encoder, literal bgv.ParametersLiteral, group []method) (err error) {
	trials := make([]timing.Trial, len(group))
	for i, method := range group {
		if trials[i], err = method.start(literal); err != nil {
			return err
		}
	}
	seconds, err := timing.Medians(trials...)
	for i := 0; i < len(group) && err == nil; i++ {
		err = out.Encode(map[string]any{"name": group[i].name, "key": group[i].key, "integers": trials[i].Integers, "seconds": seconds[i]})
	}
	return err
}
