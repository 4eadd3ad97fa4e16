// Command responder answers every HTTP request on a loopback port, which it prints.
// It is the twin of Responder.java. Its argument is the number of computing goroutines a processor.
package main

import (
	"fmt"
	"net"
	"os"
	"runtime"
	"strconv"
	"sync/atomic"
)

const headEnd = "\r\n\r\n"

var response = []byte("HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: 6\r\n\r\nhello\n")

var sink atomic.Int64

func hog() {
	for {
		x := int64(1)
		for range 1_000_000 {
			x = x*6364136223846793005 + 1442695040888963407
		}
		sink.Store(x)
	}
}

func serve(conn net.Conn) {
	defer conn.Close()
	buffer := make([]byte, 1024)
	matched := 0
	for {
		n, err := conn.Read(buffer)
		if err != nil {
			return
		}
		for _, b := range buffer[:n] {
			if b != headEnd[matched] {
				matched = 0
			} else if matched++; matched == len(headEnd) {
				matched = 0
				if _, err := conn.Write(response); err != nil {
					return
				}
			}
		}
	}
}

func main() {
	hogs, err := strconv.Atoi(os.Args[1])
	if err != nil {
		panic(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	for range hogs * runtime.GOMAXPROCS(0) {
		go hog()
	}
	for {
		conn, err := listener.Accept()
		if err != nil {
			panic(err)
		}
		go serve(conn)
	}
}
