// This file adds rows to reference.go's list and makes every run report itself,
// so that the definitions of the workloads stay as they are.
package main

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"sync"
	"syscall"
	"time"
)

type workload = struct {
	name, unit string
	run        func() float64
}

func init() {
	workloads = append(workloads, extras...)
	workloads = append(workloads, services...)
	workloads = append(workloads, []workload{
		// Go has one way to do each of these, so Weft's variants meet the same code.
		{"echo-jdk", "ns/op", timed(echo)},
		{"hogs-woven", "us", func() float64 { return lateness(compute) }},
		{"blockers-announced", "us", func() float64 { return lateness(blockThread) }},

		{"idle", "us", func() float64 { return lateness(func() { time.Sleep(50 * time.Millisecond) }) }},
		{"idle-cpu", "us/s", idleCPU},
		{"speedup", "x", func() float64 { return crunch(1) / crunch(2) }},
		{"startup", "ms", startup},
	}...)
	for i, w := range workloads {
		workloads[i].run = func() float64 {
			cpu, start := cpuTime(), time.Now()
			figure := w.run()
			fmt.Printf("sample %s %.3f %d %d\n", w.name, figure, time.Since(start), cpuTime()-cpu)
			return figure
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// mix stands for a little real work: rounds of xorshift, which no compiler folds.
func mix(seed int64, rounds int) int64 {
	x := uint64(seed) + 1
	for range rounds {
		x ^= x << 13
		x ^= x >> 7
		x ^= x << 17
	}
	return int64(x)
}

func idleCPU() float64 {
	var wg sync.WaitGroup
	for range 100 {
		wg.Go(func() { time.Sleep(time.Millisecond) })
	}
	wg.Wait()
	time.Sleep(200 * time.Millisecond)
	before := cpuTime()
	time.Sleep(2 * time.Second)
	return float64((cpuTime() - before).Microseconds()) / 2
}

func crunch(procs int) float64 {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(procs))
	return timed(func() int {
		n := sized(1000)
		var wg sync.WaitGroup
		for i := range n {
			wg.Go(func() { sink.Store(mix(int64(i), 200_000)) })
		}
		wg.Wait()
		return n
	})()
}

func startup() float64 {
	reached := make(chan time.Time)
	go func() { reached <- time.Now() }()
	first := <-reached
	launched := must(strconv.ParseInt(os.Getenv("BENCH_LAUNCHED_MICROS"), 10, 64))
	return float64(first.UnixMicro()-launched) / 1000
}
