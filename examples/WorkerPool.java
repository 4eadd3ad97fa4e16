// A worker pool: a fixed number of goroutines take jobs from one channel and put results on another.

import static dev.weft.Weft.*;

import dev.weft.chan.RecvChan;
import dev.weft.sync.Group;

record Result(int limit, long primes) {}

void main() {
    RecvChan<Integer> jobs = produce(0, out -> List.of(10, 100, 1_000, 10_000, 100_000).forEach(out::send));

    // The group ends when the jobs run out, and produce then closes the results.
    RecvChan<Result> results =
            produce(
                    0,
                    out -> {
                        try (var workers = Group.open()) {
                            for (int i = 0; i < 3; i++) {
                                workers.go(() -> {
                                    for (int limit : jobs) {
                                        out.send(
                                                new Result(
                                                        limit,
                                                        IntStream.range(2, limit).filter(this::isPrime).count()));
                                    }
                                });
                            }
                        }
                    });

    for (Result result : results) {
        IO.println(result.primes() + " primes below " + result.limit());
    }
}

boolean isPrime(int n) {
    return IntStream.rangeClosed(2, (int) Math.sqrt(n)).noneMatch(divisor -> n % divisor == 0);
}
