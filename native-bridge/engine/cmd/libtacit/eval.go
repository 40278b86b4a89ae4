package main

// #include <jni.h>
import "C"

import (
	"tacit.dev/engine/backend"
	"tacit.dev/engine/backend/cpu"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/codec"
	"tacit.dev/engine/evalkey"
	"tacit.dev/engine/run"
	"tacit.dev/engine/scheme"
	"tacit.dev/engine/source"
)

// arithmetic is the back end of every run.
var arithmetic backend.Backend = cpu.Backend{}

//export Java_dev_tacit_bridge_eval_EvaluationKey_read
func Java_dev_tacit_bridge_eval_EvaluationKey_read(env *C.JNIEnv, _ C.jclass, ring C.jlong, id C.jarray, purpose C.jint, data C.jarray) C.jlong {
	return call(env, func() (C.jlong, error) {
		return register(evalkey.Read(lookup[*scheme.Ring](ring), codec.KeyID(read[byte](env, id)), codec.Purpose(purpose), read[byte](env, data)))
	})
}

//export Java_dev_tacit_bridge_eval_LoadedCircuit_parse
func Java_dev_tacit_bridge_eval_LoadedCircuit_parse(env *C.JNIEnv, _ C.jclass, ring C.jlong, json C.jarray) C.jlong {
	return call(env, func() (C.jlong, error) {
		return register(circuit.Parse(lookup[*scheme.Ring](ring), read[byte](env, json)))
	})
}

//export Java_dev_tacit_bridge_eval_LoadedChunk_create
func Java_dev_tacit_bridge_eval_LoadedChunk_create(env *C.JNIEnv, _ C.jclass, c C.jlong, starts, slots, values C.jarray, encodedBytes C.jlong) C.jlong {
	return call(env, func() (C.jlong, error) {
		plaintexts, err := source.NewPlaintexts(lookup[*circuit.Circuit](c), source.Entries{
			Starts: read[int32](env, starts), Slots: read[int32](env, slots), Values: read[uint64](env, values),
		})
		if err == nil && encodedBytes > 0 {
			return register(arithmetic.Encode(plaintexts, int64(encodedBytes)))
		}
		return register(plaintexts, err)
	})
}

//export Java_dev_tacit_bridge_eval_Run_start
func Java_dev_tacit_bridge_eval_Run_start(env *C.JNIEnv, _ C.jclass, c C.jlong, keys C.jarray, inputs C.jobjectArray, memoryLimit C.jlong) C.jlong {
	return call(env, func() (C.jlong, error) {
		return register(run.New(arithmetic, lookup[*circuit.Circuit](c), lookupAll[*evalkey.Key](env, keys), readAll[byte](env, inputs), int64(memoryLimit)))
	})
}

//export Java_dev_tacit_bridge_eval_Run_addChunks
func Java_dev_tacit_bridge_eval_Run_addChunks(env *C.JNIEnv, _ C.jclass, handle C.jlong, chunks C.jarray) {
	do(env, func() error { return lookup[*run.Run](handle).Add(lookupAll[backend.Chunk](env, chunks)) })
}

//export Java_dev_tacit_bridge_eval_Run_finishBlock
func Java_dev_tacit_bridge_eval_Run_finishBlock(env *C.JNIEnv, _ C.jclass, handle C.jlong, results, offsets, out C.jobjectArray) {
	do(env, func() error {
		layouts, added := readAll[int32](env, results), readAll[uint64](env, offsets)
		seals := make([]backend.Seal, len(layouts))
		for i, layout := range layouts {
			seals[i] = backend.Seal{Results: layout, Offsets: added[i]}
		}
		replies, err := lookup[*run.Run](handle).Finish(seals)
		if err == nil {
			writeAll(env, replies, out)
		}
		return err
	})
}

//export Java_dev_tacit_bridge_eval_Run_finishBlockUnsealed
func Java_dev_tacit_bridge_eval_Run_finishBlockUnsealed(env *C.JNIEnv, _ C.jclass, handle C.jlong, out C.jobjectArray) {
	do(env, func() error {
		replies, err := lookup[*run.Run](handle).FinishUnsealed()
		if err == nil {
			writeAll(env, replies, out)
		}
		return err
	})
}

//export Java_dev_tacit_bridge_eval_LoadedChunk_locate
func Java_dev_tacit_bridge_eval_LoadedChunk_locate(env *C.JNIEnv, _ C.jclass, c C.jlong, json C.jarray) C.jlong {
	return call(env, func() (C.jlong, error) {
		planes, err := source.NewPlanes(lookup[*circuit.Circuit](c), read[byte](env, json))
		if err == nil {
			run.ReadAhead(planes)
		}
		return register(planes, err)
	})
}

//export Java_dev_tacit_bridge_eval_Run_takePartial
func Java_dev_tacit_bridge_eval_Run_takePartial(env *C.JNIEnv, _ C.jclass, handle C.jlong) C.jarray {
	return call(env, func() (C.jarray, error) {
		partial, err := lookup[*run.Run](handle).Partial()
		return write(env, partial), err
	})
}

//export Java_dev_tacit_bridge_eval_Run_mergePartial
func Java_dev_tacit_bridge_eval_Run_mergePartial(env *C.JNIEnv, _ C.jclass, handle C.jlong, partial C.jarray) {
	do(env, func() error { return lookup[*run.Run](handle).Merge(read[byte](env, partial)) })
}

//export Java_dev_tacit_bridge_eval_LoadedCircuit_addPartials
func Java_dev_tacit_bridge_eval_LoadedCircuit_addPartials(env *C.JNIEnv, _ C.jclass, c C.jlong, a, b C.jarray) C.jarray {
	return call(env, func() (C.jarray, error) {
		sum, err := arithmetic.AddPartials(lookup[*circuit.Circuit](c), read[byte](env, a), read[byte](env, b))
		return write(env, sum), err
	})
}
