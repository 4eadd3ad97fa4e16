// Workloads in the shapes of a service's parts. Each has a Java twin of the same name.
package main

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

var services = []workload{
	{"commit", "ns/op", timed(commit)},
	{"shed", "ns/op", timed(shed)},
	{"race", "ns/op", timed(race)},
	{"bridge", "ns/op", timed(bridge)},
	{"rpc", "ns/op", timed(rpc)},
}

// clients runs body on count goroutines and waits for them.
func clients(count int, body func()) {
	var group sync.WaitGroup
	for range count {
		group.Go(body)
	}
	group.Wait()
}

func commit() int {
	type entry struct {
		amount int64
		ack    chan<- bool
	}
	each := sized(8_000)
	log := make(chan entry, 256)
	shutdown := errors.New("shut down")
	var reason error
	ended := make(chan error)
	var total int64
	go func() {
		var group []entry
		for first := range log {
			group = append(group[:0], first)
			for range len(log) {
				group = append(group, <-log)
			}
			for _, e := range group {
				total += e.amount
				e.ack <- true
			}
		}
		ended <- reason
	}()
	clients(128, func() {
		ack := make(chan bool, 1)
		for i := range int64(each) {
			log <- entry{i, ack}
			<-ack
		}
	})
	reason = shutdown
	close(log)
	if <-ended != shutdown {
		panic("the wrong reason")
	}
	check(total, 128*triangle(each))
	return 128 * each
}

func shed() int {
	n := sized(1_000_000)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	places := make(chan bool, 64)
	var members sync.WaitGroup
	var total atomic.Int64
	serve := func(job int64) int64 {
		if ctx.Err() != nil || mix(job, 50) == 0 {
			return 0
		}
		return job
	}
	for job := range int64(n) {
		select {
		case places <- true:
			members.Go(func() { total.Add(serve(job)); <-places })
		default:
			total.Add(serve(job))
		}
	}
	members.Wait()
	check(total.Load(), triangle(n))
	return n
}

func race() int {
	each := sized(10_000)
	lookUp := func(ctx context.Context, key int64) <-chan int64 {
		result := make(chan int64, 1)
		go func() {
			if ctx.Err() == nil {
				result <- key
			}
		}()
		return result
	}
	clients(16, func() {
		var sum int64
		for key := range int64(each) {
			ctx, cancel := context.WithCancel(context.Background())
			near, far := lookUp(ctx, key), lookUp(ctx, key)
			select {
			case value := <-near:
				sum += value
			case value := <-far:
				sum += value
			}
			cancel()
		}
		check(sum, triangle(each))
	})
	return 16 * each
}

func bridge() int {
	type call struct {
		question int64
		answer   func(int64)
	}
	each := sized(5_000)
	calls := make(chan call, 64)
	defer close(calls)
	go func() {
		for c := range calls {
			c.answer(c.question)
		}
	}()
	clients(32, func() {
		var sum int64
		for question := range int64(each) {
			response := make(chan int64, 1)
			go func() {
				answer := make(chan int64, 1)
				calls <- call{question, func(value int64) { answer <- value }}
				response <- <-answer
			}()
			sum += <-response
		}
		check(sum, triangle(each))
	})
	return 32 * each
}

func rpc() int {
	each := sized(1_000)
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	receive := func(conn net.Conn, frame []byte) bool {
		must(0, conn.SetReadDeadline(time.Now().Add(patience)))
		_, err := io.ReadFull(conn, frame)
		return err == nil
	}
	send := func(conn net.Conn, frame []byte) {
		must(0, conn.SetWriteDeadline(time.Now().Add(patience)))
		must(conn.Write(frame))
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				for frame := make([]byte, 8); receive(conn, frame); {
					send(conn, frame)
				}
			}()
		}
	}()
	clients(32, func() {
		conn := must(net.Dial("tcp", listener.Addr().String()))
		defer conn.Close()
		frame := make([]byte, 8)
		var sum int64
		for question := range uint64(each) {
			binary.BigEndian.PutUint64(frame, question)
			send(conn, frame)
			if receive(conn, frame) {
				sum += int64(binary.BigEndian.Uint64(frame))
			}
		}
		check(sum, triangle(each))
	})
	return 32 * each
}
