package app;

import dev.weft.Weft;

public class App {
    public static void main(String[] args) {
        Weft.run(() -> System.out.println(fibonacci(20)));
    }

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }
}
