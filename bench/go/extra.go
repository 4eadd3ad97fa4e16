// Workloads in the shapes of real programs. Each has a Java twin of the same name.
package main

import (
	"context"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

var extras = []workload{
	{"pool", "ns/op", timed(pool)},
	{"pubsub", "ns/op", timed(pubsub)},
	{"batch", "ns/op", timed(batch)},
	{"logger", "ns/op", timed(logger)},
	{"sieve", "ns/op", timed(sieve)},
	{"files", "ns/op", timed(files)},
	{"crawl", "ns/op", timed(crawl)},
	{"scatter", "ns/op", timed(scatter)},
	{"actor", "ns/op", timed(actor)},
	{"hedge", "ns/op", timed(hedge)},
	{"sessions", "ns/op", timed(sessions)},
	{"cache", "ns/op", timed(cache)},
	{"cond", "ns/op", timed(cond)},
	{"futures", "ns/op", timed(futures)},
	{"feed", "ns/op", timed(feed)},
	{"executor", "ns/op", timed(executor)},
}

// patience is a time-out that is armed but never meant to pass.
const patience = time.Minute

func numbers(capacity, from, to int) <-chan int64 {
	out := make(chan int64, capacity)
	go func() {
		defer close(out)
		for i := from; i < to; i++ {
			out <- int64(i)
		}
	}()
	return out
}

func drain(in <-chan int64) (sum int64) {
	for v := range in {
		sum += v
	}
	return sum
}

func pool() int {
	type result struct{ job, hash int64 }
	n := sized(1_000_000)
	jobs := numbers(64, 0, n)
	results := make(chan result, 64)
	var workers sync.WaitGroup
	for range 16 {
		workers.Go(func() {
			for job := range jobs {
				results <- result{job, mix(job, 20)}
			}
		})
	}
	go func() { workers.Wait(); close(results) }()
	var sum int64
	for r := range results {
		if r.hash != 0 {
			sum += r.job
		}
	}
	check(sum, triangle(n))
	return n
}

func pubsub() int {
	n := sized(100_000)
	var inboxes []chan int64
	var subscribers sync.WaitGroup
	for range 32 {
		inbox := make(chan int64, 64)
		inboxes = append(inboxes, inbox)
		subscribers.Go(func() { check(drain(inbox), triangle(n)) })
	}
	for event := range int64(n) {
		for _, inbox := range inboxes {
			select {
			case inbox <- event:
			default:
				select {
				case inbox <- event:
				case <-time.After(patience):
					panic("a subscriber is stuck")
				}
			}
		}
	}
	for _, inbox := range inboxes {
		close(inbox)
	}
	subscribers.Wait()
	return 32 * n
}

func batch() int {
	n := sized(1_500_000)
	events := numbers(256, 0, n)
	batches := make(chan []int64)
	go func() {
		defer close(batches)
		ticker := time.NewTicker(time.Millisecond)
		defer ticker.Stop()
		var pending []int64
		open, due := true, false
		for open || len(pending) > 0 {
			var in <-chan int64
			var out chan<- []int64
			if open && len(pending) < 100 {
				in = events
			}
			if len(pending) > 0 && (due || in == nil) {
				out = batches
			}
			select {
			case event, ok := <-in:
				if open = ok; ok {
					pending = append(pending, event)
				}
			case out <- pending:
				pending, due = make([]int64, 0, 100), false
			case <-ticker.C:
				due = true
			}
		}
	}()
	var sum int64
	for b := range batches {
		for _, event := range b {
			sum += event
		}
	}
	check(sum, triangle(n))
	return n
}

func logger() int {
	each := sized(40_000)
	lines := make(chan int64, 1024)
	var total int64
	var writer, handlers sync.WaitGroup
	writer.Go(func() {
		for sum := range lines {
			for more := true; more; {
				var line int64
				select {
				case line, more = <-lines:
					sum += line
				default:
					more = false
				}
			}
			total += sum // the flush
		}
	})
	for range 64 {
		handlers.Go(func() {
			for i := range int64(each) {
				select {
				case lines <- i:
				default:
					lines <- i
				}
			}
		})
	}
	handlers.Wait()
	close(lines)
	writer.Wait()
	check(total, 64*triangle(each))
	return 64 * each
}

func sieve() int {
	repeats := sized(80)
	for range repeats {
		var sum int64
		for in := numbers(0, 2, 1000); ; {
			prime, ok := <-in
			if !ok {
				break
			}
			sum += prime
			out := make(chan int64)
			go func(in <-chan int64) {
				defer close(out)
				for v := range in {
					if v%prime != 0 {
						out <- v
					}
				}
			}(in)
			in = out
		}
		check(sum, 76_127)
	}
	return repeats * 998
}

func files() int {
	n := sized(200_000)
	file := must(os.CreateTemp("", "weft-bench"))
	defer os.Remove(file.Name())
	defer file.Close()
	must(file.Write(make([]byte, 64*256)))
	slots := make(chan struct{}, 8)
	var total atomic.Int64
	var wg sync.WaitGroup
	for i := range n {
		slots <- struct{}{}
		wg.Go(func() {
			defer func() { <-slots }()
			total.Add(int64(must(file.ReadAt(make([]byte, 256), int64(i%64*256)))))
		})
	}
	wg.Wait()
	check(total.Load(), 256*int64(n))
	return n
}

// group is what crawl needs of an errgroup with a limit, which is not in the standard library.
type group struct {
	slots  chan struct{}
	cancel context.CancelCauseFunc
	wg     sync.WaitGroup
}

func (g *group) start(task func() error) {
	g.slots <- struct{}{}
	g.wg.Go(func() {
		defer func() { <-g.slots }()
		if err := task(); err != nil {
			g.cancel(err)
		}
	})
}

func crawl() int {
	n := sized(200_000)
	var mu sync.Mutex
	seen := make([]bool, n)
	seen[0] = true
	var sum int64
	for level := []int{0}; len(level) > 0; {
		var next []int
		ctx, cancel := context.WithCancelCause(context.Background())
		g := group{slots: make(chan struct{}, 32), cancel: cancel}
		for _, page := range level {
			sum += int64(page)
			g.start(func() error {
				if err := ctx.Err(); err != nil {
					return err
				}
				runtime.Gosched() // the fetch
				mu.Lock()
				defer mu.Unlock()
				for k := 1; k <= 5; k++ {
					if link := (4*page + k) % n; !seen[link] {
						seen[link] = true
						next = append(next, link)
					}
				}
				return nil
			})
		}
		g.wg.Wait()
		must(0, context.Cause(ctx))
		cancel(nil)
		level = next
	}
	check(sum, triangle(n))
	return n
}

func gather(server context.Context, question int64) (sum int64) {
	ctx, cancel := context.WithCancelCause(server)
	defer cancel(nil)
	var parts [4]int64
	var wg sync.WaitGroup
	for k := range parts {
		wg.Go(func() {
			if ctx.Err() == nil {
				parts[k] = question
			}
		})
	}
	wg.Wait()
	for _, part := range parts {
		sum += part
	}
	return sum
}

func scatter() int {
	each := sized(10_000)
	server, stop := context.WithCancel(context.Background())
	defer stop()
	var clients sync.WaitGroup
	for range 16 {
		clients.Go(func() {
			for i := range int64(each) {
				check(gather(server, i), 4*i)
			}
		})
	}
	clients.Wait()
	return 16 * each
}

func actor() int {
	type request struct {
		amount int64
		reply  chan<- int64
	}
	each := sized(3_000)
	requests := make(chan request)
	defer close(requests)
	go func() {
		var balance int64
		for r := range requests {
			balance += r.amount
			r.reply <- balance
		}
	}()
	server, stop := context.WithCancel(context.Background())
	defer stop()
	deposit := func(amount int64) int64 {
		ctx, cancel := context.WithTimeout(server, patience)
		defer cancel()
		reply := make(chan int64, 1)
		select {
		case requests <- request{amount, reply}:
		case <-ctx.Done():
			panic(ctx.Err())
		}
		select {
		case balance := <-reply:
			return balance
		case <-ctx.Done():
			panic(ctx.Err())
		}
	}
	var clients sync.WaitGroup
	for range 64 {
		clients.Go(func() {
			for i := range each {
				deposit(int64(i))
			}
		})
	}
	clients.Wait()
	check(deposit(0), 64*triangle(each))
	return 64 * each
}

// ask puts a question to three replicas, of which one answers and two wait to be cancelled.
func ask(question int64, replicas *sync.WaitGroup) int64 {
	ctx, cancel := context.WithDeadline(context.Background(), time.Now().Add(patience))
	defer cancel()
	var answers [3]chan int64
	for k := range answers {
		answers[k] = make(chan int64, 1)
		replicas.Go(func() {
			if question%3 == int64(k) {
				answers[k] <- question
			} else {
				<-ctx.Done()
			}
		})
	}
	select {
	case v := <-answers[0]:
		return v
	case v := <-answers[1]:
		return v
	case v := <-answers[2]:
		return v
	}
}

func hedge() int {
	each := sized(5_000)
	var clients sync.WaitGroup
	for range 16 {
		clients.Go(func() {
			var replicas sync.WaitGroup
			var sum int64
			for i := range each {
				sum += ask(int64(i), &replicas)
			}
			replicas.Wait()
			check(sum, triangle(each))
		})
	}
	clients.Wait()
	return 16 * each
}

func session(server context.Context, messages <-chan int64, closed *sync.WaitGroup) (sum int64) {
	ctx, cancel := context.WithCancel(server)
	defer cancel()
	context.AfterFunc(ctx, closed.Done)
	defer time.AfterFunc(10*patience, cancel).Stop()
	idle := time.NewTimer(patience)
	defer idle.Stop()
	for {
		select {
		case message, ok := <-messages:
			if !ok {
				return sum
			}
			sum += message
			idle.Reset(patience)
		case <-idle.C:
			panic("an idle session")
		case <-ctx.Done():
			panic(ctx.Err())
		}
	}
}

func sessions() int {
	each := sized(1_000)
	server, stop := context.WithCancel(context.Background())
	defer stop()
	var wg, closed sync.WaitGroup
	closed.Add(1000)
	for range 1000 {
		wg.Go(func() { check(session(server, numbers(4, 0, each), &closed), triangle(each)) })
	}
	wg.Wait()
	closed.Wait()
	return 1000 * each
}

func cache() int {
	type entry struct {
		once  sync.Once
		value int64
	}
	each := sized(50_000)
	var mu sync.RWMutex
	entries := map[int]*entry{}
	get := func(key int) int64 {
		mu.RLock()
		e := entries[key]
		mu.RUnlock()
		if e == nil {
			mu.Lock()
			if e = entries[key]; e == nil {
				e = &entry{}
				entries[key] = e
			}
			mu.Unlock()
		}
		e.once.Do(func() {
			runtime.Gosched() // the load
			e.value = int64(key) + 1
		})
		return e.value
	}
	var clients sync.WaitGroup
	for client := range 64 {
		clients.Go(func() {
			for i := range each {
				key := (31*i + 17*client) % 1024
				check(get(key), int64(key)+1)
				if i%500 == 0 {
					mu.Lock()
					delete(entries, key)
					mu.Unlock()
				}
			}
		})
	}
	clients.Wait()
	return 64 * each
}

func cond() int {
	each := sized(200_000)
	var mu sync.Mutex
	notFull, notEmpty := sync.NewCond(&mu), sync.NewCond(&mu)
	var queue []int64
	var total atomic.Int64
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			for i := range each {
				mu.Lock()
				for len(queue) == 32 {
					notFull.Wait()
				}
				queue = append(queue, int64(i))
				notEmpty.Signal()
				mu.Unlock()
			}
		})
		wg.Go(func() {
			var sum int64
			for range each {
				mu.Lock()
				for len(queue) == 0 {
					notEmpty.Wait()
				}
				sum += queue[0]
				queue = queue[1:]
				notFull.Signal()
				mu.Unlock()
			}
			total.Add(sum)
		})
	}
	wg.Wait()
	check(total.Load(), 8*triangle(each))
	return 8 * each
}

func sumRange(from, to int) int64 {
	if to-from == 1 {
		return int64(from)
	}
	middle := (from + to) / 2
	left := make(chan int64, 1)
	go func() { left <- sumRange(from, middle) }()
	return sumRange(middle, to) + <-left
}

func futures() int {
	n := sized(400_000)
	check(sumRange(0, n), triangle(n))
	return n
}

// onThread is the nearest that Go has to a platform thread.
func onThread(task func()) func() {
	return func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		task()
	}
}

func feed() int {
	each := sized(1_000_000)
	events := make(chan int64, 256)
	var total atomic.Int64
	var feeders, handlers sync.WaitGroup
	for range 8 {
		handlers.Go(func() { total.Add(drain(events)) })
	}
	for range 2 {
		feeders.Go(onThread(func() {
			for i := range each {
				events <- int64(i)
			}
		}))
	}
	feeders.Wait()
	close(events)
	handlers.Wait()
	check(total.Load(), 2*triangle(each))
	return 2 * each
}

// executor has no locked thread: a Go program would submit from an ordinary goroutine.
func executor() int {
	waves := sized(500)
	for range waves {
		var results []chan int64
		for i := range int64(1000) {
			result := make(chan int64, 1)
			results = append(results, result)
			go func() { result <- i }()
		}
		var sum int64
		for _, result := range results {
			sum += <-result
		}
		check(sum, triangle(1000))
	}
	return 1000 * waves
}
